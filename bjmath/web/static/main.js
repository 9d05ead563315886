// Starts the page, and brings the view that is shown up to date at each change of state.

import { Channel } from "./channel.js";
import { byId, el, show } from "./dom.js";
import * as rules from "./rules.js";
import * as state from "./state.js";
import * as chart from "./views/chart.js";
import * as counting from "./views/counting.js";
import * as hand from "./views/hand.js";
import * as shoe from "./views/shoe.js";
import * as sideBets from "./views/side-bets.js";

// Each has `start(menus)`, `update(rules)` and the `channels` on which it asks.
const VIEWS = new Map(Object.entries({ hand, chart, shoe, counting, "side-bets": sideBets }));
let shown = null;
let shownRules = null;

async function update() {
  const name = VIEWS.has(state.get("view")) ? state.get("view") : "hand";
  // Long work in another view goes on, but not once its rules have changed.
  const outdated = state.get("rules") === shownRules ? [] : [...VIEWS.values()];
  for (const view of outdated) for (const channel of view.channels) channel.stop();
  shownRules = state.get("rules");
  if (name !== shown) reveal(name);
  const read = await rules.read();
  if (read) VIEWS.get(shown).update(read);
}

function reveal(name) {
  shown = document.body.dataset.shown = name;
  for (const link of document.querySelectorAll("[data-view]")) {
    const isShown = link.dataset.view === name;
    byId(link.dataset.view).hidden = !isShown;
    link.setAttribute("aria-current", isShown ? "page" : "false");
    if (isShown) document.title = `${link.textContent} · bjmath`;
  }
  for (const view of VIEWS.values()) for (const channel of view.channels) channel.dropError();
}

new Channel().ask("menus", {}, (menus) => {
  show(byId("systems"), menus.systems.map((value) => el("option", { value })));
  for (const part of [rules, ...VIEWS.values()]) part.start(menus);
  document.querySelector("main").hidden = false;
  state.start(update);
});
