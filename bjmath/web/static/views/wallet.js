// The chart as it prints: panels the size of a bank card, to cut out and fold.

import { byId, el, show } from "../dom.js";
import { blockTable, codeLines, legendItem } from "./blocks.js";

export function drawWallet(card, ruleWords) {
  const code = (cell) => el("span", { class: `code code-${cell.lines[0][0]}` }, codeLines(cell));
  const parts = [
    el("h2", {}, `${card.name}: basic strategy`),
    el("p", {}, `${ruleWords.join(". ")}.`),
    el("p", { class: "insurance" }, card.insurance),
    ...Object.entries(card.legend).map(legendItem),
    ...card.instructions.map((text) => el("p", {}, text)),
    ...card.blocks.map((block) => blockTable(block, code)),
  ];
  let panel = show(byId("wallet"), el("section")).firstChild;
  for (const part of parts) {
    panel.append(part);
    if (panel.scrollHeight > panel.clientHeight && panel.children.length > 1) {
      panel = byId("wallet").appendChild(el("section", {}, part));
    }
  }
}
