// One build's picture of the recording: its worker, its canvas and the line of figures above it.

import { one, say } from "./dom.js";
import { Runner } from "./runner.js";
import { TICKS_PER_SECOND } from "./types.js";

/** @import { Renderer } from "../../../web/static/draw/renderer.js" */
/** @import { Gauge, Mark, Stage } from "../../../web/static/engine/types.js" */
/** @import { Data, Frame, Wanted } from "./types.js" */

export class Pane {
  /** The last tick that has a frame, or -1 if the build would not run. */
  last = -1;
  /** As last fetched. @type {Frame | null} */
  frame = null;
  /** As last drawn. @type {Mark[]} */
  marks = [];
  /** @type {Renderer | null} */
  renderer = null;
  #element;
  #runner = new Runner();
  #panic = "";
  /** @type {Stage | null} */
  #stage = null;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
    /** @type {HTMLCanvasElement} */
    this.canvas = one("canvas", element);
    this.title = element.dataset.title ?? "";
  }

  /** Runs the build through the recording. If it fails, the server's picture stays. @param {Data} data @param {Data["panes"][0]} own */
  async open({ scripts, recording }, { module, end }) {
    try {
      /** @type {[typeof import("../../../web/static/engine/machine.js"), typeof import("../../../web/static/draw/renderer.js")]} */
      const [{ fetchModule }, { createRenderer }] = await Promise.all([
        import(scripts.machine),
        import(scripts.renderer),
      ]);
      const { info, last, panic } = await this.#runner.call(
        "open",
        scripts.machine,
        await fetchModule(module),
        recording,
        end,
      );
      if (!info) throw new Error(`it does not describe the game ${recording.game}`);
      this.renderer = await createRenderer(this.canvas, info, { effects: false });
      [this.last, this.#panic] = [last, panic];
    } catch (error) {
      this.#tell(`This build cannot be run here: ${/** @type {Error} */ (error).message}.`);
    }
  }

  /** @param {number} tick @param {number} chosen @param {Wanted} wanted */
  async fetch(tick, chosen, wanted) {
    if (!this.renderer) return;
    try {
      this.frame = await this.#runner.call("frame", tick, chosen, { ...wanted, stage: wanted.stage || !this.#stage });
      const { scene, violations } = this.frame;
      this.#stage = scene?.stage ?? this.#stage;
      this.#element.classList.remove("stale");
      if (this.#panic && tick >= this.last) this.#tell(`In the next tick the engine panics: ${this.#panic}`);
      else if (violations.length > 0)
        this.#tell(`The invariant ${violations[0].invariant} fails: ${violations[0].message}.`);
      else this.#tell("");
    } catch (error) {
      this.frame = null;
      this.#element.classList.add("stale");
      this.#tell(`This build gives no frame: ${/** @type {Error} */ (error).message}.`);
    }
  }

  /** @param {Mark[]} marks @param {boolean} coordinates @param {number} seconds Since the last draw, or 0 after a jump. */
  draw(marks, coordinates, seconds) {
    if (!this.frame || !this.renderer) return;
    const { scene, status, events, settled } = this.frame;
    const figures = [`Score ${status.score.toLocaleString("en-GB")}`, `turns ${settled}`, `danger ${status.danger}`];
    say(
      one(".figures", this.#element),
      [...figures, ...(scene?.gauges ?? []).map(gauge), status.outcome].filter(Boolean).join(" · "),
    );
    if (!scene) return;
    this.#element.classList.add("live");
    this.marks = marks;
    if (seconds === 0) this.renderer.reset();
    const stage = this.#stage;
    this.renderer.draw({
      scene,
      stage,
      status,
      events: seconds ? events : [],
      seconds,
      marks,
      courses: false,
      coordinates,
    });
  }

  /** Gives the canvas a size in CSS pixels, or with null lets it fill the pane. @param {Data["screen"]} screen */
  resize(screen) {
    this.canvas.style.width = screen ? `${screen.width}px` : "";
    this.canvas.style.height = screen ? `${screen.height}px` : "";
    const box = one(".screen", this.#element);
    box.classList.toggle("sized", Boolean(screen));
    // It may now scroll, which must be possible by keyboard too.
    if (screen) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }

  /** @param {string} text */
  #tell(text) {
    say(one(".trouble", this.#element), text);
  }
}

/** @param {Gauge} gauge */
const gauge = ({ name, value }) =>
  name === "tide" ? `tide in ${(value / TICKS_PER_SECOND).toFixed(1)} s` : `${name} ${value}`;
