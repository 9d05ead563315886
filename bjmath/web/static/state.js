// The page's state, from which every view is drawn. It is kept in the address after "#", and a
// field with a name shows that entry. A followed shoe is kept apart, in shoe-log.js.

import { load, save } from "./storage.js";

const [OWN_ENTRY, KEY] = ["bjmath", "bjmath state"];
const defaults = new Map([["view", "hand"]]);
const namedFields = () => document.querySelectorAll("main [name]");
let entries = new URLSearchParams();
let onChange = () => {};

export const get = (name) => entries.get(name) ?? defaults.get(name) ?? "";

/** Those of these entries that are not blank, as parameters for a question. */
export function given(...names) {
  return Object.fromEntries(names.map((name) => [name, get(name).trim()]).filter(([, text]) => text));
}

/** The entries whose names begin with `prefix`, as [the rest of the name, value]. */
export function under(prefix) {
  return [...entries].filter(([name]) => name.startsWith(prefix)).map(([name, value]) => [name.slice(prefix.length), value]);
}

function entriesWith(changes) {
  const next = new URLSearchParams(entries);
  for (const [name, value] of Object.entries(changes)) {
    if (value === (defaults.get(name) ?? "")) next.delete(name);
    else next.set(name, value);
  }
  return next;
}

/** Change some entries, and draw the page again. With none, something else has changed. */
export function set(changes = {}) {
  entries = entriesWith(changes);
  save("sessionStorage", KEY, `${entries}`);
  for (const field of namedFields()) {
    const value = get(field.name);
    if (field.type === "radio") field.checked = field.value === value;
    else if (field.type === "checkbox") field.checked = value === "true";
    else if (field.value !== value) field.value = value;
  }
  for (const link of document.querySelectorAll("[data-view]")) {
    link.href = `#${entriesWith({ view: link.dataset.view })}`;
  }
  // Browsers limit how often this may be called, which must not hold up the page itself.
  queueMicrotask(writeAddress);
  onChange();
}

function writeAddress() {
  if (location.hash.slice(1) !== `${entries}` || history.state !== OWN_ENTRY) {
    history.replaceState(OWN_ENTRY, "", `#${entries}`);
  }
}

/** Open a view as a new step in the browser's history. */
export function visit(view) {
  if (view !== get("view")) history.pushState(OWN_ENTRY, "", `#${entriesWith({ view })}`);
  set({ view });
}

/** Back and Forward change only the view. An address that was typed or followed is taken whole. */
function followAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const latest = history.state === OWN_ENTRY ? load("sessionStorage", KEY) : null;
  entries = new URLSearchParams(latest ?? address);
  set({ view: address.get("view") ?? defaults.get("view") });
}

/** Take the defaults from the fields' markup, and call `draw` now and at each change. */
export function start(draw) {
  onChange = draw;
  for (const field of namedFields()) {
    if (field.type === "radio" && !field.defaultChecked) continue;
    const option = field.querySelector("[selected]");
    if (field.type !== "checkbox") defaults.set(field.name, (option ?? field).getAttribute("value") ?? "");
  }
  document.addEventListener("input", ({ target }) => {
    if (!target.name) return;
    const value = target.type === "checkbox" ? (target.checked ? "true" : "") : target.value;
    set({ [target.name]: value, ...(target.dataset.clears && { [target.dataset.clears]: "" }) });
  });
  for (const link of document.querySelectorAll("[data-view]")) {
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      visit(link.dataset.view);
    });
  }
  addEventListener("popstate", followAddress);
  followAddress();
}
