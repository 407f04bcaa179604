// Buffers as cells: their values at the current step, and the accesses of its block since the last barrier.
const BUFFERS_SHOWN = 6;
const SHARED_CELLS_SHOWN = 256;
const OTHER_CELLS_SHOWN = 32;
const LONGEST_ROW = 136;
const CELLS_OF_A_TILE = 1100;

const lastAccessOf = (buffer, now) => buffer.accesses.findLast((access) => access.index <= now);

function cellAt({ period, fields }, cell) {
  const { offset, bytes } = fields[cell % fields.length];
  return { offset: Math.floor(cell / fields.length) * period + offset, bytes };
}

// The first cell that ends after that byte.
function cellFrom({ period, fields }, offset) {
  const field = fields.findIndex((each) => each.offset + each.bytes > offset % period);
  return Math.floor(offset / period) * fields.length + (field < 0 ? fields.length : field);
}

// Undefined where the page does not know.
function valuesOf(buffer, first, count, now) {
  const values = Array(count).fill();
  for (const [step, cell, cells, value] of buffer.changes) {
    if (step <= now && cell + cells > first) values.fill(value, Math.max(0, cell - first), cell + cells - first);
  }
  return values;
}

// Those of the violation and of the block come first, and then those that were used last.
function buffersToShow(step) {
  const rank = (buffer) => {
    if (culprit && hasTarget(culprit) && buffers[culprit.buffer] === buffer) return 3 * steps.length;
    const used = lastAccessOf(buffer, step.index).index;
    return buffer.sharedBy === step.group ? steps.length + used + 1 : used;
  };
  const isInReach = (buffer) => buffer.accesses[0].index <= step.index && (buffer.sharedBy ?? step.group) === step.group;
  const ranked = buffers.filter(isInReach).map((buffer) => [buffer, rank(buffer)]).sort((a, b) => b[1] - a[1]);
  const chosen = new Set(ranked.slice(0, BUFFERS_SHOWN).map(([buffer]) => buffer));
  // In a fixed order, so that nothing jumps from step to step.
  return buffers.filter((buffer) => chosen.has(buffer)).sort((a, b) => (a.sharedBy === null) - (b.sharedBy === null));
}

// An array of several dimensions keeps its rows, unless they are too long.
function shapeOf(buffer) {
  const row = (buffer.innerExtents.at(-1) ?? 0) * buffer.elementBytes / buffer.period * buffer.fields.length;
  if (!Number.isInteger(row) || row === 0 || row > LONGEST_ROW)
    return { pageSize: buffer.sharedBy === null ? OTHER_CELLS_SHOWN : SHARED_CELLS_SHOWN };
  return { row, pageSize: row * Math.max(2, Math.floor((buffer.sharedBy === null ? SHARED_CELLS_SHOWN : CELLS_OF_A_TILE) / row)) };
}

function drawCell(buffer, { offset, bytes }, { styles, mark, last, first }, value, go) {
  const { indices, member } = partsOf(buffer, offset, bytes);
  const label = indices.join(",") + member;
  const title = [value, last && `last: ${plain(sentenceOf(last))}`].filter(Boolean).join("\n");
  const node = html("div", { class: [mark ?? "", ...styles].join(" ").trim(), title }, html("small", {}, label), value);
  if (first) node.addEventListener("click", () => go((last ?? first).index));
  return node;
}

function drawBuffer(buffer, step, go) {
  const { cellCount } = buffer;
  const { row, pageSize } = shapeOf(buffer);
  const focus = lastAccessOf(buffer, step.index);
  const first = Math.floor(Math.max(0, Math.min(cellFrom(buffer, focus.offset), cellCount - 1)) / pageSize) * pageSize;
  const cells = Array.from({ length: Math.min(pageSize, cellCount - first) }, () => ({ styles: new Set() }));
  for (const access of buffer.accesses) {
    if (access.action === FREE || (access.action === FAIL && access !== step)) continue;
    const end = access.offset + access.size;
    for (let i = Math.max(0, cellFrom(buffer, access.offset) - first); i < cells.length && cellAt(buffer, first + i).offset < end; ++i) {
      const cell = cells[i];
      cell.first ??= access;
      const { offset, bytes } = cellAt(buffer, first + i);
      const isContested = racers.includes(access) && racers.every((racer) => racer.offset < offset + bytes && offset < racer.offset + racer.size);
      if (isContested || access.action === FAIL) cell.styles.add("racer");
      if (access === step) cell.styles.add("now");
      if (access.index > step.index) continue;
      cell.last = access;
      if (access.action !== READ && isInFlight(access, step.index)) cell.styles.add("flight");
      const isRecent = access.group === step.group && access.row === step.row;
      if (isRecent && (access.action !== READ || !cell.mark)) cell.mark = styleOfAction[access.action];
    }
  }
  const isFreed = buffer.accesses.findLast((access) => isAccess(access) && access.index <= step.index)?.action === FREE;
  const values = isFreed ? [] : valuesOf(buffer, first, cells.length, step.index);
  const nodes = cells.map((cell, i) => drawCell(buffer, cellAt(buffer, first + i), cell, values[i], go));
  if (focus.action === FAIL && (focus.offset < 0 || focus.offset + focus.size > buffer.size)) {
    const place = { offset: focus.offset < 0 ? focus.offset : Math.max(focus.offset, buffer.size), bytes: focus.size };
    const outside = drawCell(buffer, place, { styles: ["outside", "now"], last: focus, first: focus }, "\u2717", go);
    if (focus.offset < 0 && !row) nodes.unshift(outside);
    else nodes.push(outside);
  }
  buffer.letters ??= Math.min(24, buffer.changes.reduce((most, change) => Math.max(most, change[3].length), 0));
  const notes = [
    buffer.sharedBy !== null && `shared by ${groups[buffer.sharedBy].name}`,
    cells.length < cellCount && `cells ${first}-${first + cells.length - 1} of ${cellCount}`,
    isFreed && "freed",
  ].filter(Boolean).join(", ");
  const letters = Math.max(buffer.letters, ...buffer.fields.map(({ path }) => Math.min(18, Math.ceil((path.length + 3) * 0.8))));
  const style = `--letters: ${letters}; --columns: ${row ?? "auto-fill"}`;
  return html("div", { class: "buffer" }, html("h3", {}, buffer.name, html("span", { class: "faint" }, notes && ` ${notes}`)),
    html("div", { class: row ? "cells tile" : "cells", style }, nodes));
}

function drawMemory(step, go) {
  const nodes = buffersToShow(step).map((buffer) => drawBuffer(buffer, step, go));
  byId("memory").replaceChildren(...(nodes.length ? nodes : ["No memory that threads can share has been accessed yet."]));
  for (const tile of byId("memory").querySelectorAll(".tile")) {
    const cell = tile.querySelector(".now") ?? tile.querySelector(".racer");
    if (cell) tile.scrollLeft = cell.offsetLeft - tile.clientWidth / 2;
  }
}
