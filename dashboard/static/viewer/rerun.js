// One recording on one build, able to give any frame. It runs in the worker.
//
// A first pass keeps the state every two seconds of play, so a seek restores one state and runs on for less than that,
// however long the game. A build that cannot restore is replayed from the start.

import { findAnchors, follow } from "./anchors.js";
import { playBest } from "./best.js";
import { countBefore, isFresh, turnAt } from "./turns.js";
import { TICKS_PER_SECOND } from "./types.js";

/** @import { Machine } from "../../../web/static/engine/machine.js" */
/** @import { Event, Progress, Status, Turn } from "../../../web/static/engine/types.js" */
/** @import { Moment } from "./playhead.js" */
/** @import { Best, Frame, Recording, Wanted } from "./types.js" */

/** How far a machine has come. @typedef {{status: Status, inputs: number, settled: number}} Cursor */

const CHECKPOINT_TICKS = 2 * TICKS_PER_SECOND;
/** Past a little over two hours of play the checkpoints thin out, to bound their memory. */
const MAX_CHECKPOINTS = 4096;
const MARKS = { marks: true };

/** A restored game went another way than the first pass did, so the build's state leaves something out. */
class Drift extends Error {}

export class Rerun {
  /** The last tick that has a frame. */
  last = -1;
  /** Why the game stops early, if it does. */
  panic = "";
  #load;
  #recording;
  #end;
  #beat;
  #spacing;
  #savedScore = 0;
  /** @type {Machine} */
  #machine;
  /** Null when the machine must start again. @type {Cursor | null} */
  #cursor = null;
  /** Each with how many inputs came before the call that settled it. @type {(Turn & {hash: string, inputsBefore: number})[]} */
  #turns = [];
  /** @type {{tick: number, state: Uint8Array, cursor: Cursor}[]} */
  #checkpoints = [];
  /** @type {Event[]} */
  #events = [];
  /** The new rows of the whole game. @type {Event[]} */
  #tides = [];
  /** @type {Map<number, Best | null>} */
  #best = new Map();
  /** The pops of the whole game. @type {Event[]} */
  #pops = [];
  /** By turn. @type {Map<number, import("./anchors.js").Anchors>} */
  #anchors = new Map();

  /**
   * @param {Machine} machine @param {() => Promise<Machine>} load Makes another, as is needed after a trap.
   * @param {Recording} recording @param {number} end The last tick to run to.
   * @param {() => void} beat A heartbeat, called after each call of the engine.
   */
  constructor(machine, load, recording, end, beat) {
    this.#machine = machine;
    this.#load = load;
    this.#recording = recording;
    this.#end = end;
    this.#beat = beat;
    this.#spacing = Math.max(CHECKPOINT_TICKS, Math.ceil(end / MAX_CHECKPOINTS));
  }

  /** Makes the first pass. If the engine panics, it goes over that stretch tick by tick to find the last good one. */
  async firstPass() {
    const end = this.#end;
    let stride = this.#spacing;
    while (this.last < end && !this.#cursor?.status.outcome) {
      try {
        const cursor = this.#seek(this.last < 0 ? 0 : Math.min(end, this.last + stride));
        const { tick } = cursor.status;
        if (tick % this.#spacing === 0) this.#checkpoints.push({ tick, state: this.#machine.save(), cursor });
        const events = this.#events.splice(0).filter((event) => event.tick > this.last);
        this.#tides.push(...events.filter(({ type }) => type === "tide"));
        this.#pops.push(...events.filter(({ type }) => type === "pop"));
        this.last = tick;
      } catch (error) {
        await this.#recover(error);
        if (this.last < 0) throw error;
        if (stride === 1) {
          this.panic = /** @type {Error} */ (error).message;
          this.#turns.length = countBefore(this.#turns, this.last + 1);
          return;
        }
        stride = 1;
      }
    }
  }

  /** @param {Moment} moment @param {Wanted} wanted @returns {Promise<Frame>} */
  async frame({ tick, turn: chosen, inputs }, wanted) {
    try {
      const number = turnAt(this.#turns, tick, chosen);
      const turn = this.#turns[number - 1];
      if (wanted.best && turn && !this.#best.has(number)) this.#best.set(number, this.#findBest(number));
      const fresh = isFresh(turn, tick, this.#tides);
      if (fresh && !this.#anchors.has(number)) this.#anchors.set(number, this.#findAnchors(turn));
      const { status } = this.#seek(Math.min(tick, this.last), inputs);
      const scene = this.#machine.scene({ stage: wanted.stage ?? false });
      const best = (wanted.best && this.#best.get(number)) || null;
      return {
        status,
        scene,
        events: this.#events.splice(0),
        marks: fresh
          ? [...follow(turn.marks ?? [], this.#anchors.get(number) ?? new Map(), scene), ...(best?.marks ?? [])]
          : null,
        violations: (wanted.check && this.#machine.check()) || [],
        state: wanted.state ? this.#machine.state() : null,
        posed: wanted.posed ? this.#machine.state(true) : null,
        best,
      };
    } catch (error) {
      await this.#recover(error);
      throw error;
    }
  }

  /** Brings the machine to a tick, after that tick's inputs, and gives it to be read. @param {number} tick */
  at(tick) {
    this.#seek(Math.min(tick, this.last));
    this.#events = [];
    return this.#machine;
  }

  /** @param {unknown} error */
  async #recover(error) {
    this.#cursor = null;
    if (/** @type {Error} */ (error).name !== "EnginePanic") throw error;
    this.#machine = await this.#load();
  }

  /**
   * Brings the machine to a tick, after that tick's inputs. At -1 it has only started.
   * @param {number} tick @param {number} [most] How many inputs it may have taken. @returns {Cursor}
   */
  #seek(tick, most = Infinity) {
    const { inputs } = this.#recording;
    let cursor = this.#rewind(tick, most);
    try {
      while (cursor.inputs < most && inputs[cursor.inputs]?.tick <= tick) {
        const input = inputs[cursor.inputs];
        cursor = this.#advance(cursor, input.tick);
        if (cursor.status.outcome) break;
        cursor = this.#applyProgress(cursor, this.#machine.input(input.action, input.args, MARKS));
        cursor = { ...cursor, inputs: cursor.inputs + 1 };
      }
      this.#cursor = this.#advance(cursor, tick);
      return this.#cursor;
    } catch (error) {
      if (!(error instanceof Drift)) throw error;
      [this.#cursor, this.#checkpoints] = [null, []];
      return this.#seek(tick, most);
    }
  }

  /** Gives the nearest cursor from which running on reaches a tick. @param {number} tick @param {number} most @returns {Cursor} */
  #rewind(tick, most) {
    const here = this.#cursor && this.#cursor.status.tick <= tick && this.#cursor.inputs <= most ? this.#cursor : null;
    if (here && tick - here.status.tick <= this.#spacing) return here;
    this.#events = [];
    if (!this.#cursor) this.#start();
    for (let i = countBefore(this.#checkpoints, tick + 1) - 1; i >= 0; i--) {
      const checkpoint = this.#checkpoints[i];
      if (here && here.status.tick >= checkpoint.tick) break;
      if (checkpoint.cursor.inputs > most) continue;
      try {
        if (this.#machine.restore(checkpoint.state)) return checkpoint.cursor;
        this.#checkpoints = [];
        break;
      } catch (error) {
        // A faulty build can reach a state that it refuses to restore. Earlier ones may be sound.
        if (/** @type {Error} */ (error).name !== "EngineRefusal") throw error;
        this.#checkpoints.splice(i, 1);
      }
    }
    return here ?? this.#start();
  }

  /** @returns {Cursor} */
  #start() {
    const { game, seed, level, savedState } = this.#recording;
    const { status } = this.#machine.start(game, seed, level, savedState);
    if (savedState) this.#savedScore = status.score;
    return { status, inputs: 0, settled: 0 };
  }

  /** @param {Cursor} from @param {number} tick */
  #advance(from, tick) {
    let cursor = from;
    while (cursor.status.tick < tick && !cursor.status.outcome) {
      const before = cursor.status.tick;
      cursor = this.#applyProgress(cursor, this.#machine.advance(tick, MARKS));
      if (cursor.status.tick <= before && !cursor.status.outcome)
        throw new Error(`it will not go on from tick ${before}`);
    }
    return cursor;
  }

  /** @param {Cursor} cursor @param {Progress} progress @returns {Cursor} */
  #applyProgress(cursor, { status, events, turns }) {
    this.#beat();
    this.#events.push(...events);
    const hash = turns.length > 0 ? this.#machine.hash() : "";
    for (const [i, turn] of turns.entries()) {
      const known = this.#turns[cursor.settled + i];
      if (!known) this.#turns.push({ ...turn, hash, inputsBefore: cursor.inputs });
      else if (known.hash !== hash && this.#checkpoints.length > 0) throw new Drift();
    }
    return { status, inputs: cursor.inputs, settled: cursor.settled + turns.length };
  }

  /** Looks ahead and comes back, so that a game in play goes on with no event lost or repeated. @param {Turn} turn */
  #findAnchors(turn) {
    const was = this.#cursor?.status.tick ?? 0;
    const pops = this.#pops.slice(countBefore(this.#pops, turn.began), countBefore(this.#pops, turn.tick + 1));
    let moved = false;
    const anchors = findAnchors(turn, [...new Set(pops.map(({ tick }) => tick))], (tick) => {
      moved = true;
      this.#seek(tick);
      return this.#machine.scene({ stage: false });
    });
    if (moved) {
      this.#seek(was);
      this.#events = [];
    }
    return anchors;
  }

  /** Asks for the best move just before a turn's inputs. @param {number} number */
  #findBest(number) {
    const { began, tick, score, inputsBefore } = this.#turns[number - 1];
    if (began === tick && this.#turns[number - 2]?.tick === tick) this.#seek(began, inputsBefore);
    else this.#advance(this.#seek(began - 1), began);
    this.#cursor = null;
    const best = playBest(this.#machine, began);
    return best && { ...best, playerPoints: score - (this.#turns[number - 2]?.score ?? this.#savedScore) };
  }
}
