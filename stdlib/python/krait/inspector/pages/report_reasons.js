// The list of what went wrong: sites that did not stay specialized, and exits from compiled code.

function reasonOfSite(site) {
  const counts = `${grouped(site.misses)} misses, ${grouped(site.general_runs)} general runs`;
  return { file: files[site.file], line: site.span[0], name: site.function, why: site.why, counts, site };
}

function reasonOfExit(exit) {
  const counts = `left compiled code ${howOften(exit.count)}`;
  return { file: files[exit.file_number], line: exit.line, name: exit.function, why: exit.reason, counts };
}

const secondsAt = ({ file, line }) => ownSeconds(file.times[line]);

function reasonEntry(reason) {
  const { file, line, site } = reason;
  const seconds = secondsAt(reason);
  const entry = make(
    "button",
    "entry",
    make(
      "span",
      "heading",
      make("span", "code", excerptOf(file, line, site?.span) || (site?.instruction ?? reason.name)),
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
    ...sites.filter((site) => site.cost > 0 && site.why).map(reasonOfSite),
    ...data.exits.filter((exit) => exit.file_number !== null).map(reasonOfExit),
  ].filter(({ file }) => isIncluded(file));
  reasons.sort((a, b) => secondsAt(b) - secondsAt(a));
  fill(pane, reasons.length ? [] : [make("p", "faint", "Every site that ran twice specialized, and none missed.")]);
  listInParts(pane, pane, reasons, reasonEntry);
  pane.scrollTop = 0;
}
