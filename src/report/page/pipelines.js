// The phase of each mbarrier of the current block, and its asynchronous accesses that are in flight.
const BARRIERS_SHOWN = 16;
const TRANSFERS_SHOWN = 8;
const hasPipelines = timeline.barriers.length > 0 || timeline.transfers.length > 0;

for (const [index, completedAt, until] of timeline.transfers)
  Object.assign(steps[index], { completedAt: completedAt ?? Infinity, until: timeline.conditions[until] });
const transfers = steps.filter((step) => step.until);
const isInFlight = (access, now) => access.index <= now && now < access.completedAt;

function drawBarrier({ name, states }, step) {
  const [since, phase, arrived, expected, received, announced] = states.findLast(([from]) => from <= step.index);
  const bytes = received + announced > 0 ? `${received} of ${announced}` : "";
  return html("tr", since === step.index ? { class: "now" } : {}, html("td", {}, linkTo(steps[since], prose(name))), html("td", {}, phase),
    html("td", {}, html("meter", { max: expected, value: arrived }), ` ${arrived} of ${expected}`), html("td", {}, bytes));
}

// Those of one line that wait for the same thing are listed together. What a copy reads from global memory is left out.
function drawTransfers(step) {
  const batches = new Map();
  for (const each of transfers) {
    const { sharedBy } = buffers[each.buffer];
    const isOfBlock = each.group === step.group || sharedBy === step.group;
    if (!isOfBlock || !isInFlight(each, step.index) || (each.action === READ && sharedBy === null)) continue;
    const key = [each.place, each.buffer, each.action, each.until].join();
    if (!batches.has(key)) batches.set(key, []);
    batches.get(key).push(each);
  }
  const items = [...batches.values()].slice(-TRANSFERS_SHOWN).map((batch) => {
    const [first] = batch;
    const bytes = batch.reduce((sum, { size }) => sum + size, 0);
    const start = batch.reduce((least, { offset }) => Math.min(least, offset), Infinity);
    const target = targetOf({ buffer: first.buffer, offset: start, size: Math.min(buffers[first.buffer].elementBytes || 1, 8) });
    return html("li", {}, linkTo(first, `${bytes} bytes ${first.action === READ ? "from" : "to"} ${target}`),
      prose(` (${placeName(first.at)}), until ${first.until}`));
  });
  const more = batches.size - items.length;
  return [html("h3", {}, items.length ? "In flight" : "Nothing is in flight"), html("ul", {}, more > 0 && html("li", {}, `${more} earlier`), items)];
}

function drawPipelines(step) {
  const barriers = timeline.barriers.filter(({ sharedBy, states }) => (sharedBy ?? step.group) === step.group && states[0][0] <= step.index);
  const head = html("tr", {}, ["barrier", "phase", "arrivals", "bytes"].map((title) => html("th", {}, title)));
  const table = html("table", {}, head, barriers.slice(0, BARRIERS_SHOWN).map((barrier) => drawBarrier(barrier, step)));
  const nodes = [...(barriers.length ? [table] : []), ...(transfers.length ? drawTransfers(step) : [])];
  byId("pipelines").replaceChildren(...(nodes.length ? nodes : ["No barrier of these threads has been set up yet."]));
}
