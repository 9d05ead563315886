// The page's state, which lives in the address after "#". A field with a name shows that entry.

const defaults = new Map();
const namedFields = () => document.querySelectorAll("main [name]");
let entries = new URLSearchParams();
let changed = () => {};

export const get = (name) => entries.get(name) ?? defaults.get(name) ?? "";

/** Those of these entries that are not blank, as parameters for a request. */
export function given(...names) {
  return Object.fromEntries(names.map((name) => [name, get(name).trim()]).filter(([, text]) => text));
}

export function addressWith(changes) {
  const next = new URLSearchParams(entries);
  for (const [name, value] of Object.entries(changes)) {
    if (value === (defaults.get(name) ?? "")) next.delete(name);
    else next.set(name, value);
  }
  return `#${next}`;
}

/** Change some entries, without asking for new answers. */
export function remember(changes) {
  const address = addressWith(changes);
  adopt(address);
  // Browsers limit how often this may be called, which must not hold up the page itself.
  queueMicrotask(() => history.replaceState(null, "", address));
}

export function set(changes) {
  remember(changes);
  changed();
}

function valueOf(field) {
  return field.type === "checkbox" ? (field.checked ? "true" : "") : field.value;
}

function adopt(address) {
  entries = new URLSearchParams(address.slice(1));
  for (const field of namedFields()) {
    const value = get(field.name);
    if (field.type === "radio") field.checked = field.value === value;
    else if (field.type === "checkbox") field.checked = value === "true";
    else if (field.value !== value) field.value = value;
  }
  for (const link of document.querySelectorAll("[data-view]")) {
    link.href = addressWith({ view: link.dataset.view });
  }
}

/** Take the defaults from the fields' markup, and call `onChange` now and at each change. */
export function start(onChange) {
  changed = onChange;
  for (const field of namedFields()) {
    if (field.type === "radio" && !field.defaultChecked) continue;
    const option = field.querySelector("[selected]");
    defaults.set(field.name, (option ?? field).getAttribute("value") ?? "");
  }
  document.addEventListener("input", ({ target }) => {
    if (target.name) ("quiet" in target.dataset ? remember : set)({ [target.name]: valueOf(target) });
  });
  const follow = () => {
    adopt(location.hash);
    changed();
  };
  addEventListener("hashchange", follow);
  follow();
}
