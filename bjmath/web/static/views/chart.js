// The Chart view: basic strategy, with the EVs of the cell that is chosen.

import { Channel } from "../channel.js";
import { byId, el, show } from "../dom.js";
import { capital, percent, signed } from "../format.js";
import { downloadButton, heading, notes, panel, table, tiles } from "../panels.js";
import * as state from "../state.js";
import * as audit from "./audit.js";
import { blockTable, codeLines, legendList } from "./blocks.js";
import { drawWallet } from "./wallet.js";

const charting = new Channel(byId("chart-answer"), byId("cell-answer"), byId("edge-answer"), byId("wallet"));
export const channels = [charting, audit.channel];
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const nameOf = ({ hand, up }) => `${hand} against ${up}`;

export const start = audit.start;

export function update(rules) {
  charting.ask("chart", state.given("rules"), (card) => {
    draw(card);
    drawWallet(card, rules.words);
  });
  audit.update();
}

function draw(card) {
  const choices = new Map();
  const button = (cell) => {
    const choose = () => chooseCell(card, cell, node);
    const node = el("button", {
      class: `code code-${cell.lines[0][0]}`,
      tabindex: -1,
      "aria-label": `${nameOf(cell)}: ${cell.advice}`,
      onfocus: choose,
      onclick: choose,
      onkeydown: moveFocus,
    }, codeLines(cell));
    choices.set(nameOf(cell), choose);
    return node;
  };
  const blocks = card.blocks.map((block) => blockTable(block, button));
  // Tab stops once in each block, and the arrow keys move within it.
  for (const block of blocks) block.querySelector("button")?.setAttribute("tabindex", 0);
  const print = el("button", { class: "small", onclick: () => window.print() }, "Print a wallet card");
  const downloads = [
    downloadButton(card.chart.title, card.chart.csv),
    downloadButton(`${card.chart.title} EVs`, card.cells_csv, "CSV with EVs"),
  ];
  const [first, ...others] = blocks.map((block) => el("div", { class: "scroll" }, block));
  const isWide = card.blocks.some((block) => block.columns.length > 10);
  show(byId("chart-answer"), el("div", { class: "panel" },
    heading(card.chart.title, print, downloads),
    el("div", { class: isWide ? "blocks wide" : "blocks" }, first, legendList(card.legend), others),
    notes([...card.instructions, card.insurance])));
  const edge = ({ strategy, ev }) => [strategy === "basic" ? "This chart" : "The best play", percent(-ev, 3)];
  show(byId("edge-answer"), panel(card.edges, tiles(card.edges.records.map(edge))));
  show(byId("cell-answer"), el("div", { class: "panel" }, notes(["Choose a cell to see its EVs."])));
  choices.get(state.get("cell"))?.();
}

function chooseCell(card, cell, node) {
  state.remember({ cell: nameOf(cell) });
  byId("chart-answer").querySelector("[aria-current]")?.removeAttribute("aria-current");
  node.closest("table").querySelector("[tabindex='0']").tabIndex = -1;
  node.tabIndex = 0;
  node.setAttribute("aria-current", "true");
  const record = card.chart.records.find((each) => nameOf(each) === nameOf(cell));
  const evs = Object.entries(record)
    .filter(([name, ev]) => name.startsWith("ev_") && ev !== null)
    .map(([name, ev]) => ({ action: name.slice(3), ev, best: name.slice(3) === record.action }));
  const columns = { Action: ({ action }) => capital(action), EV: ({ ev }) => signed(ev, 4) };
  const close = el("button", { class: "small close", onclick: closeCell }, "Close");
  show(byId("cell-answer"), el("div", { class: "panel chosen" },
    heading(capital(nameOf(cell)), close),
    el("p", {}, `${capital(cell.advice)}.`),
    evs.length ? table(evs, columns) : null,
    notes([evs.length ? "Averaged over the hands of this cell that may take each action." : "No hand of this game comes here."])));
}

function closeCell() {
  state.remember({ cell: "" });
  show(byId("cell-answer"));
}

function moveFocus(event) {
  if (!(event.key in STEPS)) return;
  const [down, across] = STEPS[event.key];
  const cell = event.currentTarget.parentNode;
  const row = cell.closest("table").rows[cell.parentNode.rowIndex + down];
  row?.cells[cell.cellIndex + across]?.querySelector("button")?.focus();
  event.preventDefault();
}
