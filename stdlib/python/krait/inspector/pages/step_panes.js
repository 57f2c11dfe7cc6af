// Each pane shows one step, and scrolls to what that step changed.

const { steps, codes, sources, namespaces } = data;
const instructionsByOffset = codes.map(
  (code) => new Map(code.instructions.map((instruction) => [instruction.offset, instruction])),
);
const instructionOf = (step) => instructionsByOffset[step.code].get(step.offset);
const fileOf = (step) => codes[step.code].file;

let printed = "";
const outputEnds = steps.map((step) => (printed += step.output).length);

let shownFile = null;
let shownCode = null;
let markedLine = null;

// `step` is the current one, if it is on this line.
function sourceRow(file, number, step) {
  const line = sources[file][number - 1];
  const span = step && instructionOf(step).span;
  const [start, end] = span?.[0] ? rangeIn(line, number, span) : [0, 0];
  const mark = start < end ? make("mark", "", line.slice(start, end)) : "";
  const text = make("span", "", line.slice(0, start), mark, line.slice(end));
  const row = make("div", step ? "row current" : "row", make("span", "gutter", number), text);
  row.onclick = () => goToLine(file, number);
  return row;
}

function showFile(file) {
  if (file !== shownFile) {
    [shownFile, markedLine] = [file, null];
    byId("files").value = file;
    fill(byId("source"), sources[file].map((_, index) => sourceRow(file, index + 1)));
    byId("source").scrollTo(0, 0);
  }
}

function showSource(step) {
  const pane = byId("source");
  showFile(fileOf(step));
  if (markedLine) {
    pane.children[markedLine - 1].replaceWith(sourceRow(shownFile, markedLine));
  }
  markedLine = step.line <= sources[shownFile].length ? step.line : null;
  if (markedLine) {
    const row = sourceRow(shownFile, markedLine, step);
    pane.children[markedLine - 1].replaceWith(row);
    revealColumn(pane, row.querySelector("mark") ?? row.firstChild);
    revealRow(pane, row);
  }
}

function instructionRow(code, { offset, name, detail }) {
  const row = make("div", "row", make("span", "gutter", offset), make("span", "opcode", name), detail);
  row.onclick = () =>
    seek(`${name} at ${offset}`, (step) => step.code === code && step.offset === offset);
  return row;
}

function showBytecode(step) {
  const pane = byId("bytecode");
  const { name, instructions } = codes[step.code];
  if (step.code !== shownCode) {
    shownCode = step.code;
    byId("function").textContent = name;
    fill(pane, instructions.map((instruction) => instructionRow(step.code, instruction)));
  }
  const row = pane.children[instructions.indexOf(instructionOf(step))];
  markCurrent(pane, row);
  revealRow(pane, row);
}

function callEntry(code, line, depth) {
  const place = `${data.file_names[codes[code].file]}:${line}`;
  const entry = make(
    "button",
    "entry",
    make("span", "code", codes[code].name),
    make("span", "faint", place),
  );
  entry.onclick = () => goToCaller(depth);
  return entry;
}

function showCalls(step) {
  const lines = [step.line, ...step.caller_lines];
  const entries = [step.code, ...step.callers].map((code, index) =>
    callEntry(code, lines[index], step.depth - index),
  );
  entries[0].classList.add("current");
  const omitted = step.depth - step.callers.length;
  fill(byId("calls"), omitted ? [...entries, make("p", "faint", `and ${grouped(omitted)} more`)] : entries);
  byId("calls").scrollTop = 0;
}

function showStack(step, earlier) {
  const values = step.stack.map((text, depth) =>
    make("div", earlier?.stack[depth] === text ? "value" : "value changed", text),
  );
  fill(byId("stack"), values.reverse());
  byId("stack").scrollTop = 0;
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
  const rows = [
    ...namespaceRows("Local", step.locals, earlier?.locals),
    ...namespaceRows("Global", step.globals, sameModule.globals),
  ];
  fill(byId("names"), rows);
  const newest = rows.findLast((row) => row.classList.contains("changed"));
  if (newest) {
    revealRow(byId("names"), newest);
  }
}

function showOutput(index) {
  const pane = byId("output");
  const isLast = index >= steps.length - 1;
  const fresh = (steps[index]?.output ?? "") + (isLast ? data.later_output : "");
  pane.replaceChildren(printed.slice(0, outputEnds[index - 1] ?? 0), make("mark", "", fresh));
  pane.scrollTop = pane.scrollHeight;
  byId("ending").textContent = isLast ? data.ending : "";
}

function showStep(index) {
  showOutput(index);
  const step = steps[index];
  if (!step) {
    return;
  }
  const { name, detail } = instructionOf(step);
  const earlier = steps[step.earlier];
  byId("summary").replaceChildren(
    make("span", "faint", "After "),
    `${name} ${detail}`,
    make("span", "note", step.note),
  );
  showSource(step);
  showBytecode(step);
  showCalls(step);
  showStack(step, earlier);
  showNames(step, earlier, steps[index - 1]);
}
