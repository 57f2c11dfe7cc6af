// The source, shaded by time, with each site underlined.

let shownFile = null;
let shownLine = null;
let rowsByLine = new Map();
let piecesBySite = new Map();

// Sites nest, as in `f(a + b)`. Each character shows the innermost, or the costlier of two alike.
function shade(line, number, own) {
  const owners = new Array(line.length).fill(null);
  const ranges = own.map((site) => [site, ...rangeIn(line, number, site.span)]).reverse();
  ranges.sort((a, b) => b[2] - b[1] - (a[2] - a[1]));
  ranges.forEach(([site, start, end]) => owners.fill(site, start, end));
  const pieces = [];
  for (let start = 0, end = 1; start < line.length; end++) {
    if (end === line.length || owners[end] !== owners[start]) {
      pieces.push(piece(line.slice(start, end), owners[start]));
      start = end;
    }
  }
  return pieces;
}

function piece(text, site) {
  if (!site) {
    return text;
  }
  const span = make("span", `site ${gradeOf(site)}`, text);
  span.title = [site.specialization ?? site.instruction, site.why].filter(Boolean).join(": ");
  span.onclick = (event) => {
    event.stopPropagation();
    showLine(site.span[0], site);
  };
  if (!piecesBySite.has(site)) {
    piecesBySite.set(site, span);
  }
  return span;
}

// The tier that ran the line most, and what the compiler did there.
function badgesOf(times, notes) {
  const [tier] = Object.keys(times?.tiers ?? {});
  const words = [
    tier,
    notes?.compilations.length && "compiled",
    notes?.inlined.length && "inlined",
    notes?.exits.length && "exits",
  ];
  return words.filter(Boolean).map((word) => make("span", "badge", word));
}

function sourceRow(file, number, line, mostSeconds) {
  const times = file.times[number];
  const notes = file.notes.get(number);
  const row = make(
    "div",
    "row",
    make("span", "gutter", number),
    ...[ownSeconds(times), times?.total_seconds].map((seconds) =>
      make("span", "count", seconds ? duration(seconds) : ""),
    ),
    make("span", "text", ...(notes ? shade(line, number, notes.sites) : [line])),
    ...badgesOf(times, notes),
  );
  row.style.setProperty("--heat", Math.sqrt(ownSeconds(times) / mostSeconds).toFixed(3));
  row.onclick = () => showLine(number);
  rowsByLine.set(number, row);
  return row;
}

const timesOfLines = (file) => Object.values(file.times).map(ownSeconds);

// Code that was made as the program ran has lines, but no text.
function linesOf(file) {
  const numbers = Object.keys({ ...file.heat, ...file.times }).map(Number);
  return file.lines?.map((line, index) => [index + 1, line]) ??
    numbers.map((number) => [number, "(no source)"]);
}

function drawFile(file) {
  [shownFile, rowsByLine, piecesBySite] = [file, new Map(), new Map()];
  byId("files").value = file.number;
  const mostSeconds = files.flatMap(timesOfLines).reduce((a, b) => Math.max(a, b), Number.MIN_VALUE);
  fill(byId("source"), linesOf(file).map(([number, line]) => sourceRow(file, number, line, mostSeconds)));
}

function showLine(number, site) {
  const pane = byId("source");
  const row = rowsByLine.get(number);
  shownLine = number;
  markCurrent(pane, row);
  if (row) {
    revealColumn(pane, piecesBySite.get(site) ?? row.firstChild);
    revealRow(pane, row);
  }
  showDetails(shownFile, number, site);
}

function showPlace(file, number, site) {
  if (file !== shownFile) {
    drawFile(file);
  }
  showLine(number, site);
}

// In a narrow window the source lies below the lists.
function goToPlace(file, number, site) {
  showPlace(file, number, site);
  byId("source-section").scrollIntoView({ block: "nearest" });
}

function showSlowestLine(file) {
  const [slowest] = Object.entries(file.times).sort((a, b) => ownSeconds(b[1]) - ownSeconds(a[1]));
  showPlace(file, Number(slowest?.[0] ?? 1));
}

// Returns them in the menu's order.
function listFiles() {
  const seconds = new Map(files.map((file) => [file, sum(timesOfLines(file))]));
  const ranked = [...files].sort((a, b) => b.is_own - a.is_own || seconds.get(b) - seconds.get(a));
  fill(byId("files"), ranked.map((file) => new Option(`${file.name} (${shareOf(seconds.get(file))})`, file.number)));
  return ranked;
}
