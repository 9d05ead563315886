// The Counting view: the counter's report, with bets that can be edited in its table.
// An edit is an entry such as "bet hi-lo 3", so it stands for one count of one system.

import { Answer } from "../answer.js";
import { byId, el, show } from "../dom.js";
import { percent, plain, signed, signedPercent } from "../format.js";
import { downloadButton, heading, notes, panel, table, tiles } from "../panels.js";
import { bandPlot, barPlot } from "../plots.js";
import * as state from "../state.js";
import { blockTable, plainCode } from "./blocks.js";
import { printButton } from "./wallet.js";

const reporting = new Answer("counting", drawReport, byId("counting-answer"));
export const answers = [reporting];
const ALWAYS = ["rules", "system", "strategy", "penetration", "decks-cut", "bankroll", "rounds-per-hour", "hours", "ramp"];
const SEAT = ["others", "hands", "enter-at", "leave-at"];
const FOR_BEST_BETS = ["min", "max", "chip", "risk"];
const IN_GIST = ["Win an hour", "Risk of ruin", "SCORE"];
const TERMS = "SCORE ranks games by their win against their risk. N0 is how long until the expected win is one standard deviation.";

const prefix = () => `bet ${state.get("system").trim().toLowerCase() || "hi-lo"} `;
const edits = () => state.under(prefix()).filter(([count]) => /^-?\d+$/.test(count));
const betFields = () => [...byId("bets").querySelectorAll("input")];
// A field that has been emptied is no edit, but is left empty until the focus moves on.
let emptied = null;

export function start() {
  const noEdits = () => Object.fromEntries(edits().map(([count]) => [prefix() + count, ""]));
  byId("best-bets").addEventListener("click", () => state.set({ ramp: "", ...noEdits() }));
  // A list of bets that is typed later takes the place of the table's edits.
  byId("ramp").addEventListener("input", ({ target }) => state.set({ ramp: target.value, ...noEdits() }));
}

export function draw(game) {
  const hasRamp = "ramp" in state.given("ramp");
  for (const name of FOR_BEST_BETS) byId(name).disabled = hasRamp;
  const parameters = state.given(...ALWAYS, ...SEAT, ...(hasRamp ? [] : FOR_BEST_BETS));
  const fields = {
    // Either count implies the other.
    ...(!parameters["enter-at"] && { "enter-at": byId("leave-at") }),
    // With no row to hold it, a bad edit can only be dropped by the button beside this field.
    ...Object.fromEntries(edits().map(([count]) => [`bet${count}`, byId(`bet${count}`) ?? byId("ramp")])),
  };
  const answer = game && reporting.ask({ ...parameters, edits: edits().map((edit) => edit.join("=")).join(";") }, { fields });
  for (const field of betFields()) {
    const edit = field.readOnly ? "" : state.get(prefix() + field.dataset.count);
    const value = edit || (field === emptied ? "" : field.placeholder);
    if (field.value !== value) field.value = value;
    field.classList.toggle("edited", edit !== "");
  }
  if (!answer) return null;
  const gist = IN_GIST.filter((label) => label in answer.figures).map((label) => `${label} ${figureText(answer, label)}`);
  answer.wallet ??= answer.card ? walletOf(answer.card) : undefined;
  return { gist: gist.join(" · "), card: answer.wallet };
}

const figureText = ({ figures }, label) => figures[label].replace("-", "−");

function drawReport(answer) {
  const { report, counts, figures, kind, over_time, card } = answer;
  const headlines = Object.keys(figures).map((label) => [label, figureText(answer, label)]);
  show(byId("worth"), panel(report, tiles(headlines), notes([...report.remarks, TERMS])));
  drawBets(answer);
  const byCount = (name) => counts.records.map((record) => [record.count, record[name]]);
  show(byId("plots"), el("div", { class: "panel" },
    barPlot(`Bet by ${kind}`, byCount("bet"), plain),
    barPlot(`EV by ${kind}`, byCount("ev"), signedPercent),
    barPlot(`Share of rounds by ${kind}`, byCount("frequency"), percent),
    bandPlot("The win by hours played, with 68% and 95% of counters", ...over_time)));
  show(byId("index-card"), card && el("div", { class: "panel" },
    heading(card.title, printButton()),
    el("div", { class: "blocks" }, card.blocks.map((block) => el("div", { class: "scroll" }, blockTable(block, plainCode)))),
    notes(card.words)));
}

function walletOf({ title, words, blocks }) {
  const marked = (block) => el("div", { class: "marked" }, blockTable(block, plainCode));
  return [el("h2", {}, title), ...words.map((text) => el("p", {}, text)), ...blocks.map(marked)];
}

function betField({ count }) {
  const edit = ({ target }) => {
    emptied = target.value ? null : target;
    state.set({ [prefix() + count]: target.value.replaceAll(";", ",") });
  };
  const leave = () => {
    emptied = null;
    queueMicrotask(() => state.set());
  };
  const names = { id: `bet${count}`, "data-count": count, "data-key": count, "aria-label": `Bet at ${count}` };
  return el("input", { ...names, inputmode: "decimal", oninput: edit, onblur: leave });
}

function drawBets({ counts, leave_at }) {
  const top = heading(counts.title, downloadButton(counts.title, counts.csv));
  const rows = table(counts.records, {
    Count: ({ count }) => signed(count),
    Rounds: ({ frequency }) => percent(frequency, 2),
    EV: ({ ev }) => signedPercent(ev, 2),
    Hands: ({ hands }) => plain(hands),
    Bet: betField,
  });
  if (`${betFields().map((field) => field.dataset.count)}` === `${counts.records.map(({ count }) => count)}`) {
    // Keep the fields, so that typing is not disturbed.
    byId("bets").querySelector(".heading").replaceWith(top);
    const figureCells = (node) => node.querySelectorAll("tbody tr > :not(:last-child)");
    const fresh = figureCells(rows);
    figureCells(byId("bets")).forEach((cell, place) => cell.replaceWith(fresh[place]));
  } else show(byId("bets"), el("div", { class: "panel" }, top, rows, notes(counts.remarks)));
  betFields().forEach((field, row) => {
    field.placeholder = counts.records[row].bet;
    field.readOnly = counts.records[row].count <= leave_at;
  });
}
