// In the Chart view, the audit of a chart's file that is dropped or chosen.

import { Channel } from "../channel.js";
import { byId, el, show } from "../dom.js";
import { capital, percent } from "../format.js";
import { notes, panel, table } from "../panels.js";
import * as state from "../state.js";

export const channel = new Channel(byId("audit-answer"));
// Any more would be refused as well, so a huge file is never read whole.
const BYTES_READ = 2_000_000;
let chosen = null;

export function start() {
  byId("file").addEventListener("change", choose);
  // A file that was mended can then be chosen again.
  byId("file").addEventListener("click", ({ target }) => (target.value = ""));
  // The whole view takes a drop, since the browser would leave the page for a near miss.
  byId("chart").addEventListener("dragover", (event) => event.preventDefault());
  byId("chart").addEventListener("drop", (event) => {
    event.preventDefault();
    byId("file").files = event.dataTransfer.files;
    choose();
  });
}

async function choose() {
  const [file] = byId("file").files;
  const unreadable = () => new ArrayBuffer(0);
  chosen = file && { name: file.name, body: await file.slice(0, BYTES_READ).arrayBuffer().catch(unreadable) };
  if (await update()) byId("audit-answer").scrollIntoView({ block: "nearest" });
}

export function update() {
  if (!chosen) return channel.clear();
  return channel.ask("audit", { ...state.given("rules"), name: chosen.name }, draw, { body: chosen.body });
}

function draw(audit) {
  const mistakes = audit.records.filter((record) => record.played);
  const columns = {
    Hand: ({ hand }) => capital(hand),
    Against: ({ up }) => up,
    Yours: ({ played }) => played,
    Right: ({ right }) => right,
    "Cost a round": ({ cost }) => percent(cost, 5),
  };
  show(byId("audit-answer"), panel(audit,
    audit.remarks.map((line) => el("p", {}, line)),
    mistakes.length ? table(mistakes, columns) : null,
    notes(audit.notes)));
}
