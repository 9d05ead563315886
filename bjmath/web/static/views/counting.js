// The Counting view: the counter's report, with bets that can be edited in its table.

import { Channel } from "../channel.js";
import { byId, el, show } from "../dom.js";
import { percent, plain, signed, signedPercent } from "../format.js";
import { downloadButton, heading, notes, panel, table, tiles } from "../panels.js";
import { bandPlot, barPlot } from "../plots.js";
import * as state from "../state.js";

const reporting = new Channel(byId("counting-answer"));
export const channels = [reporting];
const ALWAYS = ["rules", "system", "strategy", "penetration", "bankroll", "rounds-per-hour", "ramp"];
const SEAT = ["others", "hands", "enter-at", "leave-at"];
const FOR_BEST_BETS = ["min", "max", "chip", "risk"];
const TERMS = "SCORE ranks games by their win against their risk. N0 is how long until the expected win is one standard deviation.";

const betFields = () => [...byId("bets").querySelectorAll("input")];
const editedBet = () => betFields().find((field) => field === document.activeElement);

export function start() {
  byId("best-bets").addEventListener("click", () => state.set({ ramp: "" }));
}

export function update() {
  const hasRamp = "ramp" in state.given("ramp");
  for (const name of FOR_BEST_BETS) byId(name).disabled = hasRamp;
  const parameters = state.given(...ALWAYS, ...SEAT, ...(hasRamp ? [] : FOR_BEST_BETS));
  reporting.ask("counting", parameters, draw, { fields: { ramp: editedBet() } });
}

/** The table's bets as a ramp: a step wherever the bet changes, and the count before the first. */
function editRamp() {
  const bets = betFields().map((field) => [field.dataset.count, field.value.trim()]);
  const changes = bets.map((_, row) => row).filter((row) => row && bets[row][1] !== bets[row - 1][1]);
  const steps = [(changes[0] ?? 1) - 1, ...changes];
  state.set({ ramp: steps.map((row) => bets[row].join("=")).join(" ") });
}

function draw({ report, counts, figures, kind, over_time }) {
  const headlines = Object.entries(figures).map(([label, text]) => [label, text.replace("-", "−")]);
  show(byId("worth"), panel(report, tiles(headlines), notes([...report.remarks, TERMS])));
  drawBets(counts);
  const byCount = (name) => counts.records.map((record) => [record.count, record[name]]);
  show(byId("plots"), el("div", { class: "panel" },
    barPlot(`Bet by ${kind}`, byCount("bet"), plain),
    barPlot(`EV by ${kind}`, byCount("ev"), signedPercent),
    barPlot(`Share of rounds by ${kind}`, byCount("frequency"), percent),
    bandPlot("The win by hours played, with 68% and 95% of counters", ...over_time)));
}

function drawBets(counts) {
  const betField = ({ count, bet }) =>
    el("input", { value: bet, inputmode: "decimal", "data-count": count, "aria-label": `Bet at ${count}`, oninput: editRamp });
  const top = heading(counts.title, downloadButton(counts.title, counts.csv));
  const rows = table(counts.records, {
    Count: ({ count }) => signed(count),
    Rounds: ({ frequency }) => percent(frequency, 2),
    EV: ({ ev }) => signedPercent(ev, 2),
    Hands: ({ hands }) => plain(hands),
    Bet: betField,
  });
  if (!editedBet() || betFields().length !== counts.records.length) {
    return show(byId("bets"), el("div", { class: "panel" }, top, rows, notes(counts.remarks)));
  }
  // Keep the fields, so that typing is not disturbed.
  betFields().forEach((field, row) => field !== editedBet() && (field.value = counts.records[row].bet));
  byId("bets").querySelector(".heading").replaceWith(top);
  const figureCells = (node) => node.querySelectorAll("tbody tr > :not(:last-child)");
  const fresh = figureCells(rows);
  figureCells(byId("bets")).forEach((cell, place) => cell.replaceWith(fresh[place]));
}
