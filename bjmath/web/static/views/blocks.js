// A chart's blocks and legend, as the screen and the wallet card both draw them.

import { el } from "../dom.js";

export function codeLines({ lines }) {
  return lines.map((line) => el("span", { class: lines.join("").length > 2 && "long" }, line));
}

export const plainCode = (cell) => el("span", { class: `code code-${cell.lines[0][0]}` }, codeLines(cell));

/** A block as a table. `drawCode` draws each cell that holds a play, and not points. */
export function blockTable({ heading, columns, rows }, drawCode) {
  const cell = (each) => el("td", {}, each.lines ? drawCode(each) : String(each.points));
  const row = ({ label, cells }) => el("tr", {}, el("th", { scope: "row" }, label), cells.map(cell));
  return el("table", { class: "block" },
    el("caption", {}, heading),
    el("thead", {}, el("tr", {}, el("td"), columns.map((name) => el("th", { scope: "col" }, name)))),
    el("tbody", {}, rows.map(row)));
}

export function legendItem([code, words]) {
  return el("p", { class: words.length > 24 ? "key wordy" : "key" }, el("span", { class: `code code-${code[0]}` }, code), words);
}

export const legendList = (legend) => el("div", { class: "legend" }, Object.entries(legend).map(legendItem));
