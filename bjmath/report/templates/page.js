"use strict";
const cells = JSON.parse(document.getElementById("cells").textContent);
const buttons = [...document.querySelectorAll("[data-cell]")];
const detail = document.getElementById("detail");
const ACTIONS = ["stand", "hit", "double", "split", "surrender"];
const COLUMNS = buttons[0].closest("tr").querySelectorAll("button").length;
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS };
let chosen = null;

function element(tag, children, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[children].flat());
  return made;
}

const capital = (text) => text[0].toUpperCase() + text.slice(1);
const signed = (ev) => (ev < 0 ? "\u2212" : "+") + Math.abs(ev).toFixed(4);

function table(caption, header, rows) {
  const head = element("tr", header.map((name) => element("th", name, { scope: "col" })));
  const body = rows.map(([name, ...figures]) =>
    element("tr", [element("th", name, { scope: "row" }), ...figures]));
  const parts = [element("caption", caption), element("thead", head), element("tbody", body)];
  return element("table", parts, { className: "figures" });
}

function figure(ev, isBest) {
  if (ev === undefined) return element("td", "\u2013");
  return element("td", isBest ? element("strong", signed(ev), { className: "best" }) : signed(ev));
}

function actionsTable(caption, { evs, best }) {
  const rows = evs.map(([action, ev]) => [capital(action), figure(ev, action === best)]);
  return table(caption, ["Action", "EV"], rows);
}

function handsTable(hands) {
  if (hands.length === 1) return actionsTable(`${hands[0].cards}, with the best later play`, hands[0]);
  const evsOf = (hand) => Object.fromEntries(hand.evs);
  const actions = ACTIONS.filter((action) => hands.some((hand) => action in evsOf(hand)));
  const rows = hands.map((hand) =>
    [hand.cards, ...actions.map((action) => figure(evsOf(hand)[action], action === hand.best))]);
  const names = actions.map((action) => (action === "surrender" ? "Surr." : capital(action)));
  return table("Two-card hands, with the best later play", ["", ...names], rows);
}

function describe(name) {
  const cell = cells[name];
  const lead = /\d/.test(cell.advice) ? "For the shortest hands, its first play leads" : "It leads";
  const margin = cell.margin === null ? "" : ` ${lead} by ${cell.margin.toFixed(4)} of a bet.`;
  const advice = element("p", [element("b", `${capital(cell.advice)}.`), margin]);
  const parts = [element("h3", capital(name)), advice];
  if (!cell.evs.length) return [...parts, element("p", "No hand of this game comes to this choice.")];
  parts.push(actionsTable("This cell, with the chart's later play", cell));
  if (!cell.hands) return parts;
  const hands = cell.hands.length
    ? handsTable(cell.hands)
    : element("p", "No two-card hand has this choice.", { className: "statement" });
  return [...parts, hands];
}

function choose(button) {
  chosen?.removeAttribute("aria-current");
  chosen = button;
  button.setAttribute("aria-current", "true");
  document.getElementById("figures").replaceChildren(...describe(button.dataset.cell));
  detail.classList.add("open");
  // On a narrow screen the figures would otherwise cover the cell itself.
  button.scrollIntoView({ block: "nearest" });
}

function close() {
  if (detail.contains(document.activeElement)) chosen?.focus();
  detail.classList.remove("open");
}

buttons.forEach((button, index) => {
  button.addEventListener("click", () => choose(button));
  // A pointer's focus waits for its click, so that the page does not move under it.
  button.addEventListener("focus", () => button.matches(":focus-visible") && choose(button));
  button.addEventListener("keydown", (event) => {
    if (!(event.key in STEPS) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    buttons[index + STEPS[event.key]]?.focus();
  });
});
document.getElementById("close").addEventListener("click", close);
document.addEventListener("keydown", (event) => event.key === "Escape" && close());
document.addEventListener("focusin", (event) => event.target.closest(".chart") || close());
