// The Shoe view. Its state is the log that analysis/tracking.py reads, so undoing drops an entry.

import { Channel } from "../channel.js";
import { byId, el, fillPad, show } from "../dom.js";
import { plain, signed, signedPercent } from "../format.js";
import { actionsPanel, notes, panel, table, tiles } from "../panels.js";
import * as state from "../state.js";

const pricing = new Channel(byId("shoe-answer"), byId("table-answer"));
const checking = new Channel();
export const channels = [pricing, checking];
const LAST_CARDS_SHOWN = 12;
let steps = Promise.resolve();

const log = () => state.get("seen").split(";").filter(Boolean);

/** Take steps in order, so that taps that come faster than the answers all count. */
const inTurn = (step) => (steps = steps.then(step));

export function start() {
  fillPad(byId("shoe-pad"), (rank) => enter(entryOf(rank)));
  byId("enter").addEventListener("click", enterTyped);
  byId("entry").addEventListener("keydown", ({ key }) => key === "Enter" && enterTyped());
  for (const button of document.querySelectorAll("[data-entry]")) {
    button.addEventListener("click", () => {
      // After a double, a split or a move to the next hand, the next card is the player's.
      if (button.dataset.entry !== "round") state.remember({ to: "hand" });
      enter(button.dataset.entry);
    });
  }
  byId("undo").addEventListener("click", () => inTurn(undo));
  byId("reshuffle").addEventListener("click", () => inTurn(reshuffle));
}

function entryOf(cards) {
  return state.get("to") === "other" ? cards : `${state.get("to")} ${cards}`;
}

/** Add an entry to the log if the server takes it, and resolve to whether it did. */
function enter(entry) {
  return inTurn(() => {
    const seen = [...log(), entry].join(";");
    return checking.ask("log", { ...state.given("rules"), seen }, () => state.set({ seen }));
  });
}

async function enterTyped() {
  const typed = state.get("entry");
  if (!typed.trim()) return;
  state.remember({ entry: "" });
  const isTaken = await enter(entryOf(typed.replaceAll(";", " ").trim()));
  if (!isTaken) state.remember({ entry: `${typed} ${state.get("entry")}`.trim() });
}

function undo() {
  checking.dropError();
  if (log().length) state.set({ seen: log().slice(0, -1).join(";") });
  else state.set({ seen: state.get("last-shoe"), "last-shoe": "" });
}

function reshuffle() {
  checking.dropError();
  if (log().length) state.set({ seen: "", "last-shoe": state.get("seen") });
}

export function update() {
  pricing.ask("shoe", state.given("rules", "seen", "system"), draw);
}

function draw(answer) {
  const [figures, left, sideBets, play] = answer.tables;
  const actions = play?.records.map((record) => record.action) ?? [];
  const allowed = { double: actions.includes("double"), split: actions.includes("split"), next: answer.waiting.length };
  for (const [entry, isAllowed] of Object.entries(allowed)) {
    document.querySelector(`[data-entry=${entry}]`).disabled = !isAllowed;
  }
  // On a phone the answers are far below the pad, so the table repeats their gist.
  const best = play?.records.find((record) => record.best);
  const gist = `Count ${signed(figures.records[0].running_count)}${best ? `, ${best.action}` : ""}`;
  show(byId("table-answer"), el("dl", { class: "felt" },
    el("div", { class: "summary" }, gist),
    cardRow("Dealer", answer.shown),
    cardRow("You", [...answer.hand, ...(answer.awaits_double_card ? ["?"] : [])]),
    answer.waiting.length ? cardRow("To play", answer.waiting) : null,
    cardRow("Last seen", answer.seen.slice(-LAST_CARDS_SHOWN), "minor")));
  const betColumns = {
    Bet: ({ bet }) => bet,
    "EV on the next round": ({ ev }) => el("span", { class: ev > 0 && "gain" }, signedPercent(ev, 2)),
  };
  show(byId("shoe-answer"),
    countPanel(figures),
    playPanel(play),
    el("div", { class: "halves" },
      panel(sideBets, table(sideBets.records, betColumns), notes([...sideBets.remarks, `Given: ${sideBets.given}.`])),
      panel(left, table([..."A23456789T"], { Rank: (rank) => rank, Left: (rank) => plain(left.records[0][rank]) }))));
}

function cardRow(label, cards, kind) {
  const card = (name) => el("span", { class: /[hd]$/.test(name) ? "card red" : "card" }, name);
  return el("div", { class: kind }, el("dt", {}, label), el("dd", {}, cards.map(card)));
}

function countPanel(figures) {
  const [row] = figures.records;
  return panel(figures,
    tiles([
      ["Running count", signed(row.running_count)],
      ["True count", signed(row.true_count, 2)],
      ["Cards left", plain(row.cards_left)],
      ["Next round's EV", signedPercent(row.ev, 3), row.ev],
      ["Insurance's EV", signedPercent(row.insurance, 2), row.insurance],
    ]),
    notes(figures.remarks));
}

function playPanel(play) {
  if (play?.records.length) return actionsPanel(play);
  const lines = play?.remarks ?? ["Choose You and enter your cards, then choose The dealer and enter what shows."];
  return panel({ title: "The best play" }, notes(lines));
}
