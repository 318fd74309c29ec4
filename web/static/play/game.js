// A player's game: a run that writes its recording as it goes and checks its own invariants.

import { TICKS_PER_SECOND } from "../engine/types.js";
import { site } from "../page/page.js";
import { recorder } from "../page/recording.js";
import { Run } from "../page/run.js";
import { BrokenInvariant } from "./fault.js";

/** @import { Machine } from "../engine/machine.js" */
/** @import { Input, Level, Progress } from "../engine/types.js" */
/** @import { TimedInput } from "../page/run.js" */
/** @import { Recording } from "../recorder.js" */

/**
 * @typedef {object} Setup
 * @property {string} seed
 * @property {Level} level
 * @property {string} [sandbox]
 * @property {string} [parent]
 * @property {TimedInput[]} [inputs] Those played before the player takes over,
 * @property {number} [tick] at this tick.
 * @property {number} [beat] A friend's score.
 */

const AIM_SAMPLE_TICKS = TICKS_PER_SECOND / 10;

/** @param {Setup} setup */
export function startRecording({ seed, level, sandbox, parent }) {
  const { game, build, release } = site;
  return recorder.start({ game, seed, level: level ?? undefined, build, release, sandbox, parent });
}

export class Game extends Run {
  /** @type {TimedInput[]} */
  inputs = [];
  /** Whether the recording has its end line. */
  ended = false;
  /** Until something has happened there are no lines, so a page that is opened and left sends nothing. */
  begun = false;
  #turnsWritten = 0;
  #resuming = false;
  #lastAim = { tick: -Infinity, angle: 0 };

  /** @param {Machine} machine @param {Setup} setup @param {Recording} [recording] One to go on with. */
  constructor(machine, setup, recording) {
    super(machine, site.game, setup.seed, setup.level);
    this.setup = setup;
    this.recording = recording ?? startRecording(setup);
  }

  /** Reruns what the recording or the setup already holds. */
  catchUp() {
    const lines = this.recording.lines().slice(1);
    this.#resuming = this.begun = lines.length > 0;
    this.#turnsWritten = lines.filter(({ type }) => type === "turn").length;
    const recorded = lines
      .filter(({ type }) => type === "input")
      .map(({ tick, action, args }) => ({ tick, action, args }));
    this.replay(this.setup.inputs ?? recorded, this.setup.tick ?? lines.at(-1)?.tick ?? 0);
    this.#resuming = false;
    this.takeEvents();
  }

  /** @param {Input} input @param {object} [evidence] More fields for its line. */
  input({ action, args }, evidence) {
    if (this.ended) return;
    const { tick } = this.status;
    if (!this.#resuming) this.recording.input(tick, action, args, evidence);
    this.begun = true;
    this.inputs.push({ tick, action, args });
    super.input({ action, args });
  }

  /**
   * Records where the player is aiming, if it is time to. The engine need not be told: an aim changes only the scene,
   * and each scene is asked for with the aim of the moment.
   * @param {number} angle
   */
  sampleAim(angle) {
    const { tick } = this.status;
    if (!this.begun || this.ended || angle === this.#lastAim.angle || tick < this.#lastAim.tick + AIM_SAMPLE_TICKS)
      return;
    this.#lastAim = { tick, angle };
    this.recording.pose(tick, "aim", [angle]);
    this.inputs.push({ tick, action: "aim", args: [angle] });
  }

  /** @param {Progress} progress @param {boolean} byInput */
  took(progress, byInput) {
    super.took(progress, byInput);
    const { outcome } = this.status;
    if (this.turns.length > this.#turnsWritten) {
      const hash = this.machine.hash();
      for (const turn of this.turns.slice(this.#turnsWritten)) this.recording.turn(turn, hash);
      this.#turnsWritten = this.turns.length;
    }
    if (byInput || outcome || progress.turns.length > 0) {
      const [violation] = this.machine.check() ?? [];
      if (violation) throw new BrokenInvariant(violation);
    }
    if (outcome) this.#end(outcome);
  }

  quit() {
    if (this.begun && !this.ended) this.#end("quit");
  }

  crash() {
    if (!this.ended) this.recording.end(this.target, "crashed");
    this.ended = true;
  }

  /** @param {"won" | "lost" | "quit"} outcome */
  #end(outcome) {
    this.recording.end(this.status.tick, outcome, this.status.score, this.machine.hash());
    this.ended = true;
  }
}
