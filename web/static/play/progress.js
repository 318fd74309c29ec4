// Keeps what a player has achieved on the device: best scores, stars, the level last played, and how far a game has gone.

import { TICKS_PER_SECOND } from "../engine/types.js";
import { recorder } from "../page/recording.js";
import {
  bestOn,
  bookmarkOf,
  dropBookmark,
  levelIndex,
  saveBookmark,
  saveFinished,
  saveResult,
  writeStored,
} from "../page/storage.js";

/** @import { Game } from "./game.js" */

/** Gives the built-in or published level on which a game counts for best scores, if it does. @param {Game} game */
export const rankedLevel = ({ info, setup }) =>
  setup.sandbox ? undefined : info.levels[levelIndex(info, setup.level)]?.name;

/** Whether a game was won or lost with uploads on, as a leaderboard requires. @param {Game} game */
export const isEnterable = ({ status, recording }) =>
  Boolean(status.outcome) && recorder.uploads && recording.status !== "held";

/** Gives the name of the level after a ranked one that has been won. @param {Game} game */
export function nextLevel(game) {
  const { info, setup, status } = game;
  return rankedLevel(game) && status.outcome === "won"
    ? info.levels[levelIndex(info, setup.level) + 1]?.name
    : undefined;
}

/** The level that is being played, whole. @param {Pick<Game, "info" | "level">} game @returns {Record<string, unknown>} */
const levelOf = ({ info, level }) =>
  Object(level && typeof level === "object" ? level : info.levels[levelIndex(info, level)]);

/** Gives the most shots in which a puzzle earns three stars, and two, if it has a par. @param {Game} game */
export function shotLimits(game) {
  const par = Number(levelOf(game).par);
  return par ? [par, Math.ceil(1.5 * par)] : [];
}

/** Gives how far along the track, in per cent, its two stars lie, if it has any. @param {Pick<Game, "info" | "level">} game */
export function starPlaces(game) {
  const first = Number(levelOf(game).star_at);
  return first ? [first, Math.ceil((first + 100) / 2)] : [];
}

/** A win earns three stars, less one for each limit that was passed. @param {Game} game */
export function starsOf(game) {
  const { status, turns } = game;
  if (status.outcome !== "won") return 0;
  const overPar = shotLimits(game).filter((most) => turns.length > most);
  const overrun = starPlaces(game).filter((place) => status.peak_danger >= place);
  return 3 - overPar.length - overrun.length;
}

export class Progress {
  #game;
  #level;
  #id;
  #saved = { tick: 0, turns: 0 };
  /** The recording that has been kept as finished. It is kept once, so that a refused game stays dropped. */
  #finishedId = "";

  /** @param {Game} game A new one, or one that is about to be resumed. */
  constructor(game) {
    this.#game = game;
    this.#level = rankedLevel(game);
    this.#id = game.recording.id;
    const bookmark = bookmarkOf(game.recording.id);
    /** The best score before this game. */
    this.best = bookmark?.best ?? (this.#level ? bestOn(game.info.name, this.#level).score : 0);
    /** The tick at which the player left it. */
    this.reached = bookmark?.tick;
    game.setup.beat ||= bookmark?.beat;
    if (this.#level && !game.setup.backdrop) writeStored(`level.${game.info.name}`, this.#level);
  }

  /** Whether the game is one of those that have a best score. */
  get ranked() {
    return Boolean(this.#level);
  }

  /** Whether the recorder has forked the game since the last call, as it does when two tabs go on with it. */
  takeFork() {
    const old = this.#id;
    this.#id = this.#game.recording.id;
    return this.#id !== old;
  }

  /** Saves after each turn and each second, since a phone may end a page with no warning. */
  step() {
    const { status, turns } = this.#game;
    if (turns.length > this.#saved.turns || status.tick >= this.#saved.tick + TICKS_PER_SECOND) this.save();
  }

  save() {
    const { info, seed, setup, status, turns, recording, begun, ended } = this.#game;
    const { tick, score } = status;
    this.#saved = { tick, turns: turns.length };
    if (this.#level) saveResult(info.name, this.#level, { score, seed, stars: starsOf(this.#game) });
    if (this.#level && isEnterable(this.#game) && this.#finishedId !== recording.id) {
      this.#finishedId = recording.id;
      saveFinished(info.name, this.#level, { id: recording.id, key: recording.key, score, entered: false });
    }
    if (!begun || setup.sandbox) return;
    if (ended) dropBookmark(recording.id);
    else saveBookmark({ id: recording.id, tick, score, best: this.best, beat: setup.beat });
  }
}
