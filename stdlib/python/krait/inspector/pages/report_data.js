// What the report's panes have in common.

const { files, functions, sites } = data;
const ITEMS_AT_ONCE = 50;
const LONGEST_EXCERPT = 48;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const showsOnlyOwn = () => byId("only-own").checked;
const isIncluded = (fileOrFunction) => fileOrFunction.is_own || !showsOnlyOwn();

// While the library is hidden, its time counts for the code that called it.
function ownSeconds(times) {
  return times ? times.own_seconds + (showsOnlyOwn() ? times.library_seconds : 0) : 0;
}

function duration(seconds) {
  if (seconds >= 1) {
    return `${seconds.toFixed(2)} s`;
  }
  return `${(1000 * seconds).toFixed(seconds > 0 && seconds < 0.001 ? 1 : 0)} ms`;
}

const shareOf = (seconds) => `${((100 * seconds) / (data.seconds || 1)).toFixed(1)}%`;
const howOften = (count) => (count === 1 ? "once" : `${grouped(count)} times`);

// Each file gets `notes`: what the backends have to say, by line.
function notesAt(file, line) {
  if (!file.notes.has(line)) {
    file.notes.set(line, { sites: [], compilations: [], inlined: [], exits: [] });
  }
  return file.notes.get(line);
}

files.forEach((file) => (file.notes = new Map()));
sites.forEach((site) => notesAt(files[site.file], site.span[0]).sites.push(site));
for (const table of ["compilations", "inlined", "exits"]) {
  for (const row of data[table].filter((each) => each.file_number !== null)) {
    notesAt(files[row.file_number], row.entry ?? row.line)[table].push(row);
  }
}

function gradeOf(site) {
  const total = site.hits + site.misses + site.general_runs;
  if (total === 0) {
    return "cold";
  }
  const share = site.hits / total;
  return share >= 0.99 ? "good" : share >= 0.6 ? "fair" : "poor";
}

// What a reader takes for one character may be several code points.
const graphemes = new Intl.Segmenter();

function shorten(text) {
  const characters = Array.from(graphemes.segment(text), ({ segment }) => segment);
  return characters.length > LONGEST_EXCERPT ? `${characters.slice(0, LONGEST_EXCERPT).join("")}…` : text;
}

// Of a span, or of a whole line.
function excerptOf(file, number, span) {
  const line = file.lines?.[number - 1] ?? "";
  return shorten(span ? line.slice(...rangeIn(line, number, span)) : line.trim());
}

// Puts the first items into `parent`, and a button for more at the end of `pane`.
function listInParts(pane, parent, items, makeElement) {
  parent.append(...items.slice(0, ITEMS_AT_ONCE).map(makeElement));
  const rest = items.slice(ITEMS_AT_ONCE);
  if (rest.length) {
    const more = make("button", "more", `Show more (${grouped(rest.length)} left)`);
    more.onclick = () => {
      more.remove();
      listInParts(pane, parent, rest, makeElement);
    };
    pane.append(more);
  }
}
