// A card as it prints: panels the size of a bank card, to cut out and fold.

import { byId, el, show } from "../dom.js";

const ROWS_IN_A_PANEL = 20;
let shown;

/** A block in parts that each fit a panel. */
export function partsOf(block) {
  const rest = block.rows.slice(ROWS_IN_A_PANEL);
  const first = { ...block, rows: block.rows.slice(0, ROWS_IN_A_PANEL) };
  return rest.length ? [first, ...partsOf({ ...block, rows: rest })] : [first];
}

export function printButton() {
  const print = () => {
    document.body.classList.add("prints-card");
    addEventListener("afterprint", () => document.body.classList.remove("prints-card"), { once: true });
    window.print();
  };
  return el("button", { class: "small", "data-export": "", onclick: print }, "Print a wallet card");
}

/** Lay out these elements in panels, or with none leave nothing to print. */
export function showWallet(parts) {
  if (parts === shown) return;
  shown = parts;
  let panel = show(byId("wallet"), parts && el("section")).firstChild;
  for (const part of parts ?? []) {
    panel.append(part);
    if (panel.scrollHeight > panel.clientHeight && panel.children.length > 1) {
      panel = byId("wallet").appendChild(el("section", {}, part));
    }
  }
}
