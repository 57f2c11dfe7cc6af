// Moving from step to step.

let current = 0;

function go(index, message = "") {
  current = Math.max(0, Math.min(index, steps.length - 1));
  byId("slider").value = current;
  byId("counter").textContent = `${grouped(Math.min(current + 1, steps.length))} of ${grouped(steps.length)}`;
  byId("back").disabled = current === 0;
  byId("forward").disabled = current >= steps.length - 1;
  byId("message").textContent = message;
  showStep(current);
}

// Goes round, to the next step that passes the test.
function seek(subject, test) {
  const later = steps.findIndex((step, index) => index > current && test(step));
  const first = steps.findIndex(test);
  if (later >= 0) {
    go(later);
  } else if (first >= 0) {
    go(first, `${subject} runs no more, so this is its first time.`);
  } else {
    byId("message").textContent = `${subject} never ran${data.notice ? " in the recorded steps" : ""}.`;
  }
}

function goToLine(file, number) {
  seek(`Line ${number}`, (step) => step.starts_line && step.line === number && fileOf(step) === file);
}

// Back to where the call at this depth last was.
function goToCaller(depth) {
  go(steps.findLastIndex((step, index) => index <= current && step.depth === depth));
}

// To the last step of the next or the previous line, where that line's work shows.
function goByLine(direction) {
  const endsLine = (index) =>
    ["code", "depth", "line"].some((key) => steps[index][key] !== steps[index + 1][key]);
  let index = current + direction;
  while (index > 0 && index < steps.length - 1 && !endsLine(index)) {
    index += direction;
  }
  go(index);
}

function goToAddress() {
  go(Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? 1) - 1);
}

// Browsers ration such changes, so a held key or a dragged slider makes one as it is let go.
function keepAddress(event) {
  if (!event.repeat && location.hash !== `#step=${current + 1}`) {
    history.replaceState(null, "", `#step=${current + 1}`);
  }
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
  const isForMenu = event.target === byId("files") && ["ArrowUp", "ArrowDown"].includes(event.key);
  const hasModifier = event.altKey || event.ctrlKey || event.metaKey;
  if (Object.hasOwn(actions, event.key) && !isForMenu && !hasModifier) {
    event.preventDefault();
    actions[event.key]();
  }
});
for (const type of ["keydown", "keyup", "click", "change"]) {
  window.addEventListener(type, keepAddress);
}
window.addEventListener("hashchange", goToAddress);

for (const [file, name] of Object.entries(data.file_names).sort((a, b) => a[1].localeCompare(b[1]))) {
  byId("files").add(new Option(name, file));
}
byId("files").onchange = ({ target }) =>
  target.value === fileOf(steps[current]) ? showSource(steps[current]) : showFile(target.value);
byId("back").onclick = actions.ArrowLeft;
byId("forward").onclick = actions.ArrowRight;
byId("slider").max = Math.max(steps.length - 1, 0);
byId("slider").oninput = (event) => go(Number(event.target.value));
goToAddress();
