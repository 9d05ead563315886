// Shows each error by the field at fault, in the page's own words.

import { el } from "./dom.js";
import { capital } from "./format.js";

// The server's messages also serve the command line and Python.
const OWN_WORDS = [
  [/, (or )?a \.csv or \.md file/, ""],
  [/: use the command line/, ""],
  [/^the cut card, which (.* round),.*/, "the cut card $1"],
  [/: for --exact.*, name the cards/, ": name the cards of a split or a redoubled hand"],
  [/add split=True \(--split\)/, "give the splits made"],
  [/use --penetration or --cut-card/, "give it under Counting"],
  [/the table's minimum and maximum to find the best bets, or a ramp/, "the least and the greatest bet"],
  [/table minimum|(?<=below the )minimum/g, "least bet"],
  [/table maximum/g, "greatest bet"],
  [/the ramp never bets/, "these bets are all 0"],
  [/no ramp within these limits wins/, "no bets within these limits win"],
  [/(the|a) ramp's/g, "your bets'"],
  [/the ramp/g, "the list of bets"],
  [/use `IndexChart.read`.*/, "audit it on the command line"],
  [/names a file, and none is read here/, "cannot be read here"],
];
let wanted = new Map();
let shown = new Map();
let errorsMade = 0;

/** With a full stop, and a capital unless it starts with a file's name. */
const sentenceOf = (text) => (/^\S+\./.test(text) ? text : capital(text)).replace(/(?<![.?])$/, ".");

/** In this drawing of the page, lay a fault to a field: an element, or the name of one in view. */
export function blame(field, cause) {
  const text = OWN_WORDS.reduce((words, [theirs, ours]) => words.replace(theirs, ours), cause);
  wanted.set(field instanceof Element ? field : fieldNamed(field), sentenceOf(text));
}

/** End a drawing of the page. Give the first error, with its field's name, if there is one. */
export function settle() {
  for (const [field, { text, node }] of shown) {
    if (wanted.get(field) === text && node?.isConnected) continue;
    node?.remove();
    for (const name of ["aria-invalid", "aria-describedby"]) field?.removeAttribute(name);
    shown.delete(field);
  }
  for (const [field, text] of wanted) {
    if (!shown.has(field)) shown.set(field, { text, node: field && placed(field, text) });
  }
  const [[field, text] = []] = wanted;
  wanted = new Map();
  return field ? `${field.ariaLabel ?? field.labels[0].textContent}: ${text}` : text;
}

function placed(field, text) {
  const error = el("p", { class: "error", id: `error-${++errorsMade}` }, text);
  field.setAttribute("aria-invalid", "true");
  field.setAttribute("aria-describedby", error.id);
  if (field === document.activeElement) queueMicrotask(() => error.scrollIntoView({ block: "nearest" }));
  const row = field.closest("tr");
  if (!row) return (field.closest(".row") ?? field).insertAdjacentElement("afterend", error);
  return row.insertAdjacentElement("afterend", el("tr", {}, el("td", { colspan: row.cells.length }, error)));
}

function fieldNamed(name) {
  const fields = document.querySelectorAll(":is(#rules, .view:not([hidden])) :is(input, select)");
  return [...fields].find((field) => name && [field.dataset.field, field.name].includes(name)) ?? null;
}
