// Writes perf lines: how long the frames of each stretch of play took.

/** @import { Game } from "./game.js" */

const STRETCH_MS = 10000;
const LONG_FRAME_MS = 50;
const MAX_LONG_FRAMES = 20;

/** @param {number} ms */
const rounded = (ms) => Math.round(ms * 10) / 10;

export class Pace {
  #game;
  /** @type {number[]} */
  #times = [];
  /** @type {[tick: number, ms: number][]} */
  #long = [];
  #totalMs = 0;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
  }

  /** @param {number} ms */
  note(ms) {
    this.#times.push(ms);
    if (rounded(ms) > LONG_FRAME_MS) this.#long.push([this.#game.status.tick, rounded(ms)]);
    this.#totalMs += ms;
    if (this.#totalMs >= STRETCH_MS) this.flush();
  }

  flush() {
    const slowest = Float64Array.from(this.#times.splice(0)).sort().reverse();
    const long = this.#long.splice(0).sort((a, b) => b[1] - a[1]);
    this.#totalMs = 0;
    if (slowest.length === 0 || !this.#game.begun) return;
    /** @param {number} share Of the frames, the slowest ones. */
    const below = (share) => rounded(slowest[Math.floor(slowest.length * share)]);
    this.#game.recording.add("perf", this.#game.status.tick, {
      frames: slowest.length,
      p50_ms: below(0.5),
      p95_ms: below(0.05),
      max_ms: below(0),
      long: long.slice(0, MAX_LONG_FRAMES).sort((a, b) => a[0] - b[0]),
    });
  }
}
