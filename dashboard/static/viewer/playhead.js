// Where in the recording the viewer is, and how it moves. It asks for one frame at a time and skips those that it has
// already left behind, so dragging the scrubber never builds a queue.

import { turnAt } from "./turns.js";
import { TICKS_PER_FRAME, TICKS_PER_SECOND } from "./types.js";

/** @import { Row } from "./types.js" */

/**
 * What to show. Seconds is the time since the last moment, or 0 after a jump.
 * @typedef {{tick: number, turn: number, inputs: number, seconds: number}} Moment
 */

/** A stalled page picks up where it was, as the game does. */
const MAX_STRIDE_SECONDS = 0.25;

export class Playhead {
  tick = 0;
  /** The turn that was asked for by name, or 0. */
  chosen = 0;
  speed = 1;
  playing = false;
  /** Resolves once the latest move is on the screen. */
  shown = Promise.resolve();
  #show;
  #seconds = 0;
  #busy = false;
  #stale = false;
  #animation = 0;

  /** @param {Row[]} turns @param {number} last The last tick. @param {(moment: Moment) => Promise<void>} show */
  constructor(turns, last, show) {
    this.turns = turns;
    this.last = last;
    this.#show = show;
  }

  get turn() {
    return turnAt(this.turns, this.tick, this.chosen);
  }

  /** How many inputs the frame may have. A turn that shares its tick with others is shown before its own. */
  get inputs() {
    const row = this.turns[this.chosen - 1];
    return row?.tick === this.tick ? (row.inputs ?? Infinity) : Infinity;
  }

  /** @param {number} tick @param {number} [chosen] */
  seek(tick, chosen = 0) {
    this.tick = Math.min(this.last, Math.max(0, tick));
    this.chosen = chosen;
    this.#seconds = 0;
    return this.refresh();
  }

  /** @param {number} number */
  seekTurn(number) {
    this.pause();
    const turn = this.turns[number - 1];
    if (turn) return this.seek(turn.previewTick, number);
    // Turns at tick 0 are part of its frame, so the start is the frame of the first of them.
    return number < 1 ? this.seek(0, this.turns[0]?.inputs === undefined ? 0 : 1) : this.seek(this.last);
  }

  /** @param {number} ticks */
  step(ticks) {
    this.pause();
    return this.tick + ticks < 0 ? this.seekTurn(0) : this.seek(this.tick + ticks);
  }

  /** @param {number} direction 1 or -1. */
  stepFrame(direction) {
    return this.step(direction * TICKS_PER_FRAME);
  }

  /** @param {number} direction 1 or -1. */
  stepTurn(direction) {
    const { turn, tick } = this;
    const row = this.turns[turn - 1];
    const justPast = row?.inputs !== undefined && row.tick === tick && this.chosen !== turn;
    const ahead = (row?.previewTick - tick) * direction > 0 || (justPast && direction < 0);
    return this.seekTurn(ahead ? turn : turn + direction);
  }

  play() {
    if (this.playing) return;
    this.playing = true;
    this.seek(this.tick >= this.last ? 0 : this.tick);
    let then = performance.now();
    let owed = 0;
    const run = () => {
      const now = performance.now();
      const seconds = Math.min(MAX_STRIDE_SECONDS, (now - then) / 1000) * this.speed;
      then = now;
      owed += seconds * TICKS_PER_SECOND;
      this.tick = Math.min(this.last, this.tick + Math.floor(owed));
      owed %= 1;
      this.#seconds += seconds;
      if (this.tick >= this.last) return this.pause();
      this.refresh();
      this.#animation = requestAnimationFrame(run);
    };
    this.#animation = requestAnimationFrame(run);
  }

  pause() {
    if (!this.playing) return;
    this.playing = false;
    cancelAnimationFrame(this.#animation);
    this.refresh();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  /** Shows the present moment again, as after a change of overlays. */
  refresh() {
    this.#stale = true;
    if (!this.#busy) this.shown = this.#catchUp();
    return this.shown;
  }

  async #catchUp() {
    this.#busy = true;
    try {
      // Changes made together, such as a pause and a seek, make one frame.
      await null;
      while (this.#stale) {
        const moment = { tick: this.tick, turn: this.turn, inputs: this.inputs, seconds: this.#seconds };
        [this.#stale, this.#seconds] = [false, 0];
        await this.#show(moment);
      }
    } finally {
      this.#busy = false;
    }
  }
}
