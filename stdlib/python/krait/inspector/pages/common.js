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

function bringIntoView(pane, row) {
  const top = row.offsetTop - pane.scrollTop;
  if (top < 0 || top + 2 * row.offsetHeight > pane.clientHeight) {
    pane.scrollTop = row.offsetTop - pane.clientHeight / 3;
  }
}

const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
const grouped = (number) => number.toLocaleString("en");

byId("title").textContent = document.title;
byId("notice").textContent = data.notice ?? "";
byId("notice").hidden = !data.notice;
