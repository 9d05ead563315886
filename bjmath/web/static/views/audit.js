// In the Chart view, the audit of a chart's file that is chosen, or dropped anywhere on the page.

import { Answer } from "../answer.js";
import { byId, el, show } from "../dom.js";
import { capital, percent } from "../format.js";
import { notes, panel, table } from "../panels.js";
import * as state from "../state.js";

export const auditing = new Answer("audit", drawAudit, byId("audit-answer"));
// Any more would be refused as well, so a huge file is never read whole.
const BYTES_READ = 2_000_000;
let chosen = null;

export function start() {
  byId("file").addEventListener("change", ({ target }) => choose(target.files[0]));
  // A file that was mended can then be chosen again.
  byId("file").addEventListener("click", ({ target }) => (target.value = ""));
  const hasFile = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => hasFile(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFile(event)) return;
    event.preventDefault();
    byId("file").files = event.dataTransfer.files;
    choose(event.dataTransfer.files[0]);
  });
}

async function choose(file) {
  if (!file) return;
  const body = await file.slice(0, BYTES_READ).arrayBuffer().catch(() => new ArrayBuffer(0));
  chosen = { name: file.name, body, isNew: true };
  auditing.erase();
  state.visit("chart");
}

export function draw() {
  if (!chosen) return;
  const audit = auditing.ask({ ...state.given("rules"), name: chosen.name }, { body: chosen.body });
  if (auditing.status === "busy" || !chosen.isNew) return;
  chosen.isNew = false;
  queueMicrotask(() => (audit ? byId("audit-answer") : byId("file").parentNode).scrollIntoView({ block: "nearest" }));
}

function forget() {
  chosen = null;
  byId("file").value = "";
  auditing.erase();
  state.set();
}

function drawAudit(audit) {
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
  byId("audit-answer").querySelector(".heading").append(el("button", { class: "small", onclick: forget }, "Close"));
}
