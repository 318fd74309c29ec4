// Has the bots play the draft or tune it, and shows what the server makes of their games.

import { markField } from "../request.js";
import { seed } from "./checker.js";
import { draft } from "./draft.js";
import { byId, find, messageOf } from "./page.js";
import { post } from "./server.js";

/** One form that sets the bots to work, with its results. */
export class BotJob {
  /** The text that the results are of. @type {string | undefined} */
  #tested;
  /** The address and the text of the request under way. */
  #asked = "";
  /** @type {AbortController | undefined} */
  #running;
  #address;
  #form;
  #results;
  #progress;

  /** @param {string} address @param {Record<"form" | "results" | "progress", string>} ids */
  constructor(address, { form, results, progress }) {
    this.#address = address;
    this.#form = find(`#${form}`, HTMLFormElement);
    this.#results = byId(results);
    this.#progress = byId(progress);
    draft.addEventListener("change", () => this.#noteEdit());
  }

  /** @param {string} doing What to say meanwhile. */
  async run(doing) {
    const { text } = draft;
    const query = { seed: seed.value, ...Object.fromEntries(new FormData(this.#form)) };
    const asked = JSON.stringify([query, text]);
    if (asked === this.#asked) return;
    this.#running?.abort();
    [this.#running, this.#asked] = [new AbortController(), asked];
    const { signal } = this.#running;
    this.#progress.textContent = doing;
    this.#results.ariaBusy = "true";
    markField(this.#form);
    let failure;
    try {
      this.#results.innerHTML = await (await post(this.#address, query, text, signal)).text();
      this.#tested = text;
      this.#results.scrollIntoView({ block: "nearest" });
    } catch (error) {
      failure = error;
    }
    if (signal.aborted) return;
    [this.#results.ariaBusy, this.#asked] = ["false", ""];
    this.#noteEdit();
    markField(this.#form, failure);
    if (failure) this.#progress.textContent = messageOf(failure);
  }

  /** Makes a change that the results have called for, and which therefore does not outdate them. @param {() => void} change */
  follow(change) {
    const wasCurrent = this.#tested === draft.text;
    change();
    if (wasCurrent) this.#tested = draft.text;
    this.#noteEdit();
  }

  #noteEdit() {
    if (this.#results.ariaBusy === "true") return;
    const stale = this.#tested !== undefined && this.#tested !== draft.text;
    this.#progress.textContent = stale ? "The level has changed since these results." : "";
  }
}
