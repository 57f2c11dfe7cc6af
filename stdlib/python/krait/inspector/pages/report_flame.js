// The flame graph: each call is as wide as its total time, and its callees lie below it.

const NARROWEST_FLAME = 0.002;

// Each row is [parent, function, seconds], and comes after its parent.
function growTree(rows) {
  const root = { seconds: data.seconds, children: [] };
  const calls = [];
  for (const [parentNumber, number, seconds] of rows) {
    const parent = calls[parentNumber] ?? root;
    calls.push({ entry: functions[number], seconds, parent, children: [] });
    parent.children.push(calls.at(-1));
  }
  [root, ...calls].forEach((call) => call.children.sort((a, b) => b.seconds - a.seconds));
  return root;
}

function flameBox(call, depth, left, width) {
  const { entry, seconds } = call;
  const box = make("button", entry?.is_own ? "flame own" : "flame", entry?.name ?? "all");
  box.title = `${entry ? `${entry.name} ${placeOf(entry)}` : "All"} · ${duration(seconds)} (${shareOf(seconds)})`;
  box.style.cssText = `--depth: ${depth}; left: ${100 * left}%; width: ${100 * width}%`;
  box.onclick = () => {
    zoomTo(call);
    if (entry) {
      showFunction(entry);
    }
  };
  return box;
}

// The call fills the width, and so do its callers, which lead back out.
function zoomTo(focus) {
  const callers = [];
  for (let call = focus.parent; call; call = call.parent) {
    callers.unshift(call);
  }
  const boxes = callers.map((call, depth) => flameBox(call, depth, 0, 1));
  let levels = 0;
  const draw = (call, depth, left) => {
    boxes.push(flameBox(call, depth, left, call === focus ? 1 : call.seconds / focus.seconds));
    levels = Math.max(levels, depth + 1);
    for (const callee of call.children.filter((each) => each.seconds >= NARROWEST_FLAME * focus.seconds)) {
      draw(callee, depth + 1, left);
      left += callee.seconds / focus.seconds;
    }
  };
  draw(focus, callers.length, 0);
  byId("flame").style.setProperty("--levels", levels);
  fill(byId("flame"), boxes);
}

function drawFlames() {
  zoomTo(growTree(showsOnlyOwn() ? data.own_calls : data.calls));
}
