// The top of the page, and where it opens: at the program's own slowest function.

function showTotals() {
  const waiting = data.waiting_seconds >= 0.001 ? `, and waited for ${duration(data.waiting_seconds)}` : "";
  byId("totals").textContent = data.samples
    ? `It worked for ${duration(data.seconds)}${waiting}.`
    : `It worked too briefly for a sample${waiting}.`;
  byId("totals").title = `${grouped(data.samples)} samples`;
  byId("ending").textContent = data.ending;
}

function showException(error) {
  const banner = byId("exception");
  banner.hidden = false;
  banner.append(
    make("b", "why", error.type),
    error.message ? `: ${error.message} ` : " ",
    make("span", "faint", `at ${error.file_name}:${error.line} in ${error.function}`),
  );
  banner.disabled = error.file_number === null;
  banner.onclick = () => goToPlace(files[error.file_number], error.line);
}

function applyFilter() {
  drawFlames();
  listReasons();
  return { firstFile: listFiles()[0], firstFunction: listFunctions()[0] };
}

showTotals();
if (data.exception) {
  showException(data.exception);
}

const { firstFile, firstFunction } = applyFilter();
if (firstFunction) {
  markCurrent(byId("functions"), byId("functions").querySelector("tbody tr"));
  showFunction(firstFunction);
} else {
  showSlowestLine(firstFile);
}

byId("files").onchange = (event) => showSlowestLine(files[event.target.value]);
byId("only-own").onchange = () => {
  applyFilter();
  drawFile(shownFile);
  showLine(shownLine);
};
