// One game on one machine, unrecorded: a player's replay, a bot's game on the home page, or the base of a RecordedRun.

import { EnginePanic } from "../engine/machine.js";

/** @import { Machine } from "../engine/machine.js" */
/** @import { Detail, Event, Info, Input, Level, Progress, Scene, Turn, View } from "../engine/types.js" */

/** @typedef {Input & {tick: number}} TimedInput */
/** @typedef {{game: string, seed: string, level?: Level, savedState?: string}} RunSetup */

export class Run {
  /** @type {Turn[]} */
  turns = [];
  /** @type {Detail} */
  detail = {};
  /** The current tick or, after a panic, the one that the engine was advancing to. */
  targetTick = 0;
  /** The parts of the scene that never change, once `loadStage` has been called. @type {Scene["stage"]} */
  stage = null;
  /** @type {Event[]} */
  #events = [];

  /**
   * @param {Machine} machine @param {RunSetup} setup
   * @throws {import("../engine/machine.js").EngineRefusal} if the seed, the level or the saved state is bad.
   */
  constructor(machine, { game, seed, level = null, savedState }) {
    this.machine = machine;
    this.seed = seed;
    this.level = level;
    this.savedState = savedState;
    this.status = machine.start(game, seed, level, savedState).status;
    this.savedScore = savedState ? this.status.score : 0;
    this.info = /** @type {Info} */ (machine.games.find(({ name }) => name === game));
  }

  /** Call it before `picture`. A game that is not drawn from scenes may have none to give. */
  loadStage() {
    this.stage = this.#scene({ stage: true }).stage;
  }

  /** @param {number} tick */
  advanceTo(tick) {
    while (this.status.tick < tick && !this.status.outcome) {
      this.targetTick = tick;
      const progress = this.machine.advance(tick, this.detail);
      const { status } = progress;
      if (status.tick <= this.status.tick && !status.outcome) {
        throw new EnginePanic(`asked to advance from tick ${this.status.tick} to ${tick}, it went to ${status.tick}`);
      }
      this.onProgress(progress, false);
    }
  }

  /** @param {Input} input */
  input({ action, args }) {
    this.onProgress(this.machine.input(action, args, this.detail), true);
  }

  /** Applies inputs at their ticks and goes on to a tick. @param {TimedInput[]} inputs @param {number} tick */
  replay(inputs, tick) {
    for (const input of inputs) {
      if (input.tick > tick) break;
      this.advanceTo(input.tick);
      if (!this.status.outcome) this.input(input);
    }
    this.advanceTo(tick);
  }

  /** Handles the result of each call that changes the game. @param {Progress} progress @param {boolean} _byInput */
  onProgress({ status, events, turns }, _byInput) {
    this.status = status;
    this.targetTick = status.tick;
    this.#events.push(...events);
    this.turns.push(...turns);
  }

  /** Gives the events since the last call. */
  takeEvents() {
    return this.#events.splice(0);
  }

  /** Gives what the renderer draws. @param {number} seconds Since the last one. @param {View} [view] */
  picture(seconds, view = {}) {
    return { scene: this.#scene(view), stage: this.stage, status: this.status, events: this.takeEvents(), seconds };
  }

  /** @param {View} view @returns {Scene} */
  #scene(view) {
    const scene = this.machine.scene(view);
    if (!scene) throw new Error(`${this.info.name} has no scene to draw`);
    return scene;
  }
}

/** Gives what a turn scored. @param {Run} run @param {number} index */
export const pointsOf = ({ turns, savedScore }, index) => turns[index].score - (turns[index - 1]?.score ?? savedScore);
