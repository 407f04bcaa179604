// The execution, and what can be worked out from it once. Users' text reaches the document only as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const { timeline, violation, files } = data;
const { groups, buffers, places, operations } = timeline;

// In the order of Timeline::Action.
const [READ, WRITE, ATOMIC_READ, ATOMIC_WRITE, FREE, WAIT, FINISH, PASS_BARRIER, PRINT, OTHER, FAIL] = Array(11).keys();
const styleOfAction = Object.assign(["read", "write", "atomic", "atomic", "write", "wait", "finish"], { [FAIL]: "fail" });
const verbs = ["reads", "writes", "atomically reads", "atomically updates", "frees"];
const isAccess = (step) => step.action <= FREE;
const hasTarget = (step) => isAccess(step) || (step.action === FAIL && step.size > 0);

const steps = timeline.steps.map(([action, group, member, place, buffer, offset, size, text, releasedAt = Infinity], index) =>
  ({ index, action, group, member, place, at: places[place][0], buffer, offset, size, text, releasedAt }));
const racers = timeline.racingSteps.map((index) => steps[index]);
// The step that the violation is about, unless it is about threads that wait.
const culprit = racers.at(-1) ?? (steps.at(-1)?.action === FAIL ? steps.at(-1) : undefined);
// The violation is a step of its own, after the others.
const stepCount = steps.length + (violation ? 1 : 0);

// A block's row ends at a barrier. Threads that are in no block get a row for each turn.
for (const group of groups) {
  group.isBlock = group.members.length === 0;
  group.width = group.isBlock ? group.extents[0] * group.extents[1] * group.extents[2] : group.members.length;
  group.rows = [{ steps: [] }];
}
for (const buffer of buffers) {
  buffer.accesses = [];
  buffer.cellCount = Math.floor(buffer.size / buffer.period) * buffer.fields.length;
}
for (const step of steps) {
  const { rows, isBlock } = groups[step.group];
  const before = rows.at(-1).steps.at(-1);
  if (!isBlock && before && (before.member !== step.member || before.index + 1 !== step.index)) rows.push({ steps: [] });
  step.row = rows.length - 1;
  if (step.action === PASS_BARRIER) {
    rows.at(-1).barrier = step;
    rows.push({ steps: [] });
  } else {
    rows.at(-1).steps.push(step);
  }
  if (hasTarget(step)) buffers[step.buffer].accesses.push(step);
}

const plain = (text) => text.replaceAll("`", "");

function threadName({ group: index, member }) {
  const group = groups[index];
  if (!group.isBlock) return group.members[member];
  const name = `${group.name} thread ${coordinatesOf(group, member)}`;
  return hasSeveralKernels ? `${name} of ${group.kernel}` : name;
}
const hasSeveralKernels = new Set(groups.filter((group) => group.isBlock).map((group) => group.kernel)).size > 1;

function coordinatesOf(group, member) {
  const [x, y, z] = group.extents;
  const coordinates = [member % x, Math.floor(member / x) % y, Math.floor(member / x / y)];
  return y * z === 1 ? String(member) : `(${coordinates.slice(0, z === 1 ? 2 : 3)})`;
}

const placeName = (at) => (at ? `${files[at[0]].name.split("/").pop()}:${at[1]}` : "start-up");

// Innermost first.
function callersOf(place) {
  const caller = places[place][1];
  return caller === null ? [] : [places[caller][0], ...callersOf(caller)];
}
const calledFrom = (callers) => callers.map((at) => `, called from ${placeName(at)}`).join("");

// The subscripts of the element at that offset, and then the member or the bytes beyond its start.
function partsOf(buffer, offset, size) {
  const { elementBytes, innerExtents, period, fields } = buffer;
  const indices = [];
  if (elementBytes > 0) {
    let index = Math.floor(offset / elementBytes);
    for (const extent of offset < 0 ? [] : innerExtents.toReversed()) {
      indices.unshift(index % extent);
      index = Math.floor(index / extent);
    }
    indices.unshift(index);
  }
  const rest = elementBytes > 0 ? offset - Math.floor(offset / elementBytes) * elementBytes : offset;
  const field = (elementBytes || period) === period && fields.find((each) => each.offset === rest && each.bytes === size);
  return { indices, member: field ? field.path : rest ? `+${rest}` : "" };
}

function targetOf({ buffer: index, offset, size }) {
  const buffer = buffers[index];
  if (offset === 0 && size === buffer.size && size > buffer.elementBytes) return buffer.name;
  const { indices, member } = partsOf(buffer, offset, size);
  const part = indices.map((each) => `[${each}]`).join("") + member;
  const element = buffer.name.includes(" ") ? `${part} of ${buffer.name}` : buffer.name + part;
  return size > Math.max(buffer.elementBytes, 8) ? `the ${size} bytes at ${element}` : element;
}

// Code is between backticks.
function sentenceOf(step) {
  const who = threadName(step);
  switch (step.action) {
    case WAIT: case OTHER: return `${who} ${step.text}`;
    case FINISH: return `${who} finishes`;
    case PASS_BARRIER: return `all threads of ${groups[step.group].name} pass the barrier`;
    case PRINT: return `${who} prints`;
    case FAIL: return hasTarget(step) ? `${who} tries to ${step.text} ${targetOf(step)}` : `${who} fails here`;
    default: {
      const value = step.text === "?" ? "uninitialised" : step.text;
      const isNew = step.action === WRITE || step.action === ATOMIC_WRITE;
      if (step.until) return `${who} starts to ${isNew ? "write" : "read"} ${targetOf(step)}${value && `, which ${isNew ? "will be" : "is"} ${value}`}`;
      return `${who} ${verbs[step.action]} ${targetOf(step)}${value && `, which is ${isNew ? "now " : ""}${value}`}`;
    }
  }
}

const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
// Messages put code between backticks.
const prose = (text) => text.split(/`([^`]*)`/).map((part, i) => (i % 2 ? html("code", {}, part) : part));
const linkTo = (step, text) => html("a", { href: `#step=${step.index + 1}` }, text);

// Up to `count` consecutive indices below `total`, around `centre`.
function windowAround(centre, count, total) {
  const first = Math.max(0, Math.min(centre - (count >> 1), total - count));
  return Array.from({ length: Math.min(count, total) }, (_, i) => first + i);
}
