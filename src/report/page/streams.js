// A lane for the host and for each stream, with a row for each operation in the order of their calls.
const OPERATIONS_SHOWN = 12;
// In the order of Timeline::Operation::Kind.
const styleOfOperation = ["work", "record", "wait", "access"];
const unordered = timeline.unordered ?? [];
const hasStreams = timeline.lanes.length > 1;

// A wait of the host has no step of its own, and is over before whatever comes next.
for (let i = operations.length - 1, later = steps.length - 1; i >= 0; --i)
  later = operations[i].from = operations[i].issuedAt ?? operations[i].steps[0]?.[0] ?? (operations[i].lane === 0 ? later : 0);

const isDoing = (operation, step) =>
  operation.issuedAt === step.index || operation.steps.some(([first, last]) => first <= step.index && step.index <= last);

function operationsToShow(step) {
  const doing = operations.findIndex((operation) => isDoing(operation, step));
  const centre = doing >= 0 ? doing : operations.findLastIndex((operation) => operation.from <= step.index);
  const half = OPERATIONS_SHOWN / 2;
  const near = windowAround(Math.round(centre / half) * half, OPERATIONS_SHOWN, operations.length);
  return [...new Set([...near, ...unordered])].sort((a, b) => a - b);
}

function drawOperation(index, column, row, step, go) {
  const operation = operations[index];
  const styles = ["operation", styleOfOperation[operation.kind], operation.from > step.index && "later",
    isDoing(operation, step) && "now", unordered.includes(index) && "racer"];
  const node = html("button", { class: styles.filter(Boolean).join(" "), style: `grid-area: ${row} / ${column}` },
    prose(operation.text), html("small", {}, placeName(places[operation.place][0])));
  const racer = racers.find((each) => isDoing(operation, each));
  node.addEventListener("click", () => go(racer?.index ?? operation.steps[0]?.[0] ?? operation.from));
  return node;
}

// Straight down within a lane. Otherwise it runs beside its lane and then along the other box's row, where no box is.
function arrowBetween(from, to, style) {
  const side = Math.sign(to.offsetLeft - from.offsetLeft);
  const middle = (box) => box.offsetTop + box.offsetHeight / 2 + (style === "missing" ? 7 : 0);
  const edge = (box, direction) => box.offsetLeft + (1 + direction) * box.offsetWidth / 2;
  const isNext = side === 0 && style !== "missing" && to.offsetTop - from.offsetTop - from.offsetHeight < to.offsetHeight;
  const out = side || 1;
  const beside = edge(from, out) + out * (style === "missing" ? 10 : 5);
  const [x, y] = isNext ? [edge(to, 0), to.offsetTop] : [edge(to, -side || 1), middle(to)];
  const start = isNext ? `M${x} ${from.offsetTop + from.offsetHeight}` : `M${edge(from, out)} ${middle(from)}H${beside}V${y}`;
  const head = isNext ? "l-3.5 -6h7z" : `l${-6 * (side || -1)} -3.5v7z`;
  return svg("g", { class: style }, svg("path", { d: `${start}L${x} ${y}` }), svg("path", { class: "head", d: `M${x} ${y}${head}` }));
}

function missingEdge() {
  const [first, second] = unordered.map((index) => operations[index]);
  const nameOf = ({ text, lane }) => `${text} in ${timeline.lanes[lane]}`;
  if (second.lane === 0) return `Missing: nothing makes the host wait for ${nameOf(first)} before it ${second.text}.`;
  return `Missing: nothing makes ${nameOf(second)} wait for ${first.lane === 0 ? "the host" : nameOf(first)}.`;
}

function drawStreams(step, go) {
  const shown = operationsToShow(step);
  const lanes = [...new Set([0, ...shown.map((index) => operations[index].lane)])].sort((a, b) => a - b);
  const nodes = new Map();
  const gaps = [];
  let row = 1;
  const skip = (count) => count > 0 && gaps.push(html("div", { class: "faint", style: `grid-area: ${++row} / 1 / auto / -1` }, `\u22EE ${count} more`));
  shown.forEach((index, i) => {
    skip(index - (shown[i - 1] ?? -1) - 1);
    nodes.set(index, drawOperation(index, lanes.indexOf(operations[index].lane) + 1, ++row, step, go));
  });
  skip(operations.length - shown.at(-1) - 1);
  const grid = html("div", { class: "lanes", style: `--lanes: ${lanes.length}` },
    lanes.map((lane, i) => html("div", { class: "lane", style: `grid-area: 1 / ${i + 1} / ${row + 1}` })),
    lanes.map((lane, i) => html("h3", { style: `grid-area: 1 / ${i + 1}` }, prose(timeline.lanes[lane]))), gaps, [...nodes.values()]);
  const missing = unordered.length > 0 && prose(missingEdge());
  byId("streams").replaceChildren(grid);
  byId("missing").replaceChildren(...(missing || []));
  const arrows = shown.flatMap((index) =>
    operations[index].after.filter((earlier) => nodes.has(earlier)).map((earlier) => arrowBetween(nodes.get(earlier), nodes.get(index), "edge")));
  if (missing) arrows.push(arrowBetween(...unordered.map((index) => nodes.get(index)), "missing"));
  grid.append(svg("svg", { width: grid.scrollWidth, height: grid.offsetHeight, "aria-hidden": "true" }, arrows));
}
