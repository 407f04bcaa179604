// The source around the current step, with the lines of the violation and of the calls that led there.
const LINES_SHOWN = 34;
const LINES_SHOWN_ON_A_PHONE = 8;
const LAST_COLUMN_MARKED = 32;
const isNarrow = () => matchMedia("(max-width: 860px)").matches;

const marksOfViolation = (violation?.locations ?? []).flatMap(({ at, thread, note, callers }) => [
  { at, text: `${thread} ${note}`, isFault: true },
  ...callers.map((caller) => ({ at: caller, text: `${thread} ${thread.includes("threads") ? "are" : "is"} in this call` })),
]).filter(({ at }) => at);

function linesOf(index, at, marks, callers, showsViolation) {
  const file = files[index];
  const numbers = Object.keys(file.lines).map(Number);
  const count = at?.[0] !== index ? 0 : isNarrow() ? LINES_SHOWN_ON_A_PHONE : LINES_SHOWN;
  // Whole half-pages, so that the text stands still while the mark moves.
  const centre = count && Math.round(numbers.indexOf(at[1]) / (count / 2)) * (count / 2);
  const shown = new Set(windowAround(centre, count, numbers.length).map((i) => numbers[i]));
  const isOn = (place, number) => place?.[0] === index && place[1] === number;
  for (const place of [...marks.map((mark) => mark.at), ...callers]) if (place?.[0] === index && place[1] in file.lines) shown.add(place[1]);
  const nodes = [];
  let before;
  for (const number of [...shown].sort((a, b) => a - b)) {
    if (number > before + 1) nodes.push(html("div", {}, html("span", {}, "\u22EE")));
    before = number;
    const here = marks.filter((mark) => isOn(mark.at, number));
    const style = isOn(at, number) && !showsViolation ? "now" : here.some((mark) => mark.isFault) ? "fault"
      : here.length > 0 || callers.some((caller) => isOn(caller, number)) ? "caller" : "";
    nodes.push(html("div", { class: style }, html("span", {}, number), file.lines[number]));
    for (const { at: [, , column], text, isFault } of showsViolation ? here : []) {
      const indent = file.lines[number].slice(0, Math.max(0, column - 1)).replace(/[^\t]/g, " ");
      // A long line is wrapped, so a mark far to the right would point at the wrong text.
      const mark = column > LAST_COLUMN_MARKED / (isNarrow() ? 2 : 1) ? `  column ${column}:` : `${indent}^`;
      nodes.push(html("div", { class: isFault ? "note" : "call" }, html("span", {}), `${mark} ${text}`));
    }
  }
  return nodes;
}

function drawSource(at, callers, showsViolation) {
  byId("file").textContent = at ? files[at[0]].name : "Source";
  const marks = showsViolation ? marksOfViolation : marksOfViolation.filter((mark) => mark.isFault && mark.at[0] === at?.[0] && !isNarrow());
  const indices = new Set([at, ...marks.map((mark) => mark.at), ...callers].filter(Boolean).map(([index]) => index));
  const nodes = [...indices].flatMap((index) =>
    [index === at?.[0] ? [] : html("h2", {}, files[index].name), linesOf(index, at, marks, callers, showsViolation)].flat());
  byId("source").replaceChildren(...(nodes.length ? nodes : ["There is no source for this step."]));
}
