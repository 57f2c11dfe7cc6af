const { files, sites } = data;
const ENTRIES_AT_ONCE = 50;
const LONGEST_EXCERPT = 48;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const compact = new Intl.NumberFormat("en", { notation: "compact" });
const hottestLine = files.reduce(
  (most, file) => Object.values(file.heat).reduce((a, b) => Math.max(a, b), most),
  1,
);

for (const file of files) {
  file.runs = sum(Object.values(file.heat));
  file.sitesByLine = new Map();
}
for (const site of sites) {
  const { sitesByLine } = files[site.file];
  sitesByLine.set(site.span[0], [...(sitesByLine.get(site.span[0]) ?? []), site]);
}

let shownFile = null;
let rowsByLine = new Map();

function gradeOf(site) {
  const total = site.hits + site.misses + site.general_runs;
  if (total === 0) {
    return "cold";
  }
  const share = site.hits / total;
  return share >= 0.99 ? "good" : share >= 0.6 ? "fair" : "poor";
}

function excerptOf(site) {
  const line = files[site.file].lines?.[site.span[0] - 1] ?? "";
  const text = line.slice(...rangeIn(line, site.span[0], site.span));
  return text.length > LONGEST_EXCERPT ? `${text.slice(0, LONGEST_EXCERPT)}…` : text;
}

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
  return span;
}

function sourceRow(file, number, line) {
  const runs = file.heat[number] ?? 0;
  const own = file.sitesByLine.get(number);
  const row = make(
    "div",
    "row",
    make("span", "gutter", number),
    make("span", "count", runs ? compact.format(runs) : ""),
    make("span", "", ...(own ? shade(line, number, own) : [line])),
  );
  row.style.setProperty("--heat", Math.sqrt(runs / hottestLine).toFixed(3));
  row.onclick = () => showLine(number);
  rowsByLine.set(number, row);
  return row;
}

// Code that was made as the program ran has lines, but no text.
function showFile(file) {
  if (file === shownFile) {
    return;
  }
  [shownFile, rowsByLine] = [file, new Map()];
  byId("files").value = file.number;
  const lines = file.lines?.map((line, index) => [index + 1, line]) ??
    Object.keys(file.heat).map((number) => [Number(number), "(no source)"]);
  fill(byId("source"), lines.map(([number, line]) => sourceRow(file, number, line)));
}

function detailRow(site, isCurrent) {
  const figures = [site.hits, site.misses, site.general_runs];
  return make(
    "tr",
    `${gradeOf(site)}${isCurrent ? " current" : ""}`,
    make("td", "code", excerptOf(site)),
    make("td", "code", site.specialization ?? `${site.instruction} (general)`),
    ...figures.map((figure) => make("td", "figure", grouped(figure))),
    make("td", "", make("div", "why", site.why), make("div", "faint", site.back_off)),
  );
}

function showLine(number, chosen) {
  byId("source").querySelector(".current")?.classList.remove("current");
  const row = rowsByLine.get(number);
  if (row) {
    row.classList.add("current");
    bringIntoView(byId("source"), row);
  }
  const own = shownFile.sitesByLine.get(number);
  if (!own) {
    const reason = shownFile.heat[number] ? "has nothing to specialize" : "was not recorded";
    byId("details").replaceChildren(make("p", "faint", `Line ${number} ${reason}.`));
    return;
  }
  const headings = make(
    "tr",
    "",
    make("th", "", `Line ${number}`),
    make("th", "", "Specialization"),
    ...["Hits", "Misses", "General"].map((heading) => make("th", "figure", heading)),
    make("th", "", "Why, and back-off"),
  );
  const rows = own.map((site) => detailRow(site, site === chosen));
  byId("details").replaceChildren(make("table", "", headings, ...rows));
}

function showHottestLine(file) {
  showFile(file);
  const [hottest] = Object.entries(file.heat).sort((a, b) => b[1] - a[1]);
  showLine(Number(hottest?.[0] ?? 1));
}

function entryFor(site) {
  const place = `${baseName(files[site.file].path)}:${site.span[0]} in ${site.function}`;
  const counts = `${grouped(site.misses)} misses, ${grouped(site.general_runs)} general runs`;
  const entry = make(
    "button",
    "entry",
    make("span", "code", excerptOf(site) || site.instruction),
    make("span", "why", site.why),
    make("span", "faint", `${place} · ${counts}`),
  );
  entry.onclick = () => {
    byId("sites").querySelector(".current")?.classList.remove("current");
    entry.classList.add("current");
    showFile(files[site.file]);
    showLine(site.span[0], site);
  };
  return entry;
}

function listSites(rest) {
  byId("sites").append(...rest.slice(0, ENTRIES_AT_ONCE).map(entryFor));
  if (rest.length > ENTRIES_AT_ONCE) {
    const more = make("button", "", `Show more (${grouped(rest.length - ENTRIES_AT_ONCE)} left)`);
    more.id = "more";
    more.onclick = () => {
      more.remove();
      listSites(rest.slice(ENTRIES_AT_ONCE));
    };
    byId("sites").append(more);
  }
}

function listFiles() {
  const ranked = [...files].sort((a, b) => b.is_own - a.is_own || b.runs - a.runs);
  for (const file of ranked) {
    const share = ((100 * file.runs) / Math.max(data.operations, 1)).toFixed(1);
    const name = file.path.split("/").slice(file.is_own ? -1 : -2).join("/");
    byId("files").add(new Option(`${name} (${share}%)`, file.number));
  }
  byId("files").onchange = (event) => showHottestLine(files[event.target.value]);
  return ranked;
}

function showTotals() {
  const hits = sum(sites.map((site) => site.hits));
  const total = hits + sum(sites.map((site) => site.misses + site.general_runs));
  const share = total ? `, and ${((100 * hits) / total).toFixed(1)}% of its sites' runs were hits` : "";
  byId("totals").textContent = `It ran ${grouped(data.operations)} operations${share}.`;
  byId("ending").textContent = data.ending;
}

showTotals();
const [firstFile] = listFiles();
const costly = sites.filter((site) => site.cost > 0);
listSites(costly);
if (costly.length === 0) {
  byId("sites").append(make("p", "faint", "Every site that ran twice specialized, and none missed."));
}

// The page opens on the program's own source, though the library may have cost more.
const firstOwn = costly.slice(0, ENTRIES_AT_ONCE).findIndex((site) => files[site.file].is_own);
if (firstOwn >= 0) {
  byId("sites").children[firstOwn].click();
} else if (firstFile) {
  showHottestLine(firstFile);
}
