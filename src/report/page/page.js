// Moving from step to step.
let current = 0;

function drawSentence(step, showsViolation) {
  // Output may hold backticks of its own.
  const printed = step?.action === PRINT ? ` ${JSON.stringify(step.text)}` : "";
  byId("sentence").replaceChildren(...(showsViolation ? prose(`${violation.kind}: ${violation.message}`)
    : [...prose(sentenceOf(step)), `${printed} (${placeName(step.at)}${calledFrom(callersOf(step.place).slice(0, 2))})`]));
  byId("sentence").className = showsViolation ? "violation" : "";
}

function draw() {
  const showsViolation = current === steps.length;
  const step = steps[Math.min(current, steps.length - 1)];
  drawSentence(step, showsViolation);
  byId("link").textContent = `step ${current + 1} of ${stepCount}`;
  byId("link").href = `#step=${current + 1}`;
  byId("slider").value = current + 1;
  for (const [id, target] of Object.entries(moves)) byId(id).disabled = clamp(target()) === current;
  drawSource(showsViolation ? violation.locations[0]?.at : step.at, showsViolation ? [] : callersOf(step.place), showsViolation);
  if (!step) return;
  if (hasStreams) drawStreams(step, go);
  drawThreads(step, !showsViolation || step === culprit, go);
  // A thread that spins, or stands at a false guard, has made no step of waiting, so only the report knows of it.
  if (showsViolation && violation.kind === "deadlock") {
    byId("waiting").replaceChildren(...violation.locations.map(({ at, thread, note, callers }) =>
      html("li", {}, prose(`stuck at ${placeName(at)}${calledFrom(callers)}: ${thread} ${note}`))));
  } else {
    listWaiting(step);
  }
  if (hasPipelines) drawPipelines(step);
  drawMemory(step, go);
}

const clamp = (index) => Math.max(0, Math.min(index, stepCount - 1));

// Browsers limit how often the address may change, so it follows once the steps have stopped.
let addressTimer;
function go(index) {
  current = clamp(index);
  draw();
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", `#step=${current + 1}`), 150);
}

// The nearest step in that direction that passes the test, or else the end.
function seek(direction, test) {
  let index = current + direction;
  while (steps[index] && !test(steps[index])) index += direction;
  return index;
}
const startsTurn = ({ index, group, member }) => steps[index - 1]?.group !== group || steps[index - 1].member !== member;
const passesBarrier = (step) => step.action === PASS_BARRIER;
const moves = {
  "first": () => 0,
  "previous-barrier": () => seek(-1, passesBarrier),
  "previous-thread": () => seek(-1, startsTurn),
  "previous": () => current - 1,
  "next": () => current + 1,
  "next-thread": () => seek(1, startsTurn),
  "next-barrier": () => seek(1, passesBarrier),
  "last": () => stepCount - 1,
};
const keys = {
  Home: "first", ArrowUp: "previous-barrier", ShiftArrowLeft: "previous-thread", ArrowLeft: "previous",
  ArrowRight: "next", ShiftArrowRight: "next-thread", ArrowDown: "next-barrier", End: "last",
};

function followAddress() {
  clearTimeout(addressTimer);
  const number = /^#step=(\d+)$/.exec(location.hash)?.[1];
  current = clamp(number ? number - 1 : violation ? stepCount - 1 : 0);
  draw();
}

drawSummary();
byId("pipelines-panel").hidden = !hasPipelines;
byId("streams-panel").hidden = !hasStreams;
// One stream without a race explains little, so it comes last.
byId("streams-panel").classList.toggle("minor", timeline.lanes.length < 3 && unordered.length === 0);
if (stepCount === 0) {
  byId("controls").hidden = byId("execution").hidden = true;
} else {
  byId("slider").max = stepCount;
  byId("slider").addEventListener("input", (event) => go(event.target.value - 1));
  for (const [id, target] of Object.entries(moves)) byId(id).addEventListener("click", () => go(target()));
  addEventListener("keydown", (event) => {
    const move = moves[keys[(event.shiftKey ? "Shift" : "") + event.key]];
    if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(move());
  });
  addEventListener("hashchange", followAddress);
  addEventListener("resize", draw);
  followAddress();
}
