"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// Strings become text nodes, so nothing from the program is ever read as markup.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function fill(element, children) {
  const fragment = document.createDocumentFragment();
  children.forEach((child) => fragment.append(child));
  element.replaceChildren(fragment);
}

// Python counts columns in bytes of UTF-8.
function indexOfColumn(line, column) {
  return new TextDecoder().decode(new TextEncoder().encode(line).subarray(0, column)).length;
}

// Where a span of [line, end line, column, end column] starts and ends within one of its lines.
function rangeIn(line, number, [first, last, column, endColumn]) {
  const start = number === first ? indexOfColumn(line, column ?? 0) : line.search(/\S|$/);
  const end = number === last && endColumn !== null ? indexOfColumn(line, endColumn) : line.length;
  return [start, Math.max(start, end)];
}

// How far to scroll, so that what lies from `start` to `end` shows in a view of this length. If it
// is too long, its start does.
function distanceToShow(start, end, length) {
  if (start >= 0 && end <= length) {
    return 0;
  }
  return start - Math.max(0, Math.min(length / 3, (length - (end - start)) / 2));
}

// These scroll the pane alone. `scrollIntoView` would move the whole page too.
function revealRow(pane, element) {
  const box = element.getBoundingClientRect();
  const top = box.top - pane.getBoundingClientRect().top - pane.clientTop;
  pane.scrollTop += distanceToShow(top, top + box.height, pane.clientHeight);
}

// It stays as far left as it can, where the lines start.
function revealColumn(pane, element) {
  pane.scrollLeft = 0;
  const box = element.getBoundingClientRect();
  const left = box.left - pane.getBoundingClientRect().left;
  pane.scrollLeft = distanceToShow(left, left + box.width, pane.clientWidth);
}

function markCurrent(pane, element) {
  pane.querySelector(".current")?.classList.remove("current");
  element?.classList.add("current");
}

const grouped = (number) => number.toLocaleString("en");

byId("title").textContent = document.title;
byId("notice").textContent = data.notice ?? "";
byId("notice").hidden = !data.notice;
