// Turns touches, the mouse, keys and the on-screen pad into an aim, shots and swaps.

import { ANGLE_PER_RADIAN } from "../engine/types.js";
import { find } from "../page/page.js";

/** @import { Renderer } from "../draw/renderer.js" */
/** @import { Arg, Point, Shooter } from "../engine/types.js" */

/** How a shot was fired, for its line. @typedef {{type: string, x?: number, y?: number}} Pointer */

/**
 * @typedef {object} Player
 * @property {() => boolean} canPlay
 * @property {(angle: number, pointer: Pointer) => void} fire
 * @property {() => void} swap
 */

const FULL_TURN = Math.round(2 * Math.PI * ANGLE_PER_RADIAN);
const NUDGE = 200;
const FINE_NUDGE = 25;
// A held arrow starts to sweep after a moment, and speeds up to so much of its range a second.
const HOLD_SECONDS = 0.18;
const SWEEP_SHARE = 0.55;
// Letting go within so many of the shooter's radii cancels the shot.
const CANCEL_RADII = 1.5;

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

export class Controls {
  aim = 0;
  /** As last drawn. @type {Shooter | null} */
  shooter = null;
  #canvas;
  #renderer;
  #range;
  #player;
  /** @type {{id: number, onNext: boolean, cancelling: boolean} | null} */
  #drag = null;
  /** @type {{direction: number, seconds: number} | null} */
  #held = null;

  /** @param {HTMLCanvasElement} canvas @param {Renderer} renderer @param {Arg} range Of the aim. @param {Player} player */
  constructor(canvas, renderer, range, player) {
    this.#canvas = canvas;
    this.#renderer = renderer;
    this.#range = range;
    this.#player = player;
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event));
    canvas.addEventListener("pointercancel", () => this.release());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("keydown", (event) => this.#key(event));
    addEventListener("keyup", ({ key }) => ARROWS[key] === this.#held?.direction && this.#letGo());
    addEventListener("blur", () => this.release());
    this.#wirePad();
  }

  /** Whether letting go now would fire nothing. */
  get cancelling() {
    return Boolean(this.#drag?.cancelling && !this.#drag.onNext);
  }

  /** Drops any drag or held arrow, and says whether there was a drag. */
  release() {
    const dragging = Boolean(this.#drag);
    this.#drag = this.#held = null;
    return dragging;
  }

  /** Sweeps the aim while an arrow is held. @param {number} seconds */
  step(seconds) {
    if (!this.#held) return;
    this.#held.seconds += seconds;
    const speed = Math.min(1, Math.max(0, 2 * (this.#held.seconds - HOLD_SECONDS))) * SWEEP_SHARE;
    this.#turnTo(this.aim + this.#held.direction * speed * (this.#range.max - this.#range.min) * seconds);
  }

  get #turnsFully() {
    return this.#range.max - this.#range.min >= FULL_TURN - 2;
  }

  /** @param {number} angle */
  #turnTo(angle) {
    const { min, max } = this.#range;
    const whole = Math.round(angle);
    const wrapped = this.#turnsFully ? whole - Math.floor((whole - min) / FULL_TURN) * FULL_TURN : whole;
    this.aim = Math.min(max, Math.max(min, wrapped));
  }

  /** Whole scene pixels make a point give one angle on every screen. @param {PointerEvent} event @returns {Point} */
  #point({ clientX, clientY }) {
    const { x, y } = this.#renderer.toScene(clientX, clientY);
    return { x: Math.round(x), y: Math.round(y) };
  }

  /** @param {PointerEvent} event */
  #down(event) {
    // A second finger cancels the first.
    if (!this.#player.canPlay() || this.release()) return;
    if (event.button === 2) this.#player.swap();
    if (event.button !== 0) return;
    this.#canvas.setPointerCapture(event.pointerId);
    this.#drag = { id: event.pointerId, onNext: this.#renderer.hitsNext(this.#point(event)), cancelling: false };
    this.#move(event);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const drag = this.#drag;
    if (!this.shooter || !this.#player.canPlay()) return;
    if (drag ? drag.id !== event.pointerId : event.pointerType === "touch") return;
    if (event.buttons & 2) this.release();
    const point = this.#point(event);
    if (drag?.onNext && this.#renderer.hitsNext(point)) return;
    const [dx, dy] = [point.x - this.shooter.x, point.y - this.shooter.y];
    const cancelling = Math.hypot(dx, dy) < CANCEL_RADII * this.shooter.radius || (!this.#turnsFully && dy > 0);
    if (drag) Object.assign(drag, { onNext: false, cancelling });
    if (!cancelling) this.#turnTo(Math.atan2(dx, -dy) * ANGLE_PER_RADIAN);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    const drag = this.#drag;
    if (drag?.id !== event.pointerId) return;
    this.#move(event);
    this.#drag = null;
    if (!this.#player.canPlay()) return;
    if (drag.onNext) this.#player.swap();
    else if (!drag.cancelling)
      this.#player.fire(this.aim, { type: event.pointerType || "mouse", ...this.#point(event) });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { key, target } = event;
    if (!this.#player.canPlay() || event.ctrlKey || event.metaKey || event.altKey) return;
    const onButton = target instanceof Element && target.closest("button, a");
    const fires = key === "ArrowUp" || (!onButton && (key === " " || key === "Enter"));
    const swaps = key === "ArrowDown" || key === "s" || key === "S";
    if (!fires && !swaps && !ARROWS[key]) return;
    event.preventDefault();
    if (ARROWS[key] && event.shiftKey) this.#turnTo(this.aim + ARROWS[key] * FINE_NUDGE);
    else if (event.repeat) return;
    else if (fires) this.#player.fire(this.aim, { type: "key" });
    else if (swaps) this.#player.swap();
    else this.#hold(ARROWS[key]);
  }

  /** @param {number} direction */
  #hold(direction) {
    this.#turnTo(this.aim + direction * NUDGE);
    this.#held = { direction, seconds: 0 };
  }

  #letGo() {
    this.#held = null;
  }

  #wirePad() {
    for (const [id, direction] of Object.entries({ "#left": -1, "#right": 1 })) {
      const button = find(id);
      button.addEventListener("pointerdown", () => this.#hold(direction));
      for (const type of ["pointerup", "pointerleave", "pointercancel"])
        button.addEventListener(type, () => this.#letGo());
      // A click with no pointer behind it comes from a key or a screen reader.
      button.addEventListener("click", ({ detail }) => detail === 0 && this.#turnTo(this.aim + direction * NUDGE));
      button.addEventListener("contextmenu", (event) => event.preventDefault());
    }
    find("#fire").addEventListener(
      "click",
      () => this.#player.canPlay() && this.#player.fire(this.aim, { type: "key" }),
    );
    find("#swap").addEventListener("click", () => this.#player.canPlay() && this.#player.swap());
  }
}
