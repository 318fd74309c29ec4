// The buttons, the scrubber, the keys and the address, all of which move the playhead or follow it.

import { all, isPlain, make, one, say } from "./dom.js";
import { turnAt } from "./turns.js";
import { TICKS_PER_SECOND } from "./types.js";

/** @import { Playhead } from "./playhead.js" */

/** Safari refuses more than a hundred changes of address in thirty seconds. */
const ADDRESS_MS = 350;

export class Transport {
  #playhead;
  /** @type {HTMLInputElement} */
  #scrubber = one("#scrubber");
  /** @type {HTMLSelectElement} */
  #speed = one("#speed");
  #timer = 0;
  #panicTick;
  #report;

  /**
   * @param {Playhead} playhead @param {number} panicTick The last frame before the panic, if there is one.
   * @param {number} [report] The one whose picture is on show, which the address must keep.
   */
  constructor(playhead, panicTick, report) {
    this.#report = report;
    this.#panicTick = panicTick;
    this.#playhead = playhead;
    // Until now these were links, which work whatever becomes of the worker.
    for (const link of all("a[data-step]")) {
      const button = make("button", "", ...link.childNodes);
      for (const { name, value } of link.attributes) if (name !== "href") button.setAttribute(name, value);
      button.addEventListener("click", () => this.#step(link.dataset.step ?? "", Number(link.dataset.by)));
      link.replaceWith(button);
    }
    one("#play").addEventListener("click", () => playhead.toggle());
    this.#scrubber.addEventListener("input", () => playhead.seek(this.#scrubber.valueAsNumber));
    this.#scrubber.addEventListener("pointerdown", () => playhead.pause());
    this.#scrubber.addEventListener("pointermove", (event) => this.#hover(event));
    this.#scrubber.addEventListener("pointerleave", () => say(one("#hover"), ""));
    this.#fitTimeline();
    for (const control of all("#play, #scrubber")) control.removeAttribute("disabled");
    this.#speed.addEventListener("change", () => this.#changeSpeed(0));
    this.#changeSpeed(0);
    document.addEventListener("keydown", (event) => this.#key(event));
    document.addEventListener("click", (event) => this.#follow(event));
  }

  /** @param {number} tick */
  show(tick) {
    const { playing } = this.#playhead;
    this.#scrubber.value = String(this.#playhead.tick);
    this.#scrubber.ariaValueText = `${clock(tick)}, tick ${tick}`;
    one("#clock").textContent = clock(tick);
    one("#tick").textContent = String(tick);
    one("#play").ariaLabel = playing ? "Pause" : "Play";
    one("#play").classList.toggle("playing", playing);
    this.#timer ||= setTimeout(() => {
      this.#timer = 0;
      history.replaceState(history.state, "", amend(location.href, { ...this.#frame, report: this.#report }));
    }, ADDRESS_MS);
    this.#showFrameInLinks();
  }

  /** The frame in view, as an address names it. @returns {Record<string, number | undefined>} */
  get #frame() {
    return { tick: this.#playhead.tick, turn: this.#playhead.chosen || undefined };
  }

  #showFrameInLinks() {
    const { tick, inputs } = this.#playhead;
    for (const link of /** @type {HTMLAnchorElement[]} */ (all("#to-lab")))
      link.href = amend(link.href, { tick, inputs: inputs < Infinity ? inputs : undefined });
    for (const field of /** @type {HTMLInputElement[]} */ (all("input.keeps-frame")))
      field.value = String(this.#frame[field.name] ?? "");
    for (const field of /** @type {HTMLInputElement[]} */ (all(".share-link")))
      field.defaultValue = amend(field.defaultValue, this.#frame);
  }

  /** The server's marks stop short of a panic, whose tick only the worker finds. */
  #fitTimeline() {
    const { last } = this.#playhead;
    /** @type {SVGSVGElement} */
    const marks = one(".timeline svg");
    marks.viewBox.baseVal.width *= Math.max(1, last) / Math.max(1, Number(this.#scrubber.max));
    this.#scrubber.max = String(last);
  }

  /** @param {PointerEvent} event */
  #hover({ clientX }) {
    const { left, width } = one(".timeline svg").getBoundingClientRect();
    const share = Math.min(1, Math.max(0, (clientX - left) / width));
    const tick = Math.round(share * this.#playhead.last);
    const turn = turnAt(this.#playhead.turns, tick, 0);
    say(one("#hover"), turn ? `${clock(tick)} · turn ${turn}` : clock(tick));
    one("#hover").style.setProperty("--share", String(share));
  }

  /** @param {string} unit @param {number} by */
  #step(unit, by) {
    if (unit === "turn") this.#playhead.stepTurn(by);
    else if (unit === "frame") this.#playhead.stepFrame(by);
    else this.#playhead.step(by);
  }

  /** @param {number} by */
  #changeSpeed(by) {
    const speed = this.#speed;
    speed.selectedIndex = Math.min(speed.length - 1, Math.max(0, speed.selectedIndex + by));
    this.#playhead.speed = Number(speed.value);
  }

  /** Takes a link to another moment of this page without loading it. @param {MouseEvent} event */
  #follow(event) {
    const link = event.target instanceof Element && event.target.closest("a.moment");
    if (!(link instanceof HTMLAnchorElement) || !isPlain(event)) return;
    event.preventDefault();
    const query = new URL(link.href).searchParams;
    this.#playhead.pause();
    if (link.matches(".to-panic")) this.#playhead.seek(this.#panicTick);
    else if (query.has("tick")) this.#playhead.seek(Number(query.get("tick")), Number(query.get("turn")));
    else this.#playhead.seekTurn(Number(query.get("turn")));
    one(".panes").scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const target = /** @type {Element} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.closest("select, textarea, input:not([type=range], [type=checkbox])")) return;
    if (document.querySelector(":popover-open")) return;
    if (event.key === " " && target.closest("button, summary, [type=checkbox]")) return;
    const playhead = this.#playhead;
    /** @type {Record<string, () => unknown>} */
    const keys = {
      " ": () => playhead.toggle(),
      k: () => playhead.toggle(),
      ",": () => this.#step("tick", -1),
      ".": () => this.#step("tick", 1),
      ArrowLeft: () => this.#step(event.shiftKey ? "turn" : "frame", -1),
      ArrowRight: () => this.#step(event.shiftKey ? "turn" : "frame", 1),
      "[": () => this.#step("turn", -1),
      "]": () => this.#step("turn", 1),
      Home: () => playhead.step(-Infinity),
      End: () => playhead.step(Infinity),
      "-": () => this.#changeSpeed(-1),
      "+": () => this.#changeSpeed(1),
      "=": () => this.#changeSpeed(1),
      f: () => all("#difference a, #fault a").at(-1)?.click(),
      b: () => all("[name=best]")[0]?.click(),
      c: () => all("[name=coordinates]")[0]?.click(),
      z: () => all("[name=zoom]")[0]?.click(),
      "?": () => one("#keys").showPopover(),
    };
    if (!keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  }
}

/** @param {number} tick */
export function clock(tick) {
  const time = new Date((tick * 1000) / TICKS_PER_SECOND).toISOString().slice(11, 22);
  return time.replace(/^(00:0?|0)/, "");
}

/** Gives a whole address with changes to its query. @param {string} address @param {Record<string, number | undefined>} changes */
function amend(address, changes) {
  const url = new URL(address, location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) url.searchParams.delete(name);
    else url.searchParams.set(name, String(value));
  }
  return url.href;
}
