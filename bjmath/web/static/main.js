// Starts the page, and draws the view that is shown from the state, at each change and answer.

import { fetchReply } from "./answer.js";
import { byId, el, show } from "./dom.js";
import * as errors from "./errors.js";
import * as rules from "./rules.js";
import * as state from "./state.js";
import * as chart from "./views/chart.js";
import * as counting from "./views/counting.js";
import * as hand from "./views/hand.js";
import * as shoe from "./views/shoe.js";
import * as sideBets from "./views/side-bets.js";
import { showWallet } from "./views/wallet.js";

// Each has `start(menus)`, its `answers`, and `draw(game)`, where `game` is null until the rules
// have been read. That gives the `gist` of a current answer, and any `card` to print.
const VIEWS = new Map(Object.entries({ hand, chart, shoe, counting, "side-bets": sideBets }));
const RETRY_MS = 1500;
let lastKey = null;
const shownView = () => VIEWS.get(document.body.dataset.shown);

function draw() {
  const name = VIEWS.has(state.get("view")) ? state.get("view") : "hand";
  if (name !== document.body.dataset.shown) reveal(name);
  const game = rules.draw();
  const { gist, card } = shownView().draw(game) ?? {};
  // Long work in another view goes on, and is checked against the state when that view is shown.
  for (const answer of shownView().answers) answer.settle(game || rules.isRefused() ? "stale" : "busy");
  showWallet(card);
  const error = errors.settle();
  showGist(gist ?? error, gist ? "fresh" : error ? "error" : "busy");
}

/** The line that stays in view. While an answer is awaited, the last one's stays there, dimmed. */
function showGist(text, status) {
  const line = byId("gist");
  if (!text && line.dataset.status === "error") line.textContent = "";
  if (text && text !== line.textContent) line.textContent = text;
  line.dataset.status = status;
}

function reveal(name) {
  document.body.dataset.shown = name;
  byId("gist").textContent = "";
  for (const link of document.querySelectorAll("[data-view]")) {
    const isShown = link.dataset.view === name;
    byId(link.dataset.view).hidden = !isShown;
    link.setAttribute("aria-current", isShown ? "page" : "false");
    if (isShown) document.title = `${link.textContent} · bjmath`;
  }
}

/** Away from a field, a digit or a letter is a card. A 1 is an ace, unless a 0 makes it a ten. */
function takeKey(event) {
  const isInField = event.target.matches("select, input:not([type=radio], [type=checkbox])");
  if (isInField || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const card = { 1: "A", 0: "T" }[event.key] ?? event.key.toUpperCase();
  const replaces = lastKey === "1" && event.key === "0";
  lastKey = event.key;
  if (/^[2-9ATJQK]$/.test(card)) shownView().enterCard?.(card, { from: event.target, replaces });
}

async function start() {
  const menus = await fetchReply("menus", {});
  if (menus.error) {
    showGist(menus.error, "error");
    return setTimeout(start, RETRY_MS);
  }
  show(byId("systems"), menus.systems.map((value) => el("option", { value })));
  for (const part of [rules, ...VIEWS.values()]) part.start(menus);
  document.querySelector("main").hidden = false;
  document.addEventListener("keydown", takeKey);
  for (const kind of ["click", "input"]) document.addEventListener(kind, () => (lastKey = null));
  state.start(draw);
}

start();
