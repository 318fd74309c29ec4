// A run that writes its recording as it goes. Tidemark's own pages and added games both record through it.

import { TICKS_PER_SECOND } from "../engine/types.js";
import { Run } from "./run.js";

/** @import { Machine } from "../engine/machine.js" */
/** @import { Input, Progress, Violation } from "../engine/types.js" */
/** @import { Recording, Report } from "../recorder.js" */
/** @import { RunSetup, TimedInput } from "./run.js" */

/** A recording holds a day of play. A longer game goes on unrecorded. */
const MAX_RECORDED_TICK = 24 * 60 * 60 * TICKS_PER_SECOND;

/** An error from the engine passes to the caller, which records it and calls `crash` unless the game can go on. */
export class RecordedRun extends Run {
  /** Whether the game is won, lost, quit or crashed. */
  ended = false;
  /** Until something has happened there are no lines, so a page that is opened and left sends nothing. */
  begun = false;
  #turnsRecorded = 0;
  #resuming = false;
  #violated = false;
  /** The user's id, until its identify line is written. */
  #user = "";

  /**
   * @param {Machine} machine @param {RunSetup} setup
   * @param {() => Recording} openRecording It is called only if the engine accepts the setup.
   */
  constructor(machine, setup, openRecording) {
    super(machine, setup);
    this.recording = openRecording();
  }

  /** The recording, unless the game has outlasted it. */
  get writable() {
    return this.targetTick <= MAX_RECORDED_TICK ? this.recording : undefined;
  }

  /**
   * Reruns the lines that the recording already holds, and records any turns that it lacks.
   * @param {number} [reached] A tick that the game is known to have reached, which may be after its last line.
   */
  resume(reached = 0) {
    const lines = this.recording.lines().slice(1);
    /** @type {TimedInput[]} */
    const inputs = lines
      .filter(({ type }) => type === "input")
      .map(({ tick, action, args }) => ({ tick, action, args }));
    this.begun = lines.length > 0;
    this.#turnsRecorded = lines.filter(({ type }) => type === "turn").length;
    this.#resuming = true;
    try {
      this.replay(inputs, Math.max(lines.at(-1)?.tick ?? 0, reached));
    } finally {
      this.#resuming = false;
    }
  }

  /** The line is written first, so that a panic can be rerun. @param {Input} input @param {object} [evidence] More fields for it. */
  input({ action, args }, evidence) {
    if (this.ended) return;
    if (!this.#resuming) this.writable?.input(this.status.tick, action, args, evidence);
    this.#begin();
    super.input({ action, args });
  }

  /** @param {Progress} progress @param {boolean} byInput */
  onProgress(progress, byInput) {
    super.onProgress(progress, byInput);
    const { outcome } = this.status;
    if (this.turns.length > this.#turnsRecorded) {
      const hash = this.machine.hash();
      for (const turn of this.turns.slice(this.#turnsRecorded)) this.writable?.turn(turn, hash);
      this.#turnsRecorded = this.turns.length;
      this.#begin();
    }
    if ((byInput || outcome || progress.turns.length > 0) && !this.#violated) {
      const [violation] = this.machine.check() ?? [];
      if (violation) this.onViolation(violation);
    }
    if (outcome) this.#end(outcome);
  }

  /** Records the first broken invariant, and lets the game go on. @param {Violation} violation */
  onViolation({ invariant, message }) {
    this.#violated = true;
    this.recording.error(this.status.tick, "invariant", `${invariant}: ${message}`);
  }

  /** Adds a player's report, with the engine's state. @param {Omit<Report, "state">} report */
  report({ text, ...rest }) {
    let state;
    try {
      state = this.machine.state();
    } catch {
      // A crashed engine may have no state to give. The report is sent without it.
    }
    this.#begin();
    this.recording.report(this.status.tick, { text, state, ...rest });
  }

  /** Writes an identify line, at once if the game has begun and otherwise when it does. @param {string} user */
  identify(user) {
    this.#user = user;
    if (this.begun) this.#begin();
  }

  #begin() {
    this.begun = true;
    if (this.#user) this.writable?.add("identify", this.status.tick, { user: this.#user });
    this.#user = "";
  }

  quit() {
    if (this.begun && !this.ended) this.#end("quit");
    this.ended = true;
  }

  crash() {
    if (!this.ended) this.writable?.end(this.targetTick, "crashed");
    this.ended = true;
  }

  /** @param {"won" | "lost" | "quit"} outcome */
  #end(outcome) {
    this.writable?.end(this.status.tick, outcome, this.status.score, this.machine.hash());
    this.ended = true;
  }
}
