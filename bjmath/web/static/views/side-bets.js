// The Side bets view: a named bet's pay table to edit, and its odds.

import { Answer } from "../answer.js";
import { byId, el, show } from "../dom.js";
import { capital, percent, plain, signedPercent } from "../format.js";
import { notes, panel, table, tiles } from "../panels.js";
import * as state from "../state.js";

const pricing = new Answer("side-bet", drawOdds, byId("side-bet-answer"));
export const answers = [pricing];
let linesOf = new Map();
let betDrawn = null;

const payFields = () => [...byId("pays").querySelectorAll("input")];

export function start(menus) {
  linesOf = new Map(Object.entries(menus.bets));
  const option = (name) => el("option", { value: name, selected: name === "21+3" }, name);
  show(byId("bet"), [...linesOf.keys()].map(option));
  byId("usual-pays").addEventListener("click", () => state.set({ pays: "" }));
}

export function draw(game) {
  if (betDrawn !== state.get("bet")) drawPays((betDrawn = state.get("bet")));
  const typed = state.get("pays") ? state.get("pays").split(";") : [];
  payFields().forEach((field, place) => {
    const value = typed[place] ?? field.placeholder;
    if (field.value !== value) field.value = value;
  });
  const odds = game && pricing.ask(state.given("rules", "bet", "pays"));
  return odds && { gist: `${betDrawn}: the house edge is ${percent(-odds.records[0].ev, 4)}.` };
}

function drawPays(bet) {
  // No text at all would mean the usual pays, and fill the field again.
  const edit = () => state.set({ pays: `${payFields().map((field) => field.value.replaceAll(";", ",")).join(";")};` });
  const field = ([line, usual], place) => el("div", { class: "field" },
    el("label", { for: `pay-${place}` }, capital(line)),
    el("input", { id: `pay-${place}`, "data-field": `pay${place}`, placeholder: usual, oninput: edit }));
  show(byId("pays"), (linesOf.get(bet) ?? []).map(field));
}

function drawOdds(odds) {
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
