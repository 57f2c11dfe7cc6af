// The list of reasons: instructions that set slow work off, sites that did not stay specialized,
// and exits from compiled code.

// A few misses and exits are usual while code warms up. A line's details still have them.
const LEAST_COST = 100;
const FEWEST_EXITS = 10;

const counted = (count, one, many) => `${grouped(count)} ${count === 1 ? one : many}`;
const secondsAt = (file, line) => ownSeconds(file.times[line]);

function reasonOfHotSpot(spot) {
  const { span, why } = spot;
  const counts = spot.seconds ? `${shareOf(spot.seconds)} of the work` : "not at work";
  const seconds = spot.seconds || spot.waiting_seconds;
  return { file: files[spot.file], line: span[0], span, name: spot.function, why, counts, seconds };
}

function reasonOfSite(site) {
  const { span, why } = site;
  const [file, line] = [files[site.file], span[0]];
  const counts = `${counted(site.misses, "miss", "misses")}, ${counted(site.general_runs, "general run", "general runs")}`;
  return { file, line, span, name: site.function, why, counts, seconds: secondsAt(file, line), site };
}

function reasonOfExit(exit) {
  const [file, line] = [files[exit.file_number], exit.line];
  const counts = `left compiled code ${howOften(exit.count)}`;
  return { file, line, name: exit.function, why: exit.reason, counts, seconds: secondsAt(file, line) };
}

function reasonEntry(reason) {
  const { file, line, span, seconds, site } = reason;
  const entry = make(
    "button",
    "entry",
    make(
      "span",
      "heading",
      make("span", "code", excerptOf(file, line, span) || (site?.instruction ?? reason.name)),
      make("span", "figure", seconds ? duration(seconds) : ""),
    ),
    make("span", "why", reason.why),
    make("span", "faint", `${file.name}:${line} in ${reason.name} · ${reason.counts}`),
  );
  entry.onclick = () => {
    markCurrent(byId("sites"), entry);
    goToPlace(file, line, site);
  };
  return entry;
}

// The sort is stable, so among lines that took as long, the costliest sites stay first.
function listReasons() {
  const pane = byId("sites");
  const reasons = [
    ...data.hot_spots.map(reasonOfHotSpot),
    ...sites.filter((site) => site.cost >= LEAST_COST && site.why).map(reasonOfSite),
    ...data.exits.filter((exit) => exit.file_number !== null && exit.count >= FEWEST_EXITS).map(reasonOfExit),
  ].filter(({ file }) => isIncluded(file));
  reasons.sort((a, b) => b.seconds - a.seconds);
  fill(pane, reasons.length ? [] : [make("p", "faint", "Nothing stands out.")]);
  listInParts(pane, pane, reasons, reasonEntry);
  pane.scrollTop = 0;
}
