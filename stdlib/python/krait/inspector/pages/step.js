const { steps, codes, sources, namespaces } = data;
const instructionsByOffset = codes.map(
  (code) => new Map(code.instructions.map((instruction) => [instruction.offset, instruction])),
);
const instructionOf = (step) => instructionsByOffset[step.code].get(step.offset);
const lineOf = (step) => instructionOf(step).span[0];
const fileOf = (step) => codes[step.code].file;

let printed = "";
const outputEnds = steps.map((step) => (printed += step.output).length);

let current = 0;
let shownFile = null;
let shownCode = null;
let markedLines = [];

// The step before, in the same call; or nothing at the start of one.
function earlierStep(index) {
  const step = steps[index];
  const isSameFrame = (other) =>
    other.code === step.code && other.callers.length === step.callers.length;
  return step.offset === 0 ? undefined : steps.slice(0, index).findLast(isSameFrame);
}

// Goes round, to the next step that passes the test.
function seek(test) {
  const later = steps.findIndex((step, index) => index > current && test(step));
  const found = later >= 0 ? later : steps.findIndex(test);
  if (found >= 0) {
    go(found);
  }
}

function sourceRow(file, number, span) {
  const line = sources[file][number - 1];
  const [start, end] = span ? rangeIn(line, number, span) : [0, 0];
  const mark = span ? make("mark", "", line.slice(start, end)) : "";
  const text = make("span", "", line.slice(0, start), mark, line.slice(end));
  const row = make("div", span ? "row current" : "row", make("span", "gutter", number), text);
  row.onclick = () => seek((step) => fileOf(step) === file && lineOf(step) === number);
  return row;
}

function showSource(step) {
  const pane = byId("source");
  const file = fileOf(step);
  if (file !== shownFile) {
    [shownFile, markedLines] = [file, []];
    byId("file").textContent = baseName(file);
    fill(pane, sources[file].map((_, index) => sourceRow(file, index + 1)));
  }
  markedLines.forEach((number) => pane.children[number - 1].replaceWith(sourceRow(file, number)));
  const { span } = instructionOf(step);
  markedLines = span[0] && span[0] <= sources[file].length ? [span[0]] : [];
  for (const number of markedLines) {
    const row = sourceRow(file, number, span);
    pane.children[number - 1].replaceWith(row);
    bringIntoView(pane, row);
  }
}

function instructionRow(code, { offset, name, detail }) {
  const row = make("div", "row", make("span", "gutter", offset), make("span", "opcode", name), detail);
  row.onclick = () => seek((step) => step.code === code && step.offset === offset);
  return row;
}

function showBytecode(step) {
  const pane = byId("bytecode");
  const { instructions } = codes[step.code];
  if (step.code !== shownCode) {
    shownCode = step.code;
    fill(pane, instructions.map((instruction) => instructionRow(step.code, instruction)));
  }
  pane.querySelector(".current")?.classList.remove("current");
  const row = pane.children[instructions.indexOf(instructionOf(step))];
  row.classList.add("current");
  bringIntoView(pane, row);
  byId("calls").textContent = [step.code, ...step.callers].map((code) => codes[code].name).join(" ‹ ");
}

function showStack(step, earlier) {
  const values = step.stack.map((text, depth) =>
    make("div", earlier?.stack[depth] === text ? "value" : "value changed", text),
  );
  fill(byId("stack"), values.reverse());
}

function namespaceRows(title, number, earlierNumber) {
  const before = new Map(namespaces[earlierNumber] ?? []);
  const rows = namespaces[number].map(([name, text]) =>
    make("div", before.get(name) === text ? "binding" : "binding changed", make("b", "", name), " = ", text),
  );
  return rows.length ? [make("h3", "", title), ...rows] : [];
}

function showNames(step, earlier, previous) {
  const sameModule = previous && fileOf(previous) === fileOf(step) ? previous : step;
  fill(byId("names"), [
    ...namespaceRows("Local", step.locals, earlier?.locals),
    ...namespaceRows("Global", step.globals, sameModule.globals),
  ]);
}

function showOutput(index) {
  const pane = byId("output");
  const isLast = index >= steps.length - 1;
  const fresh = (steps[index]?.output ?? "") + (isLast ? data.later_output : "");
  pane.replaceChildren(printed.slice(0, outputEnds[index - 1] ?? 0), make("mark", "", fresh));
  pane.scrollTop = pane.scrollHeight;
  byId("ending").textContent = isLast ? data.ending : "";
}

function go(index) {
  current = Math.max(0, Math.min(index, steps.length - 1));
  byId("slider").value = current;
  byId("counter").textContent = `${grouped(Math.min(current + 1, steps.length))} of ${grouped(steps.length)}`;
  byId("back").disabled = current === 0;
  byId("forward").disabled = current >= steps.length - 1;
  showOutput(current);
  const step = steps[current];
  if (!step) {
    return;
  }
  const { name, detail } = instructionOf(step);
  const earlier = earlierStep(current);
  byId("summary").replaceChildren(
    make("span", "faint", "After "),
    `${name} ${detail}`,
    make("span", "note", step.note),
  );
  showSource(step);
  showBytecode(step);
  showStack(step, earlier);
  showNames(step, earlier, steps[current - 1]);
}

// To the last step of the next or the previous line, where that line's work shows.
function goByLine(direction) {
  const endsLine = (index) =>
    steps[index].code !== steps[index + 1].code || lineOf(steps[index]) !== lineOf(steps[index + 1]);
  let index = current + direction;
  while (index > 0 && index < steps.length - 1 && !endsLine(index)) {
    index += direction;
  }
  go(index);
}

const actions = {
  ArrowLeft: () => go(current - 1),
  ArrowRight: () => go(current + 1),
  ArrowUp: () => goByLine(-1),
  ArrowDown: () => goByLine(1),
  PageUp: () => go(current - 10),
  PageDown: () => go(current + 10),
  Home: () => go(0),
  End: () => go(steps.length - 1),
};

document.addEventListener("keydown", (event) => {
  if (Object.hasOwn(actions, event.key) && !event.altKey && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    actions[event.key]();
  }
});
byId("back").onclick = actions.ArrowLeft;
byId("forward").onclick = actions.ArrowRight;
byId("slider").max = Math.max(steps.length - 1, 0);
byId("slider").oninput = (event) => go(Number(event.target.value));
go(0);
