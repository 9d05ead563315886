// The Shoe view. Each tap goes into the log at once, whether or not the server is answering.

import { Answer, fetchReply } from "../answer.js";
import { byId, el, fillPad, show } from "../dom.js";
import { blame } from "../errors.js";
import { capital, plain, signed, signedPercent } from "../format.js";
import { actionsPanel, adviceOn, insuranceAdvice, notes, panel, table, tiles } from "../panels.js";
import * as shoe from "../shoe-log.js";
import * as state from "../state.js";

const pricing = new Answer("shoe", drawShoe, byId("shoe-answer"), byId("table-answer"));
export const answers = [pricing];
const LAST_CARDS_SHOWN = 12;
const entryButtons = () => document.querySelectorAll("[data-entry]");
let refused = { typed: null };
let broughtBack = null;

export function start() {
  shoe.start();
  fillPad(byId("shoe-pad"), enterCard);
  byId("enter").addEventListener("click", enterTyped);
  byId("entry").addEventListener("keydown", ({ key }) => key === "Enter" && enterTyped());
  for (const button of entryButtons()) {
    // After a double, a split or a move to the next hand, the next card is the player's.
    const { entry } = button.dataset;
    button.addEventListener("click", () => button.ariaDisabled !== "true" && enter(entry, entry === "round" ? "other" : "hand"));
  }
  byId("undo").addEventListener("click", undo);
  byId("reshuffle").addEventListener("click", () => begin([]));
}

const entryOf = (cards) => (state.get("to") === "other" ? cards : `${state.get("to")} ${cards}`);

export function enterCard(card, { replaces } = {}) {
  if (replaces) shoe.write({ log: shoe.read().log.slice(0, -1) });
  enter(entryOf(card));
}

function enter(entry, to = state.get("to")) {
  shoe.write({ log: [...shoe.read().log, entry] });
  state.set({ to });
}

/** Text that turns out not to be cards goes back from the log to its field. */
async function enterTyped() {
  const typed = state.get("entry").replaceAll(";", " ").trim();
  if (!typed) return;
  const [entry, place] = [entryOf(typed), shoe.read().log.length];
  enter(entry);
  state.set({ entry: "" });
  const { error, mayPass } = await fetchReply("entry", { entry: typed });
  if (!error || mayPass || shoe.read().log[place] !== entry) return;
  shoe.write({ log: shoe.read().log.filter((_, at) => at !== place) });
  refused = { typed: `${typed} ${state.get("entry")}`.trim(), error };
  state.set({ entry: refused.typed });
}

/** Start another shoe, and keep this one for Undo. */
function begin(log) {
  if (shoe.read().log.length) shoe.write({ earlier: shoe.read().log });
  shoe.write({ log });
  state.set({ to: "other", seen: "" });
}

function undo() {
  const { log, earlier } = shoe.read();
  broughtBack = log.length ? null : earlier;
  shoe.write(log.length ? { log: log.slice(0, -1) } : { log: earlier, earlier: [] });
  state.set();
}

export function draw(game) {
  // A link may bring a shoe.
  if (state.get("seen")) return queueMicrotask(() => state.get("seen") && begin(state.get("seen").split(";")));
  const { log, earlier } = shoe.read();
  byId("undo").textContent = log.length || !earlier.length ? "Undo" : "Undo reshuffle";
  if (refused.typed === state.get("entry")) blame(byId("entry"), refused.error);
  const answer = game && pricing.ask({ ...state.given("rules", "system"), seen: log.join(";") });
  for (const button of entryButtons()) {
    const { entry } = button.dataset;
    button.ariaDisabled = Boolean(answer) && entry !== "round" && !answer.open_entries.includes(entry);
  }
  for (const key of byId("shoe-pad").children) {
    key.classList.toggle("spent", answer?.tables[1].records[0][key.textContent] === 0);
  }
  const notice = log === broughtBack && log.length ? "The shoe from before the reshuffle is back. " : "";
  return answer && { gist: notice + gistOf(answer) };
}

/** Why the hand has no more choices, if it has none. */
const endOf = ({ is_bust, drawn }) => (is_bust ? "Bust." : drawn.length ? "The dealer is drawing." : null);

function gistOf({ tables: [figures, , , play], bets, skipped, ...hands }) {
  const [{ running_count, true_count, cards_left }] = figures.records;
  const count = `Count ${signed(running_count)}${true_count === null ? "" : `, true ${signed(true_count, 1)}`}`;
  const advice = endOf(hands) ?? (play?.records.length ? `${play.title}: ${adviceOn(play, bets)}` : "");
  return `${count}, ${cards_left} cards left. ${advice} ${skipped.length ? "Some entries are not counted." : ""}`.trim();
}

function drawShoe(answer) {
  const [figures, left, sideBets, play] = answer.tables;
  show(byId("table-answer"),
    el("dl", { class: "felt" },
      cardRow("Dealer", [...answer.shown, ...answer.drawn]),
      cardRow("You", [...answer.hand, ...(answer.awaits_double_card ? ["?"] : [])]),
      answer.waiting.length ? cardRow("To play", answer.waiting) : null,
      cardRow("Last seen", answer.seen.slice(-LAST_CARDS_SHOWN), "minor")),
    notes([...new Set(answer.skipped)].map((cause) => `Not counted: ${cause}.`)));
  const betColumns = {
    Bet: ({ bet }) => bet,
    "EV on the next round": ({ ev }) => el("span", { class: ev > 0 && "gain" }, signedPercent(ev, 2)),
  };
  show(byId("shoe-answer"),
    countPanel(figures),
    playPanel(play, answer),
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
    notes([...(row.insurance === null ? [] : [`Against an ace: ${insuranceAdvice(row.insurance)}.`]), ...figures.remarks]));
}

function playPanel(play, answer) {
  const end = endOf(answer);
  if (play?.records.length && !end) return actionsPanel(play, answer.bets);
  const lines = play?.remarks.map(capital) ?? ["Choose You and enter your cards, then choose The dealer and enter what shows."];
  return panel({ title: "The best play" }, notes(end ? [end] : lines));
}
