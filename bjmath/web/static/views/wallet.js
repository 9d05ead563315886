// The chart as it prints: panels the size of a bank card, to cut out and fold.

import { byId, el, show } from "../dom.js";
import { rulesInWords } from "../panels.js";
import { blockTable, codeLines, legendItem } from "./blocks.js";

const ROWS_IN_A_PANEL = 20;

/** A block in parts that each fit a panel. */
function partsOf(block) {
  const rest = block.rows.slice(ROWS_IN_A_PANEL);
  const first = { ...block, rows: block.rows.slice(0, ROWS_IN_A_PANEL) };
  return rest.length ? [first, ...partsOf({ ...block, rows: rest })] : [first];
}

export function drawWallet(card, ruleWords) {
  const code = (cell) => el("span", { class: `code code-${cell.lines[0][0]}` }, codeLines(cell));
  const parts = [
    el("h2", {}, `${card.name}: basic strategy`),
    el("p", {}, rulesInWords(ruleWords)),
    el("p", { class: "insurance" }, card.insurance),
    ...Object.entries(card.legend).map(legendItem),
    ...card.instructions.map((text) => el("p", {}, text)),
    ...card.blocks.flatMap(partsOf).map((block) => blockTable(block, code)),
  ];
  let panel = show(byId("wallet"), el("section")).firstChild;
  for (const part of parts) {
    panel.append(part);
    if (panel.scrollHeight > panel.clientHeight && panel.children.length > 1) {
      panel = byId("wallet").appendChild(el("section", {}, part));
    }
  }
}
