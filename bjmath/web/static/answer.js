// An answer carries its question, and is shown as current only while the state still asks that.

import { el, keepingFocus } from "./dom.js";
import { blame } from "./errors.js";
import * as state from "./state.js";

const [PAUSE_MS, RETRY_MS] = [120, 1500];
const NO_SERVER = { error: "The server does not answer. Is bjmath serve still running?", mayPass: true };
const PAGE_ID = crypto.randomUUID();

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** One reply of the server's, or why there is none. `isPending` says that long work goes on. */
export async function fetchReply(view, parameters, options = {}) {
  // With this header, the server drops any long work for this page's last question of the kind.
  const request = { ...options, method: options.body ? "POST" : "GET", headers: { Asker: `${PAGE_ID} ${view}` } };
  try {
    const response = await fetch(`/view/${view}?${new URLSearchParams(parameters)}`, request);
    if (response.status >= 500) return { error: "The server failed: its terminal says why.", mayPass: true };
    return { ...(await response.json()), isPending: response.status === 202, mayPass: response.status === 429 };
  } catch {
    return NO_SERVER;
  }
}

export class Answer {
  #view;
  #draw;
  #outputs;
  #question = null;
  #reply = null;
  #drawn = null;
  #controller = null;
  #wasAsked = false;
  #progress = el("label", { class: "progress" }, "Working it out", el("progress", { max: 1 }));

  /** `draw` fills the `outputs` with a reply from /view/`view`. */
  constructor(view, draw, ...outputs) {
    [this.#view, this.#draw, this.#outputs] = [view, draw, outputs];
  }

  /**
   * The answer to this question, or null while there is none. Each drawing of the page asks again.
   * `fields` names the element to blame for a parameter, where that is not the field of its name.
   */
  ask(parameters, { body, fields = {} } = {}) {
    const question = JSON.stringify(parameters);
    if (question !== this.#question?.text || body !== this.#question.body) {
      this.#fetch(parameters, body);
      this.#question = { text: question, body };
    }
    this.#wasAsked = true;
    const reply = this.#reply;
    if (reply?.error) blame(fields[reply.field] ?? reply.field, reply.error);
    else if (reply && reply !== this.#drawn) keepingFocus(this.#outputs, () => this.#draw((this.#drawn = reply)));
    this.#mark(!reply ? "busy" : reply.error ? "stale" : "fresh");
    return this.status === "fresh" ? reply : null;
  }

  /** End a drawing of the page. An answer that it did not ask for gets this `status`. */
  settle(status) {
    if (!this.#wasAsked) {
      this.#stop();
      this.#question = null;
      this.#mark(status);
    }
    this.#wasAsked = false;
  }

  /** Take the last answer off the page. */
  erase() {
    for (const output of this.#outputs) output.replaceChildren();
    this.#drawn = null;
  }

  #stop() {
    this.#controller?.abort();
    this.#controller = this.#reply = null;
    this.#progress.remove();
  }

  async #fetch(parameters, body) {
    const isCrowded = this.#controller !== null && this.#reply === null;
    this.#stop();
    const { signal } = (this.#controller = new AbortController());
    // The server finishes what it has begun, so do not send it a question for every keystroke.
    if (isCrowded) await pause(PAUSE_MS);
    while (!signal.aborted) {
      const reply = await fetchReply(this.#view, parameters, { signal, body });
      if (signal.aborted) return;
      if (reply.isPending) {
        // With no value the bar keeps moving, where an empty one would look stuck.
        if (reply.progress) this.#progress.lastChild.value = reply.progress;
        else this.#progress.lastChild.removeAttribute("value");
        this.#outputs[0].prepend(this.#progress);
      } else this.#progress.remove();
      this.#reply = reply.isPending ? null : reply;
      state.set();
      if (!reply.isPending && !reply.mayPass) return;
      await pause(reply.isPending ? PAUSE_MS : RETRY_MS);
    }
  }

  #mark(status) {
    this.status = status;
    for (const output of this.#outputs) {
      output.dataset.status = status;
      output.setAttribute("aria-busy", status === "busy");
      for (const button of output.querySelectorAll("[data-export]")) button.disabled = status !== "fresh";
    }
  }
}
