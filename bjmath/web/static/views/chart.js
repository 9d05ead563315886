// The Chart view: basic strategy, with the EVs of the cell that is chosen.

import { Answer } from "../answer.js";
import { byId, el, show } from "../dom.js";
import { capital, percent, signed } from "../format.js";
import { downloadButton, heading, notes, panel, rulesInWords, table, tiles } from "../panels.js";
import * as state from "../state.js";
import * as audit from "./audit.js";
import { blockTable, codeLines, legendItem, legendList, plainCode } from "./blocks.js";
import { partsOf, printButton } from "./wallet.js";

const charting = new Answer("chart", drawChart, byId("chart-answer"), byId("cell-answer"), byId("edge-answer"));
export const answers = [charting, audit.auditing];
export const start = audit.start;
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const nameOf = ({ hand, up }) => `${hand} against ${up}`;

export function draw(game) {
  if (!game) return null;
  const card = charting.ask(state.given("rules"));
  audit.draw();
  if (!card) return null;
  card.wallet ??= walletOf(card, game.words);
  return { gist: drawCell(card), card: card.wallet };
}

function drawChart(card) {
  const button = (cell) => {
    // The focus may come back while the page is being drawn.
    const choose = () => queueMicrotask(() => state.set({ cell: nameOf(cell) }));
    return el("button", {
      class: `code code-${cell.lines[0][0]}`,
      tabindex: -1,
      "data-key": nameOf(cell),
      "aria-label": `${nameOf(cell)}: ${cell.advice}`,
      onfocus: choose,
      onclick: choose,
      onkeydown: moveFocus,
    }, codeLines(cell));
  };
  const blocks = card.blocks.map((block) => blockTable(block, button));
  // Tab stops once in each block, and the arrow keys move within it.
  for (const block of blocks) block.querySelector("button")?.setAttribute("tabindex", 0);
  const downloads = [
    downloadButton(card.chart.title, card.chart.csv),
    downloadButton(`${card.chart.title} EVs`, card.cells_csv, "CSV with EVs"),
  ];
  const [first, ...others] = blocks.map((block) => el("div", { class: "scroll" }, block));
  const isWide = card.blocks.some((block) => block.columns.length > 10);
  show(byId("chart-answer"), el("div", { class: "panel" },
    heading(card.chart.title, printButton(), downloads),
    el("div", { class: isWide ? "blocks wide" : "blocks" }, first, legendList(card.legend), others),
    notes([...card.instructions, card.insurance])));
  const edge = ({ strategy, ev }) => [strategy === "basic" ? "This chart" : "The best play", percent(-ev, 3)];
  show(byId("edge-answer"), panel(card.edges, tiles(card.edges.records.map(edge))));
}

/** Mark the chosen cell and show its EVs, and give their gist. */
function drawCell(card) {
  const isChosen = (each) => nameOf(each) === state.get("cell");
  const cell = card.blocks.flatMap((block) => block.rows).flatMap((row) => row.cells).find(isChosen);
  byId("chart-answer").querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!cell) {
    show(byId("cell-answer"));
    const { ev } = card.edges.records.find(({ strategy }) => strategy === "basic");
    return `With this chart the house edge is ${percent(-ev, 3)}. Choose a cell to see its EVs.`;
  }
  const node = byId("chart-answer").querySelector(`[data-key="${nameOf(cell)}"]`);
  node.closest("table").querySelector("[tabindex='0']").tabIndex = -1;
  node.tabIndex = 0;
  node.setAttribute("aria-current", "true");
  const record = card.chart.records.find(isChosen);
  const evs = Object.entries(record)
    .filter(([name, ev]) => name.startsWith("ev_") && ev !== null)
    .map(([name, ev]) => ({ action: name.slice(3), ev, best: name.slice(3) === record.action }));
  const columns = { Action: ({ action }) => capital(action), EV: ({ ev }) => signed(ev, 4) };
  show(byId("cell-answer"), el("div", { class: "panel" },
    heading(capital(nameOf(cell))),
    el("p", {}, `${capital(cell.advice)}.`),
    evs.length ? table(evs, columns) : null,
    notes([evs.length ? "Averaged over the hands of this cell that may take each action." : "No hand of this game comes here."])));
  const listed = evs.map(({ action, ev }) => `${action} ${signed(ev, 3)}`).join(", ");
  return `${capital(nameOf(cell))}: ${cell.advice.toLowerCase()}. ${capital(listed)}`;
}

function walletOf(card, ruleWords) {
  return [
    el("h2", {}, `${card.name}: basic strategy`),
    el("p", {}, rulesInWords(ruleWords)),
    el("p", { class: "insurance" }, card.insurance),
    ...Object.entries(card.legend).map(legendItem),
    ...card.instructions.map((text) => el("p", {}, text)),
    ...card.blocks.flatMap(partsOf).map((block) => blockTable(block, plainCode)),
  ];
}

function moveFocus(event) {
  if (!(event.key in STEPS)) return;
  const [down, across] = STEPS[event.key];
  const cell = event.currentTarget.parentNode;
  const row = cell.closest("table").rows[cell.parentNode.rowIndex + down];
  row?.cells[cell.cellIndex + across]?.querySelector("button")?.focus();
  event.preventDefault();
}
