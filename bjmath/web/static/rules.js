// The rules at the top of the page: their text, the presets, and a form that the server describes.
// A choice in the form waits in the state's `choices` until the server has worked it into the text.

import { Answer } from "./answer.js";
import { byId, el, show } from "./dom.js";
import { nameDownloads, rulesInWords } from "./panels.js";
import * as state from "./state.js";

const reading = new Answer("rules", drawForm, byId("rules-words"));
const selects = new Map();
let lastChoice = { text: null };

export const isRefused = () => reading.status === "stale";

export function start(menus) {
  byId("rules-text").defaultValue = menus.rules;
  const option = ([name, description]) => el("option", { value: name }, `${name} – ${description}`);
  byId("preset").append(...Object.entries(menus.presets).map(option));
  byId("preset").addEventListener("change", ({ target }) => {
    state.set(target.value ? { rules: target.value, choices: "" } : {});
  });
}

/** The game as the server reads the state's rules, or null while it has not. */
export function draw() {
  const game = reading.ask(state.given("rules", "choices"));
  if (game && state.get("choices")) {
    lastChoice = game;
    queueMicrotask(() => state.set({ rules: game.text, choices: "" }));
    return null;
  }
  const gaveWay = lastChoice.text === state.get("rules") ? lastChoice.gave_way : [];
  const notice = gaveWay.length ? `That choice also changed this: ${gaveWay.join(". ")}.` : "";
  if (byId("gave-way").textContent !== notice) byId("gave-way").textContent = notice;
  // Rules that cannot be read have no form.
  byId("rules-form").disabled = isRefused() && !state.get("choices");
  if (game || isRefused()) byId("preset").value = game?.preset ?? "";
  if (game) nameDownloads(game.file_name);
  return game;
}

function drawForm(game) {
  show(byId("rules-words"), rulesInWords(game.words));
  for (const node of document.querySelectorAll("[data-needs]")) node.hidden = !game.has[node.dataset.needs];
  for (const choice of game.choices) {
    const select = selects.get(choice.field) ?? addSelect(choice);
    const option = ([token, sentence]) => el("option", { value: token }, sentence);
    show(select, Object.entries(choice.options).map(option)).value = choice.chosen;
  }
}

function addSelect({ field, topic, is_classic }) {
  const choose = () => state.set({ choices: `${state.get("choices")}${field}=${select.value};` });
  const select = el("select", { id: `rule-${field}`, onchange: choose });
  const label = el("label", { for: select.id }, topic);
  byId(is_classic ? "classic-rules" : "other-rules").append(el("div", { class: "field" }, label, select));
  selects.set(field, select);
  return select;
}
