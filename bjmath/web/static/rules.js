// The rules at the top of the page: their text, the presets, and a form that the server describes.

import { Channel } from "./channel.js";
import { byId, el, show } from "./dom.js";
import { rulesInWords } from "./panels.js";
import * as state from "./state.js";

const reading = new Channel(byId("rules-words"));
const changing = new Channel();
const selects = new Map();
let current = { asked: null };

export function start(menus) {
  byId("rules-text").defaultValue = menus.rules;
  const option = ([name, description]) => el("option", { value: name }, `${name} – ${description}`);
  byId("preset").append(...Object.entries(menus.presets).map(option));
  byId("preset").addEventListener("change", ({ target }) => {
    if (target.value) state.set({ rules: target.value });
  });
}

/** The rules as the server reads them, or null if it cannot, or if they have changed again. */
export async function read() {
  const asked = state.get("rules");
  if (current.asked === asked) return current;
  current = { asked: null };
  changing.stop();
  const isRead = await reading.ask("rules", state.given("rules"), (rules) => {
    current = { ...rules, asked };
    draw(rules);
  });
  return isRead ? current : null;
}

function draw(rules) {
  show(byId("rules-words"), rulesInWords(rules.words));
  byId("preset").value = rules.preset;
  for (const node of document.querySelectorAll("[data-needs]")) {
    node.hidden = !rules.has[node.dataset.needs];
  }
  for (const choice of rules.choices) {
    const select = selects.get(choice.field) ?? addSelect(choice);
    const option = ([token, sentence]) => el("option", { value: token }, sentence);
    show(select, Object.entries(choice.options).map(option)).value = choice.chosen;
  }
}

function addSelect({ field, topic, is_classic }) {
  const select = el("select", { id: `rule-${field}`, onchange: () => change(select) });
  const label = el("label", { for: select.id }, topic);
  byId(is_classic ? "classic-rules" : "other-rules").append(el("div", { class: "field" }, label, select));
  selects.set(field, select);
  return select;
}

/** Send the whole form, so that a choice that was refused joins in once another makes it legal. */
function change(select) {
  const parameters = { choices: [...selects.values()].map((each) => each.value).join(" ") };
  const adopt = (answer) => state.set({ rules: answer.text });
  changing.ask("chosen-rules", parameters, adopt, { fields: { choices: select } });
}
