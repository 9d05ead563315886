// Asks the server, and shows its answer, its progress, or the cause of a refusal.

import { el } from "./dom.js";

const PAUSE_MS = 120;
let errorsMade = 0;

const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE_MS));

/** A line of questions in which each replaces the one before, so a late answer is never drawn. */
export class Channel {
  #controller = null;
  #error = null;
  #field = null;
  #progress = el("label", { class: "progress" }, "Working it out", el("progress", { max: 1 }));

  /** `outputs` are the nodes that its answers fill. They are dimmed while they are out of date. */
  constructor(...outputs) {
    this.outputs = outputs;
  }

  /**
   * Give the answer to `draw`, and resolve to whether there was one. `fields` names the element to
   * blame for a parameter, where that is not the field of its name.
   */
  async ask(view, parameters, draw, { body, fields = {} } = {}) {
    const isCrowded = this.#controller !== null;
    this.#controller?.abort();
    const { signal } = (this.#controller = new AbortController());
    this.#mark("busy");
    // The server finishes what it has begun, so do not send it a question for every keystroke.
    if (isCrowded) await pause();
    const address = `/view/${view}?${new URLSearchParams(parameters)}`;
    const answer = await this.#fetch(address, { signal, body, method: body ? "POST" : "GET" });
    if (signal.aborted) return false;
    this.stop();
    if (answer.error) {
      this.#mark("stale");
      this.#blame(fields[answer.field] ?? fieldNamed(answer.field), answer.error);
      return false;
    }
    this.#mark("fresh");
    draw(answer);
    return true;
  }

  /** Drop any question that is open, and any error that is shown. */
  stop() {
    this.#controller?.abort();
    this.#controller = null;
    this.#progress.remove();
    this.dropError();
    this.#mark("stale");
  }

  dropError() {
    this.#error?.remove();
    for (const name of ["aria-invalid", "aria-describedby"]) this.#field?.removeAttribute(name);
    this.#error = this.#field = null;
  }

  clear() {
    this.stop();
    this.#mark("fresh");
    for (const output of this.outputs) output.replaceChildren();
  }

  async #fetch(address, options) {
    try {
      for (;;) {
        const response = await fetch(address, options);
        if (response.status >= 500) return { error: "The server failed: its terminal says why." };
        const answer = await response.json();
        if (response.status !== 202) return answer;
        // With no value the bar keeps moving, where an empty one would look stuck.
        if (answer.progress) this.#progress.lastChild.value = answer.progress;
        else this.#progress.lastChild.removeAttribute("value");
        if (!options.signal.aborted) this.outputs[0].prepend(this.#progress);
        await pause();
      }
    } catch {
      return { error: "The server does not answer. Is bjmath serve still running?" };
    }
  }

  #mark(status) {
    for (const output of this.outputs) {
      output.dataset.status = status;
      output.setAttribute("aria-busy", status === "busy");
    }
  }

  #blame(field, cause) {
    this.#error = el("p", { class: "error", role: "alert", id: `error-${++errorsMade}` }, cause);
    this.#field = field;
    if (!field) return document.querySelector("header").after(this.#error);
    field.setAttribute("aria-invalid", "true");
    field.setAttribute("aria-describedby", this.#error.id);
    (field.closest(".field") ?? field.parentNode).append(this.#error);
  }
}

function fieldNamed(name) {
  const fields = document.querySelectorAll(":is(#rules, .view:not([hidden])) :is(input, select)");
  return [...fields].find((field) => (field.dataset.field ?? field.name) === name);
}
