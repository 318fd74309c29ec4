// A player's replay: reruns the game just played, or a leaderboard's entry, from its inputs.

import { TICKS_PER_SECOND } from "../engine/types.js";
import { pointsOf, Run } from "../host/run.js";
import { find, formatNumber, setText, site } from "../page/page.js";
import { banner } from "./hud.js";

/** @import { Machine } from "../engine/machine.js" */
/** @import { Replay } from "../host/leaderboards.js" */
/** @import { TimedInput } from "../host/run.js" */
/** @import { Frame } from "../page/frames.js" */

/** A game that has been run to its end. @typedef {Run & {inputs: TimedInput[]}} Played */

const LEAD_TICKS = TICKS_PER_SECOND;
const SPEEDS = [1, 2, 4];

/** Gives the index of the first turn that scored most, or -1 if none scored. @param {Run} run */
export function bestShot(run) {
  let best = -1;
  for (const i of run.turns.keys()) {
    if (pointsOf(run, i) > (best < 0 ? 0 : pointsOf(run, best))) best = i;
  }
  return best;
}

/**
 * Runs an entry's game to its end.
 * @param {Machine} machine @param {Replay} replay @returns {Played}
 * @throws {Error} if it goes differently on this page's build.
 */
export function runEntry(machine, { seed, level, inputs, ticks, score }) {
  try {
    const run = new Run(machine, { game: site.game, seed, level });
    run.replay(inputs, ticks);
    if (run.status.score === score) return Object.assign(run, { inputs });
  } catch {
    // An older build may not know the level or an input.
  }
  throw new Error("that game needs a newer version of this page; reload to watch it");
}

export class Rewatch {
  #game;
  #onSeek;
  #best;
  #run;
  #applied = 0;
  #playing = true;
  #speed = SPEEDS[0];
  /** @type {HTMLInputElement} */
  #slider = find("#rewatch-tick");

  /** @param {Machine} machine One of its own. @param {Played} game @param {() => void} onSeek */
  constructor(machine, game, onSeek) {
    this.#game = game;
    this.#onSeek = onSeek;
    this.#best = bestShot(game);
    this.#run = this.#restart(machine);
    const best = game.turns[this.#best];
    this.#slider.max = String(game.status.tick);
    find("#rewatch-best").hidden = find("#rewatch-star").hidden = !best;
    if (best) find("#rewatch-star").style.setProperty("--share", String(best.began / game.status.tick));

    // Assigning handlers replaces those of the last replay.
    this.#slider.oninput = () => this.#seek(this.#slider.valueAsNumber);
    find("#rewatch-best").onclick = () => {
      this.#seek(Math.max(0, best.began - LEAD_TICKS));
      this.#playing = true;
    };
    find("#rewatch-play").onclick = () => {
      if (this.#atEnd) this.#seek(0);
      this.#playing = !this.#playing;
    };
    find("#rewatch-speed").onclick = () => {
      this.#speed = SPEEDS[(SPEEDS.indexOf(this.#speed) + 1) % SPEEDS.length];
    };
  }

  /** Moves on and gives what to draw. @param {Frame} frame */
  step({ ticks, seconds }) {
    const hadBest = this.#run.turns.length > this.#best;
    if (this.#playing) this.#runTo(this.#run.status.tick + ticks * this.#speed);
    if (this.#atEnd) this.#playing = false;
    const { turns, status } = this.#run;
    const best = turns[this.#best];
    if (best && !hadBest) banner(`Best shot: +${formatNumber(pointsOf(this.#game, this.#best))}`);

    this.#slider.valueAsNumber = status.tick;
    this.#slider.setAttribute("aria-valuetext", `${Math.floor(status.tick / TICKS_PER_SECOND)} seconds`);
    find("#rewatch-play").setAttribute("aria-pressed", String(!this.#playing));
    setText(find("#rewatch-speed b"), `${this.#speed}×`);
    return this.#run.picture(seconds);
  }

  get #atEnd() {
    return Boolean(this.#run.status.outcome) || this.#run.status.tick >= this.#game.status.tick;
  }

  /** @param {Machine} machine */
  #restart(machine) {
    const { info, seed, level, savedState } = this.#game;
    const run = new Run(machine, { game: info.name, seed, level, savedState });
    run.loadStage();
    this.#applied = 0;
    return run;
  }

  /** @param {number} tick */
  #seek(tick) {
    if (tick < this.#run.status.tick) this.#run = this.#restart(this.#run.machine);
    this.#runTo(tick);
    this.#run.takeEvents();
    this.#onSeek();
  }

  /** @param {number} tick */
  #runTo(tick) {
    const { inputs, status } = this.#game;
    const from = this.#applied;
    while (inputs[this.#applied]?.tick <= tick) this.#applied++;
    this.#run.replay(inputs.slice(from, this.#applied), Math.min(tick, status.tick));
  }
}
