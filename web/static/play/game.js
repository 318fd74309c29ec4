// A player's game on Tidemark's own pages: a recorded run that also samples the aim and keeps its inputs for a replay.

import { TICKS_PER_SECOND } from "../engine/types.js";
import { RecordedRun } from "../host/recorded-run.js";
import { site } from "../page/page.js";
import { recorder } from "../page/recording.js";
import { BrokenInvariant } from "./fault.js";

/** @import { Machine } from "../engine/machine.js" */
/** @import { Input, Level, Violation } from "../engine/types.js" */
/** @import { PublishedLevels } from "../host/levels.js" */
/** @import { TimedInput } from "../host/run.js" */
/** @import { Recording } from "../recorder.js" */

/**
 * @typedef {object} Setup
 * @property {string} seed
 * @property {Level} level As it was asked for. A name may stand for a published level.
 * @property {string} [savedState] That of a recording which is taken over.
 * @property {string} [sandbox]
 * @property {string} [parent]
 * @property {TimedInput[]} [inputs] Those that are played before the player takes over.
 * @property {number} [tick] The tick at which the player takes over.
 * @property {number} [beat] A friend's score.
 * @property {boolean} [backdrop] It only stands behind the leaderboards that the home page opened, and is never played.
 */

const AIM_SAMPLE_TICKS = TICKS_PER_SECOND / 10;

/** @param {Setup} setup @param {string} [published] The level's name, if it is a published one. */
export function startRecording({ seed, level, savedState: saved_state, sandbox, parent }, published) {
  const { game, build, release } = site;
  const start = { game, seed, level: level ?? undefined, published, saved_state, build, release, sandbox, parent };
  return recorder.start(start);
}

export class Game extends RecordedRun {
  /** @type {TimedInput[]} */
  inputs = [];
  #lastAim = { tick: -Infinity, angle: 0 };

  /**
   * @param {Machine} machine @param {Setup} setup @param {PublishedLevels} published
   * @param {Recording} [recording] One to resume, on the level that it began with whatever has been published since.
   */
  constructor(machine, setup, published, recording) {
    const own = machine.games.find(({ name }) => name === site.game)?.levels ?? [];
    const offer = recording || setup.sandbox ? undefined : published.offerFor(setup.level, own);
    const played = {
      ...setup,
      level: recording ? (recording.lines()[0].level ?? null) : (offer?.level ?? setup.level),
    };
    super(machine, { ...played, game: site.game }, () => recording ?? startRecording(played, offer?.name));
    this.setup = setup;
    this.info = { ...this.info, levels: published.merge(own) };
    this.loadStage();
  }

  /** Plays what the setup or the recording already holds. @param {number} [reached] As for `resume`. */
  catchUp(reached) {
    const { inputs, tick = 0 } = this.setup;
    if (inputs) this.replay(inputs, tick);
    else this.resume(reached);
    this.takeEvents();
  }

  /** @param {Input} input @param {object} [evidence] More fields for its line. */
  input({ action, args }, evidence) {
    if (!this.ended) this.inputs.push({ tick: this.status.tick, action, args });
    super.input({ action, args }, evidence);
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
    this.writable?.pose(tick, "aim", [angle]);
    this.inputs.push({ tick, action: "aim", args: [angle] });
  }

  /** These games stop at a broken invariant. The controller catches the error and records it. @param {Violation} violation */
  onViolation(violation) {
    throw new BrokenInvariant(violation);
  }
}
