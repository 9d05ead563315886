// The followed shoe: the log that analysis/tracking.py reads, and the log before the last reshuffle.
// It is the user's data, so it is kept in the browser's storage, which every tab shares.

import * as state from "./state.js";
import { load, save } from "./storage.js";

const KEY = "bjmath shoe";
let kept = load("localStorage", KEY) ?? { log: [], earlier: [] };

export function start() {
  const reload = () => {
    kept = load("localStorage", KEY) ?? kept;
    state.set();
  };
  addEventListener("storage", reload);
  addEventListener("pageshow", ({ persisted }) => persisted && reload());
}

export const read = () => kept;

export function write(changes) {
  kept = { ...kept, ...changes };
  save("localStorage", KEY, kept);
}
