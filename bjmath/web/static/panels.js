// The parts that the views share: a panel with its download, tables, headline figures and bars.

import { el } from "./dom.js";
import { capital, percent, signed } from "./format.js";

let gameName = "";

/** Only a current answer can be downloaded, so its game is the one that is named here. */
export const nameDownloads = (name) => (gameName = name);

/** The server wrote the CSV, and made sure that no text in it is a spreadsheet's formula. */
export function downloadButton(title, csv, label = "CSV") {
  const save = () => {
    const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
    const name = `${gameName} ${title}`.toLowerCase().replace(/[^a-z0-9]+/g, "-");
    el("a", { href, download: `${name}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return el("button", { class: "small", "data-export": "", onclick: save, "aria-label": `${label} of ${title}` }, label);
}

export function heading(title, ...buttons) {
  return el("div", { class: "heading" }, el("h2", {}, title), buttons);
}

/** A result's title and download, over `children`. */
export function panel({ title, csv }, ...children) {
  const top = heading(title, csv ? downloadButton(title, csv) : null);
  return el("div", { class: "panel" }, top, children);
}

export const notes = (lines) => lines.map((line) => el("p", { class: "note" }, line));

/** The rules as one paragraph, from [topic, sentence] pairs. */
export const rulesInWords = (words) => words.map(([topic, line]) => [topic && el("b", {}, `${topic}: `), `${line}. `]);

/** `columns` maps each heading to a function from a record to its cell. The first names the row. */
export function table(records, columns) {
  const [first, ...others] = Object.values(columns);
  const header = Object.keys(columns).map((name) => el("th", { scope: "col" }, name));
  const rows = records.map((record) =>
    el("tr", { class: record.best && "best" },
      el("th", { scope: "row" }, first(record)),
      others.map((cell) => el("td", {}, cell(record)))));
  const body = [el("thead", {}, el("tr", {}, header)), el("tbody", {}, rows)];
  return el("div", { class: "scroll" }, el("table", { class: "figures" }, body));
}

/** Headline figures, from [label, text] pairs. A third item, if it is above 0, marks a gain. */
export function tiles(figures) {
  const tile = ([label, text, gain]) =>
    el("div", {}, el("dt", {}, label), el("dd", { class: gain > 0 && "gain" }, text));
  return el("dl", { class: "tiles" }, figures.map(tile));
}

/** A bar made of parts, each a class and its share of the width. */
export function bar(parts) {
  const part = ([kind, share]) => el("span", { class: kind, style: { width: `${100 * share}%` } });
  return el("span", { class: "bar", "aria-hidden": "true" }, Object.entries(parts).map(part));
}

function swatches() {
  const names = { win: "win", push: "push", lose: "lose without a bust", bust: "bust" };
  const swatch = ([kind, name]) => el("span", {}, el("i", { class: kind }), name);
  return el("p", { class: "note swatches", "aria-hidden": "true" }, Object.entries(names).map(swatch));
}

const EV_IN_WORDS = "EV is the average win: −0.5 loses half of the initial bet.";
const CODE_OF = { hit: "H", stand: "S", double: "D", split: "P", surrender: "R", rescue: "F" };

export const bestOf = (result) => result.records.find((record) => record.best);

export function insuranceAdvice(ev) {
  return `${ev > 0 ? "take" : "decline"} insurance, which ${ev > 0 ? "wins" : "loses"} ${percent(Math.abs(ev), 1)} of its bet`;
}

/** An action's name. `bets` says of a double or a split whether it is free or paid. */
function nameOf({ action, choice }, bets) {
  return action in bets ? `${bets[action]} ${action}` : (action ?? choice);
}

/** What to do with a hand, as the end of a sentence. */
export function adviceOn(result, bets) {
  const best = bestOf(result);
  return `${best.insurance == null ? "" : `${best.insurance > 0 ? "take" : "decline"} insurance, then `}${nameOf(best, bets)}.`;
}

/** The best of a hand's actions, and every action's EV with any chances. */
export function actionsPanel(result, bets = {}) {
  const best = bestOf(result);
  const name = (record) => capital(nameOf(record, bets));
  const lead = best.margin == null ? "the only play" : `ahead by ${best.margin.toFixed(4)} of a bet`;
  const verdict = el("strong", { class: `code-${CODE_OF[best.action] ?? "P"}` }, name(best));
  const chances = "win" in best && {
    Win: (record) => percent(record.win, 1),
    Push: (record) => percent(record.push, 1),
    Lose: (record) => percent(record.lose, 1),
    Bust: (record) => percent(record.bust, 1),
    "": ({ win, push, lose, bust }) => bar({ win, push, lose: lose - bust, bust }),
  };
  // The verdict and the dealer's own table already say these.
  const remarks = result.remarks.filter((line) => !/^(Best:|Insurance:|The dealer ends on)/.test(line));
  return panel(result,
    el("p", { class: "verdict" }, verdict, lead),
    best.insurance != null && el("p", { class: "insure" }, `${capital(insuranceAdvice(best.insurance))}.`),
    table(result.records, { Action: name, EV: (record) => signed(record.ev, 4), ...chances }),
    chances && swatches(),
    notes([EV_IN_WORDS, ...remarks, `Given: ${result.given}.`]));
}
