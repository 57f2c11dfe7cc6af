// The table of functions.

const COLUMNS = {
  Function: (entry) => entry.name,
  Own: ownSeconds,
  Total: (entry) => entry.total_seconds,
  Waiting: (entry) => entry.waiting_seconds,
};

let order = { column: "Own", isAscending: false };

const placeOf = (entry) => `${entry.file_name}:${entry.line}`;

function showFunction(entry, show = showPlace) {
  if (entry.file_number === null) {
    fill(byId("details"), [make("p", "faint", `${placeOf(entry)} is left out. --limit brings it in.`)]);
  } else {
    show(files[entry.file_number], entry.slowest_line);
  }
}

function timeCell(seconds, whole) {
  const cell = make("td", "figure", seconds ? duration(seconds) : "–");
  const share = `${((100 * seconds) / (whole || 1)).toFixed(1)}%`;
  cell.style.setProperty("--share", share);
  cell.title = share;
  return cell;
}

// The row's button is there for the keyboard.
function functionRow(entry) {
  const name = make("button", "plain code", entry.name);
  const row = make(
    "tr",
    "",
    make("td", "", name, " ", make("span", "faint", placeOf(entry))),
    timeCell(ownSeconds(entry), data.seconds),
    timeCell(entry.total_seconds, data.seconds),
    timeCell(entry.waiting_seconds, data.seconds + data.waiting_seconds),
  );
  row.onclick = () => {
    markCurrent(byId("functions"), row);
    showFunction(entry, goToPlace);
  };
  return row;
}

function heading(column) {
  const isText = column === "Function";
  const cell = make("th", isText ? "" : "figure", make("button", "plain", column));
  if (column === order.column) {
    cell.setAttribute("aria-sort", order.isAscending ? "ascending" : "descending");
  }
  cell.onclick = () => {
    order = { column, isAscending: column === order.column ? !order.isAscending : isText };
    listFunctions();
    byId("functions").querySelector("[aria-sort] button").focus();
  };
  return cell;
}

function compareFunctions(a, b) {
  const [left, right] = [a, b].map(COLUMNS[order.column]);
  const difference = typeof left === "string" ? left.localeCompare(right) : left - right;
  return (order.isAscending ? difference : -difference) || b.total_seconds - a.total_seconds;
}

// Returns them in the table's order.
function listFunctions() {
  const pane = byId("functions");
  const listed = functions.filter(isIncluded).sort(compareFunctions);
  const body = make("tbody", "");
  const head = make("thead", "", make("tr", "", ...Object.keys(COLUMNS).map(heading)));
  fill(pane, [listed.length ? make("table", "", head, body) : make("p", "faint", "No sample fell on any.")]);
  listInParts(pane, body, listed, functionRow);
  pane.scrollTop = 0;
  byId("charging").textContent = `own time includes ${showsOnlyOwn() ? "the library and " : ""}native code`;
  return listed;
}
