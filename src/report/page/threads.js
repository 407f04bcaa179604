// Threads as columns and the stretches between barriers as rows, drawn only near the current step.
const ROW_HEIGHT = 18;
const BARRIER_HEIGHT = 9;
const LEFT_MARGIN = 64;
const RIGHT_MARGIN = 8;
const ROWS_SHOWN = 10;
const OTHER_ROWS_SHOWN = 4;
const GROUPS_SHOWN = 3;
const NARROWEST_COLUMN = 12;
const CLOSE_UP_COLUMNS = 16;
const LINES_OF_A_BLOCK = 32;

// What each thread of a row has done by then: its strongest kind of access, and how it has stopped.
function cellsOf(row, now) {
  const cells = [];
  for (const step of row.steps) {
    if (step.index > now) break;
    const cell = (cells[step.member] ??= {});
    // A wait at the barrier that ends the row stays marked.
    const waits = step.action === WAIT && (step.releasedAt > now || (row.barrier && step.releasedAt > row.barrier.index));
    cell.stop = waits || step.action === FINISH ? styleOfAction[step.action] : undefined;
    if (step.action === FAIL || (isAccess(step) && (step.action !== READ || !cell.access))) cell.access = styleOfAction[step.action];
  }
  return cells;
}

// Neighbours that look alike share a rectangle, so a row of 1,024 threads costs no more than one of four.
function stripe(members, styleAt, x, y, height) {
  const shapes = [];
  for (let first = 0, end = 1; first < members.length; first = end++) {
    const style = styleAt(members[first]);
    while (end < members.length && styleAt(members[end]) === style) ++end;
    if (style) shapes.push(svg("rect", { class: style, x: x(first), y, width: x(end) - x(first), height }));
  }
  return shapes;
}

function rowsToShow(index, step) {
  const { rows } = groups[index];
  const reached = Math.max(0, rows.findLastIndex((row) => (row.steps[0] ?? row.barrier)?.index <= step.index));
  const near = windowAround(reached, index === step.group ? ROWS_SHOWN : OTHER_ROWS_SHOWN, rows.length);
  const racing = racers.filter((racer) => racer.group === index).map((racer) => racer.row);
  return [...new Set([...near, ...racing])].sort((a, b) => a - b);
}

function groupsToShow(step) {
  const chosen = new Set([step.group, ...racers.map((racer) => racer.group)]);
  for (const index of windowAround(step.group, GROUPS_SHOWN, groups.length)) {
    if (chosen.size < GROUPS_SHOWN) chosen.add(index);
  }
  return [...chosen].sort((a, b) => a - b);
}

function columnHeads(label, members, x, y) {
  const room = 6 * members.reduce((most, member) => Math.max(most, label(member).length), 0) + 6;
  const every = 2 ** Math.max(0, Math.ceil(Math.log2(room / (x(1) - x(0)))));
  return members.flatMap((member, column) => (column % every ? [] : svg("text", { x: x(column) + 1, y }, label(member))));
}

const labelsOf = (group) => (member) => (group.isBlock ? coordinatesOf(group, member) : plain(group.members[member]));

function drawRow(drawing, row, cells, height) {
  const { members, x, y, columnWidth } = row;
  drawing.shapes.push(...stripe(members, (member) => cells[member]?.access ?? "idle", x, y, height),
    ...stripe(members, (member) => cells[member]?.stop, x, y + height * 2 / 3, height / 3));
  if (columnWidth >= 5)
    drawing.shapes.push(svg("path", { class: "gap", d: members.map((_, column) => `M${x(column)} ${y}v${height}`).join("") }));
  drawing.rows.push({ ...row, height });
  drawing.y += height + 1;
}

// Adds those rows and columns of a group to the drawing, and moves its `y` on.
function drawPanel(drawing, { index, title, members, numbers, isCloseUp }, step) {
  const group = groups[index];
  const columnWidth = Math.min(group.isBlock ? 56 : Math.max(120, ...group.members.slice(0, 16).map((name) => 6 * name.length + 6)), (drawing.width - LEFT_MARGIN - RIGHT_MARGIN) / members.length);
  const x = (column) => LEFT_MARGIN + column * columnWidth;
  const add = (...shapes) => drawing.shapes.push(...shapes);
  add(svg("text", { class: "name", x: 0, y: drawing.y + 12 }, title), ...columnHeads(labelsOf(group), members, x, drawing.y + 26));
  drawing.y += isCloseUp ? 40 : 30;
  let expected = 0;
  const skip = (count) => {
    if (count <= 0 || isCloseUp) return;
    add(svg("text", { x: LEFT_MARGIN, y: drawing.y + 11 }, `\u22EE ${count} more`));
    drawing.y += 16;
  };
  for (const number of numbers) {
    skip(number - expected);
    expected = number + 1;
    const row = group.rows[number];
    drawRow(drawing, { group: index, number, y: drawing.y, x, columnWidth, members }, cellsOf(row, step.index), ROW_HEIGHT);
    if (!row.barrier) continue;
    add(svg("rect", { class: row.barrier.index <= step.index ? "barrier" : "idle", x: x(0), y: drawing.y + 2, width: x(members.length) - x(0), height: 3 }),
        svg("text", { x: 0, y: drawing.y + 7 }, row.barrier.at ? `line ${row.barrier.at[1]}` : ""));
    drawing.y += BARRIER_HEIGHT - 1;
  }
  skip(group.rows.length - expected);
  drawing.y += 8;
}

function wholeGroup(index, step) {
  const { name, kernel, width } = groups[index];
  const title = kernel ? `${name} of ${plain(kernel)}` : "outside kernels";
  return { index, title, members: windowAround(0, width, width), numbers: rowsToShow(index, step) };
}

// Where columns are too narrow to tell apart, the current row is drawn again with the threads near the current one.
function closeUp(step) {
  const { name, width } = groups[step.group];
  const centre = step.member - (step.member % CLOSE_UP_COLUMNS) + CLOSE_UP_COLUMNS / 2;
  const racing = racers.filter(({ group, row }) => group === step.group && row === step.row).map(({ member }) => member);
  const members = [...new Set([...windowAround(centre, CLOSE_UP_COLUMNS, width), ...racing])].sort((a, b) => a - b);
  return { index: step.group, title: `${name || "outside kernels"}, close up`, members, numbers: [step.row], isCloseUp: true };
}

// The current row of a block of two or three dimensions, with x across and y down.
function drawShape(drawing, step) {
  const group = groups[step.group];
  const [across, down, deep] = group.extents;
  const columnWidth = Math.min(40, (drawing.width - LEFT_MARGIN - RIGHT_MARGIN) / across);
  const x = (column) => LEFT_MARGIN + column * columnWidth;
  const lineOf = ({ member }) => Math.floor(member / across);
  const racing = racers.filter(({ group: index, row }) => index === step.group && row === step.row).map(lineOf);
  const lines = [...new Set([...windowAround(lineOf(step), LINES_OF_A_BLOCK, down * deep), ...racing])].sort((a, b) => a - b);
  const cells = cellsOf(group.rows[step.row], step.index);
  drawing.shapes.push(svg("text", { class: "name", x: 0, y: drawing.y + 12 }, `${group.name} by coordinates, between these barriers`),
    svg("text", { x: 0, y: drawing.y + 26 }, "x ="), ...columnHeads(String, windowAround(0, across, across), x, drawing.y + 26));
  drawing.y += 30;
  for (const line of lines) {
    const label = deep > 1 ? `y,z = ${line % down},${Math.floor(line / down)}` : `y = ${line}`;
    drawing.shapes.push(svg("text", { x: 0, y: drawing.y + 10 }, label));
    const members = windowAround(0, across, across).map((column) => line * across + column);
    drawRow(drawing, { group: step.group, number: step.row, y: drawing.y, x, columnWidth, members }, cells, lines.length > 8 ? 12 : ROW_HEIGHT);
  }
  drawing.y += 8;
}

const holds = (row, step) => row.group === step.group && row.number === step.row && row.members.includes(step.member);
const boxOf = (row, step) => ({ x: row.x(row.members.indexOf(step.member)), y: row.y, width: row.columnWidth, height: row.height });

// Each access is marked in the last row that has it, which is the close-up if there is one.
function drawRace(drawing, go) {
  const boxes = racers.map((racer) => boxOf(drawing.rows.findLast((row) => holds(row, racer)), racer));
  const points = boxes.map((box) => [box.x + box.width / 2, box.y + box.height * 0.4]);
  if (points.length === 2) {
    // A thread can race with its own asynchronous copy.
    if (points[0].join() === points[1].join()) points[1][0] += 11;
    const [[x1, y1], [x2, y2]] = points;
    const bend = y1 === y2 ? `${(x1 + x2) / 2} ${y1 - 30}` : `${Math.max(x1, x2) + 40} ${(y1 + y2) / 2}`;
    drawing.shapes.push(svg("path", { class: "race", d: `M${x1} ${y1}Q${bend} ${x2} ${y2}` }));
  }
  points.forEach(([cx, cy], i) => {
    const dot = svg("circle", { class: "racer", cx, cy, r: 5 }, svg("title", {}, plain(sentenceOf(racers[i]))));
    dot.addEventListener("click", (event) => {
      event.stopPropagation();
      go(racers[i].index);
    });
    drawing.shapes.push(dot);
  });
}

function drawThreads(step, hasFrame, go) {
  const drawing = { width: byId("threads").clientWidth, y: 0, shapes: [], rows: [] };
  for (const index of groupsToShow(step)) {
    drawPanel(drawing, wholeGroup(index, step), step);
    if (index !== step.group) continue;
    const { isBlock, extents, width } = groups[index];
    if (isBlock && extents[0] < width) drawShape(drawing, step);
    if (drawing.rows.at(-1).columnWidth < NARROWEST_COLUMN) drawPanel(drawing, closeUp(step), step);
  }
  for (const row of drawing.rows) {
    if (hasFrame && step.action !== PASS_BARRIER && holds(row, step)) drawing.shapes.push(svg("rect", { class: "now", ...boxOf(row, step) }));
  }
  drawRace(drawing, go);
  const picture = svg("svg", { width: drawing.width, height: drawing.y, role: "img", "aria-label": "Threads and barriers" }, drawing.shapes);
  picture.addEventListener("click", (event) => {
    const bounds = picture.getBoundingClientRect();
    const row = drawing.rows.findLast(({ y }) => y <= event.clientY - bounds.top);
    if (!row) return;
    const member = row.members[Math.floor((event.clientX - bounds.left - LEFT_MARGIN) / row.columnWidth)];
    const own = groups[row.group].rows[row.number].steps.filter((each) => each.member === member);
    const target = own.find((each) => each === culprit || racers.includes(each)) ?? own[0];
    if (target) go(target.index);
  });
  byId("threads").replaceChildren(picture);
}

function spellRuns(group, members) {
  const runs = [];
  for (const member of members) {
    if (runs.at(-1)?.[1] === member - 1) runs.at(-1)[1] = member;
    else runs.push([member, member]);
  }
  const spelt = runs.slice(0, 8).map((run) => [...new Set(run)].map((member) => coordinatesOf(group, member)).join("-"));
  return spelt.join(", ") + (runs.length > 8 ? ", ..." : "");
}

// Who waits where, in the group of the current step.
function listWaiting(step) {
  const group = groups[step.group];
  let latest = [];
  for (const each of steps) {
    if (each.index > step.index) break;
    if (each.group !== step.group) continue;
    if (each.action === PASS_BARRIER) latest = latest.map((stop) => (stop?.action === FINISH ? stop : undefined));
    else latest[each.member] = each;
  }
  const stops = new Map();
  for (const stop of latest) {
    if (stop?.action !== FINISH && (stop?.action !== WAIT || stop.releasedAt <= step.index)) continue;
    const key = stop.action === FINISH ? "finished" : `waiting${stop.text.startsWith("waits for ") ? stop.text.slice(5) : ""} at ${placeName(stop.at)}${calledFrom(callersOf(stop.place))}`;
    if (!stops.has(key)) stops.set(key, []);
    stops.get(key).push(stop.member);
  }
  const who = (members) => group.isBlock ? `thread${members.length > 1 ? "s" : ""} ${spellRuns(group, members)}`
    : members.slice(0, 8).map((member) => group.members[member]).join(", ") + (members.length > 8 ? ", ..." : "");
  byId("waiting").replaceChildren(...[...stops].map(([key, members]) => html("li", {}, prose(`${key}: ${who(members)}`))));
}
