// One build's picture of the recording: its worker, its canvas and the line of figures above it.

import { Art } from "./art.js";
import { one, say } from "./dom.js";
import { Runner } from "./runner.js";
import { TICKS_PER_SECOND } from "./types.js";

/** @import { Painting, Renderer } from "../../../web/static/draw/renderer.js" */
/** @import { Gauge, Info, Mark, Stage } from "../../../web/static/engine/types.js" */
/** @import { Moment } from "./playhead.js" */
/** @import { ArtSource, Data, Frame, Wanted } from "./types.js" */

export class Pane {
  /** The last tick that has a frame, or -1 if the build would not run. */
  last = -1;
  /** As last fetched. @type {Frame | null} */
  frame = null;
  /** As last drawn. @type {Mark[]} */
  marks = [];
  /** @type {Renderer | null} */
  renderer = null;
  /** The game's own art as last drawn, or null if the picture is plain. @type {Painting | null} */
  painting = null;
  /** What the build says of the game. @type {Info | null} */
  info = null;
  #element;
  #refresh;
  #runner = new Runner();
  #panic = "";
  /** @type {Stage | null} */
  #stage = null;
  #box;
  /** @type {Data["screen"]} */
  #screen = null;
  /** The mark that was last scrolled to. @type {Mark | undefined} */
  #focus;
  /** @type {ArtSource | null} */
  #artSource = null;
  /** Null while own art is switched off. @type {Art | null} */
  #art = null;
  /** Of the frame last fetched. @type {Painting | null} */
  #nextPainting = null;

  /** @param {HTMLElement} element @param {() => void} refresh Asks for the present moment to be shown again. */
  constructor(element, refresh) {
    this.#element = element;
    this.#refresh = refresh;
    /** @type {HTMLCanvasElement} */
    this.canvas = one("canvas", element);
    this.title = element.dataset.title ?? "";
    this.#box = one(".screen", element);
    new ResizeObserver(() => this.#shrinkToFit()).observe(this.#box);
    // The renderer stretches the last painting at once, and a sharp one follows.
    new ResizeObserver(() => this.#art?.ready && refresh()).observe(this.canvas);
  }

  /** Runs the build through the recording. If it fails, the server's picture stays. @param {Data} data @param {Data["panes"][0]} own */
  async open({ scripts, recording }, { module, end, art }) {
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
      [this.info, this.last, this.#panic, this.#artSource] = [info, last, panic, art];
    } catch (error) {
      this.#showMessage(`This build cannot be run here: ${/** @type {Error} */ (error).message}.`);
    }
  }

  /** Starts or stops the build's drawing module, if it has one. @param {boolean} on */
  setArt(on) {
    if (on && this.#artSource) {
      this.#art ??= new Art(this.#artSource, this.#refresh);
    } else {
      this.#art?.close();
      this.#art = null;
    }
  }

  /** @param {Moment} moment @param {Wanted} wanted */
  async fetch(moment, wanted) {
    if (!this.renderer) return;
    try {
      const posed = this.#art?.ready;
      const stage = wanted.stage || posed || !this.#stage;
      this.frame = await this.#runner.call("frame", moment, { ...wanted, stage, posed });
      const { scene, violations } = this.frame;
      this.#stage = scene?.stage ?? this.#stage;
      this.#nextPainting = await this.#paint(this.frame);
      this.#element.classList.remove("stale");
      if (this.#panic && moment.tick >= this.last)
        this.#showMessage(`In the next tick the engine panics: ${this.#panic}`);
      else if (violations.length > 0)
        this.#showMessage(`The invariant ${violations[0].invariant} fails: ${violations[0].message}.`);
      else this.#showMessage("");
    } catch (error) {
      this.frame = null;
      this.#element.classList.add("stale");
      this.#showMessage(`This build gives no frame: ${/** @type {Error} */ (error).message}.`);
    }
  }

  /** @param {Mark[]} marks @param {boolean} coordinates @param {number} seconds Since the last draw, or 0 after a jump. */
  draw(marks, coordinates, seconds) {
    if (!this.frame || !this.renderer) return;
    const { scene, status, events } = this.frame;
    const danger = "danger" in this.#element.dataset && `danger ${status.danger}`;
    const figures = [`Score ${status.score.toLocaleString("en-GB")}`, danger];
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
      painting: this.#nextPainting,
    });
    if (this.painting !== this.#nextPainting) this.painting?.image.close();
    this.painting = this.#nextPainting;
  }

  /** Draws at the size of a screen, or with null at the pane's. Zoom overrides both. @param {Data["screen"]} screen @param {boolean} zoom */
  resize(screen, zoom) {
    this.#screen = zoom ? null : screen;
    this.canvas.style.width = this.#screen ? `${this.#screen.width}px` : "";
    this.canvas.style.height = this.#screen ? `${this.#screen.height}px` : "";
    this.#box.classList.toggle("sized", Boolean(this.#screen));
    this.#box.classList.toggle("zoomed", zoom);
    this.#shrinkToFit();
    // It now scrolls, which must be possible by keyboard too.
    if (zoom) this.#box.tabIndex = 0;
    else this.#box.removeAttribute("tabindex");
  }

  /** Scrolls a zoomed pane to a mark. While the mark stays put, a person may scroll elsewhere. @param {Mark | undefined} mark */
  lookAt(mark) {
    if (!this.#box.matches(".zoomed")) this.#focus = undefined;
    else if (mark && this.renderer && (mark.x !== this.#focus?.x || mark.y !== this.#focus?.y)) {
      this.#focus = mark;
      const { x, y } = this.renderer.toClient(mark);
      const { left, top, width, height } = this.#box.getBoundingClientRect();
      this.#box.scrollBy(x - left - width / 2, y - top - height / 2);
    }
  }

  /** Has the drawing module draw a frame, as the canvas now lies. @param {Frame} frame */
  async #paint({ scene, status, posed: state }) {
    if (!this.#art?.ready || !scene || !state) return null;
    const layout = this.renderer?.layoutOf({ scene, stage: this.#stage });
    if (!layout) return null;
    const { stage, view, scale } = layout;
    const image = await this.#art.paint({ scene: { ...scene, stage }, state, status, view }, scale);
    return image && { image, view };
  }

  #shrinkToFit() {
    const [screen, { clientWidth, clientHeight }] = [this.#screen, this.#box];
    this.canvas.style.scale = screen
      ? String(Math.min(1, clientWidth / screen.width, clientHeight / screen.height))
      : "";
  }

  /** @param {string} text */
  #showMessage(text) {
    const failure = this.#art?.failure;
    const aboutArt = failure && `The drawing module failed, so this is the plain picture: ${failure}`;
    say(one(".trouble", this.#element), [text, aboutArt].filter(Boolean).join(" "));
  }
}

/** @param {Gauge} gauge */
function gauge({ name, value }) {
  if (name === "tide") return `tide in ${(value / TICKS_PER_SECOND).toFixed(1)} s`;
  if (name === "shots") return `new row in ${value} ${value === 1 ? "shot" : "shots"}`;
  return `${name} ${value}`;
}
