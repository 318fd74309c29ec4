// What can be done with a field of the state: going to where it changes, and plotting it.

import { all, one, say } from "./dom.js";
import { Plots } from "./plots.js";
import { showState } from "./state.js";
import { clock } from "./transport.js";

/** @import { Playhead } from "./playhead.js" */
/** @import { State } from "./state.js" */
/** @import { Tracer } from "./tracer.js" */
/** @import { FieldPath } from "./types.js" */

/** Writes a path as an expression would. @param {FieldPath} path */
const nameOf = (path) =>
  `state${path.map((name) => (/^[a-z_]\w*$/i.test(`${name}`) ? `.${name}` : `[${JSON.stringify(name)}]`)).join("")}`;

export class Fields {
  #playhead;
  #tracer;
  #plots;
  #tools = one("#field-tools");
  #status = one("[role=status]", this.#tools);
  /** @type {FieldPath} */
  #chosen = [];
  /** The frame last shown, its state, and that of the step before. @type {{frame: string, state?: State, before?: State}} */
  #shown = { frame: "" };

  /** @param {Playhead} playhead @param {Tracer} tracer */
  constructor(playhead, tracer) {
    this.#playhead = playhead;
    this.#tracer = tracer;
    this.#plots = new Plots(playhead, () => this.#showChoice());
    const list = one("#state dl");
    // During play the list is written anew between a press and its release.
    list.addEventListener("pointerdown", (event) => event.pointerType === "mouse" && this.#choose(event));
    list.addEventListener("click", (event) => this.#choose(event));
    one("#last-change").addEventListener("click", () => this.#work(() => this.#goToChange(true)));
    one("#next-change").addEventListener("click", () => this.#work(() => this.#goToChange(false)));
    one("#plot").addEventListener("click", () => this.#work(() => this.#plot()));
  }

  /** @param {string} frame Names the frame. @param {State} state @param {State | null} [other] @param {string} [title] */
  show(frame, state, other, title) {
    if (frame !== this.#shown.frame) this.#shown = { frame, state, before: this.#shown.state };
    showState(state, { other, title, before: this.#shown.before, buttons: true });
    this.#showChoice();
  }

  /** @param {Event} event */
  #choose({ target }) {
    const clicked = /** @type {Element} */ (target);
    const button = clicked.closest("[data-path]") ?? clicked.closest("dl > div")?.querySelector("[data-path]");
    if (!button) return;
    this.#chosen = JSON.parse(button.getAttribute("data-path") ?? "");
    say(this.#status, "");
    this.#showChoice();
  }

  #showChoice() {
    if (this.#chosen.length === 0) return;
    const [path, name] = [JSON.stringify(this.#chosen), nameOf(this.#chosen)];
    for (const button of all("#state [data-path]")) button.ariaPressed = button.dataset.path === path ? "true" : null;
    one("#field-name").className = "mono";
    say(one("#field-name"), name);
    one(".actions", this.#tools).hidden = false;
    one("#plot").ariaPressed = String(this.#plots.has(name));
  }

  /** @param {() => Promise<string>} job Gives what to say afterwards. */
  async #work(job) {
    if (this.#tools.ariaBusy) return;
    this.#tools.ariaBusy = "true";
    say(this.#status, "Searching…");
    say(this.#status, await job().catch((error) => `The search failed: ${error.message}.`));
    this.#tools.ariaBusy = null;
  }

  /** @param {boolean} back */
  async #goToChange(back) {
    this.#playhead.pause();
    const found = await this.#tracer.call("findChange", this.#chosen, this.#playhead.tick, back);
    if (!found) return `It does not change ${back ? "before" : "after"} this frame.`;
    await this.#playhead.shown;
    this.#shown = { frame: "", state: found.before };
    await this.#playhead.seek(found.tick);
    return `It changes at ${clock(found.tick)}, in tick ${found.tick}.`;
  }

  async #plot() {
    const name = nameOf(this.#chosen);
    if (this.#plots.has(name)) this.#plots.remove(name);
    else this.#plots.add(name, await this.#tracer.call("sample", this.#chosen, Plots.SAMPLES));
    return "";
  }
}
