// The Side bets view: a named bet's pay table to edit, and its odds.

import { Channel } from "../channel.js";
import { byId, el, show } from "../dom.js";
import { capital, percent, plain, signedPercent } from "../format.js";
import { notes, panel, table, tiles } from "../panels.js";
import * as state from "../state.js";

const pricing = new Channel(byId("side-bet-answer"));
export const channels = [pricing];
let linesOf = new Map();
let betDrawn = null;

const payFields = () => [...byId("pays").querySelectorAll("input")];
const editedPay = () => payFields().find((field) => field === document.activeElement);

export function start(menus) {
  linesOf = new Map(Object.entries(menus.bets));
  const option = (name) => el("option", { value: name, selected: name === "21+3" }, name);
  show(byId("bet"), [...linesOf.keys()].map(option));
  byId("bet").addEventListener("input", ({ target }) => state.remember({ bet: target.value, pays: "" }));
  byId("usual-pays").addEventListener("click", () => state.set({ pays: "" }));
}

export function update() {
  const pays = state.get("pays");
  if (betDrawn !== state.get("bet") || pays !== typedPays()) drawPays();
  const fields = { pays: editedPay() ?? payFields().at(-1) };
  pricing.ask("side-bet", { ...state.given("rules", "bet"), ...(pays && { pays }) }, draw, { fields });
}

function drawPays() {
  betDrawn = state.get("bet");
  const typed = state.get("pays") ? state.get("pays").split(";") : [];
  const field = ([line, usual], place) => el("div", { class: "field" },
    el("label", { for: `pay-${place}` }, capital(line)),
    el("input", { id: `pay-${place}`, value: typed[place] ?? usual, oninput: () => state.set({ pays: typedPays() }) }));
  show(byId("pays"), (linesOf.get(state.get("bet")) ?? []).map(field));
}

function typedPays() {
  // Spaces would part the pays, so "5 to 2" is sent as 5:2.
  const pays = payFields().map((field) => field.value.trim().replace(/\s*(to|:)\s*/, ":"));
  return pays.join(";") || " "; // No text at all would mean the usual pays.
}

function draw(odds) {
  const [whole] = odds.records;
  const columns = {
    Line: ({ line }) => capital(line),
    Chance: ({ probability }) => percent(probability, 4),
    Pays: ({ pay }) => plain(pay),
    Return: (record) => signedPercent(record.return, 3),
  };
  show(byId("side-bet-answer"), panel(odds,
    tiles([
      ["House edge", percent(-whole.ev, 4), whole.ev],
      ["Hit frequency", percent(whole.hit_frequency, 2)],
      ["Standard deviation", plain(whole.standard_deviation, 3)],
    ]),
    table(odds.records, columns),
    notes([`Settled on ${odds.given}, from ${odds.shoe}. Only the first line that fits pays.`])));
}
