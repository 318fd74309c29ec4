// An added game's way in: it runs the game's module in the page and records it. docs/your-game.md is its manual.

import { EnginePanic, loadMachine, parseSeed } from "../engine/machine.js";
import { TICKS_PER_SECOND } from "../engine/types.js";
import { capture, captureErrors, createRecorder } from "../recorder.js";
import { sha256 } from "./sha256.js";

/** @import { Machine } from "../engine/machine.js" */
/** @import { Event, Level, Progress, Status, Turn, View } from "../engine/types.js" */
/** @import { Options, Recorder, Recording } from "../recorder.js" */

/** @typedef {{game?: string, seed?: string | null, level?: Level, release?: string}} Setup */

/** A tab that comes back from the background does not skip ahead. */
const MAX_STEP_SECONDS = 0.25;

/**
 * Loads a module and gives the game that it plays, started. The defaults are the module's first game, a random seed
 * and the first level.
 * @param {string | URL} url @param {Setup} [setup] @param {Options} [options] For the recorder.
 */
export async function loadGame(url, setup, options) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the request for ${url} got status ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  const game = new RecordedGame(await loadMachine(bytes), sha256(bytes), createRecorder(options), setup);
  captureErrors((error) => {
    if (!(error instanceof EnginePanic)) game.recording.error(game.status.tick, "script", error);
  });
  return game;
}

class RecordedGame {
  /** @type {Status} */
  status = /** @type {any} */ (null);
  /** @type {Recording} */
  recording = /** @type {any} */ (null);
  /** Whether the game is won, lost or quit, or its engine has panicked. */
  over = true;
  #begun = false;
  #broken = false;
  #spareTicks = 0;

  /** @param {Machine} machine @param {string} build @param {Recorder} recorder @param {Setup} [setup] */
  constructor(machine, build, recorder, setup) {
    this.machine = machine;
    this.build = build;
    this.recorder = recorder;
    this.start(setup);
  }

  /** Quits any game in progress and starts another. @param {Setup} [setup] */
  start({ game = this.machine.games[0].name, seed, level, release } = {}) {
    this.quit();
    const chosen = parseSeed(seed ?? String(crypto.getRandomValues(new BigUint64Array(1))[0]));
    this.status = this.machine.start(game, chosen, level).status;
    this.recording = this.recorder.start({ game, seed: chosen, build: this.build, level: level ?? undefined, release });
    this.over = this.#begun = this.#broken = false;
    this.#spareTicks = 0;
  }

  /** Gives an input at the current tick. @param {string} action @param {number[]} args */
  input(action, ...args) {
    // An input that cannot be rerun must not reach the recording.
    this.machine.checkInput(action, args);
    if (this.over) return { events: [], turns: [] };
    this.#begun = true;
    this.recording.input(this.status.tick, action, args);
    return this.#step(this.status.tick, true, () => this.machine.input(action, args));
  }

  /** Lets time pass. @param {number} seconds */
  advance(seconds) {
    this.#spareTicks += Math.min(Math.max(seconds || 0, 0), MAX_STEP_SECONDS) * TICKS_PER_SECOND;
    const to = this.status.tick + Math.floor(this.#spareTicks);
    this.#spareTicks %= 1;
    /** @type {{events: Event[], turns: Turn[]}} */
    const all = { events: [], turns: [] };
    while (!this.over && this.status.tick < to) {
      const { events, turns } = this.#step(to, false, () => this.machine.advance(to));
      all.events.push(...events);
      all.turns.push(...turns);
    }
    return all;
  }

  /** @param {View} [view] */
  scene(view) {
    // A game's own page may change what it is given.
    return this.machine.scene({ ...view, kept: false });
  }

  state() {
    return this.machine.state(true);
  }

  /**
   * Sends a player's report, and gives the reference that finds it in the dashboard.
   * @param {string} text @param {HTMLCanvasElement} [canvas]
   */
  report(text, canvas) {
    let state;
    try {
      state = this.machine.state();
    } catch {
      // After a panic there may be no state to give, and the report matters all the more.
    }
    this.#begun = true;
    this.recording.report(this.status.tick, { text, state, capture: canvas && capture(canvas) });
    return this.recording.reference;
  }

  quit() {
    if (this.#begun && !this.over) this.#end("quit");
    this.over = true;
  }

  /** @param {"won" | "lost" | "quit"} outcome */
  #end(outcome) {
    this.recording.end(this.status.tick, outcome, this.status.score, this.machine.hash());
    this.over = true;
  }

  /** @param {number} to @param {boolean} byInput @param {() => Progress} call */
  #step(to, byInput, call) {
    try {
      const { status, events, turns } = call();
      if (!byInput && status.tick <= this.status.tick && !status.outcome) {
        throw new EnginePanic(`asked to advance from tick ${this.status.tick} to ${to}, it went to ${status.tick}`);
      }
      this.status = status;
      this.#begun ||= turns.length > 0;
      for (const turn of turns) this.recording.turn(turn, this.machine.hash());
      if (!this.#broken && (byInput || status.outcome || turns.length > 0)) this.#check();
      if (status.outcome) this.#end(status.outcome);
      return { events, turns };
    } catch (error) {
      this.recording.error(to, "panic", error);
      this.recording.end(to, "crashed");
      this.over = true;
      throw error;
    }
  }

  #check() {
    const [violation] = this.machine.check() ?? [];
    if (!violation) return;
    this.#broken = true;
    this.recording.error(this.status.tick, "invariant", `${violation.invariant}: ${violation.message}`);
  }
}
