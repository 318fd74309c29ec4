// Reads a game's leaderboards. docs/playing.md is their manual.

import { playerId } from "../recorder.js";

/** @import { Level } from "../engine/types.js" */
/** @import { Recorder } from "../recorder.js" */
/** @import { TimedInput } from "./run.js" */

/** @typedef {{id: number, place: number, name: string, score: number, watchable: boolean, own: boolean}} Entry */
/** @typedef {{level: string, players: number, entries: Entry[], around: Entry[]}} Standings */
/** @typedef {{name: string, score: number, seed: string, level: Level, ticks: number, inputs: TimedInput[]}} Replay */

const REQUEST_MS = 15000;

/** @param {string} url @throws {Error} with the server's cause, or whatever fetch throws. */
async function get(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(REQUEST_MS) });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

export class Leaderboards {
  #recorder;

  /**
   * @param {string | URL} recordingsUrl The route that takes recordings, beside which is that of leaderboards.
   * @param {string} game @param {Recorder} recorder
   */
  constructor(recordingsUrl, game, recorder) {
    this.url = new URL(`leaderboards/${encodeURIComponent(game)}`, new URL(recordingsUrl, location.href));
    this.#recorder = recorder;
  }

  /** @param {{level?: string, seed?: string, environment?: string}} board @returns {Promise<Standings>} */
  read({ level = "", seed = "", environment = "" }) {
    // A player who has turned uploads off sends no id.
    const player = this.#recorder.uploads ? playerId() : "";
    return get(`${this.url}?${new URLSearchParams({ level, seed, environment, player })}`);
  }

  /** @param {number} id An entry's. @returns {Promise<Replay>} */
  replay(id) {
    return get(`${this.url}/entries/${id}`);
  }
}
