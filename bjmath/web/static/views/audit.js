// In the Chart view, the audit of a chart's file that is dropped or chosen.

import { Channel } from "../channel.js";
import { byId, el, show } from "../dom.js";
import { capital, percent } from "../format.js";
import { notes, panel, table } from "../panels.js";
import * as state from "../state.js";

export const channel = new Channel(byId("audit-answer"));

export function start() {
  const chosen = async () => {
    if (await update()) byId("audit-answer").scrollIntoView({ block: "nearest" });
  };
  byId("file").addEventListener("change", chosen);
  // The whole view takes a drop, since the browser would leave the page for a near miss.
  byId("chart").addEventListener("dragover", (event) => event.preventDefault());
  byId("chart").addEventListener("drop", (event) => {
    event.preventDefault();
    byId("file").files = event.dataTransfer.files;
    chosen();
  });
}

export function update() {
  const [file] = byId("file").files;
  if (!file) return channel.clear();
  return channel.ask("audit", { ...state.given("rules"), name: file.name }, draw, { body: file });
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
