// Keeps what a player has achieved on the device: best scores, the level last played, and how far a game has gone.

import { TICKS_PER_SECOND } from "../engine/types.js";
import {
  bestOn,
  bookmarkOf,
  dropBookmark,
  levelIndex,
  saveBookmark,
  saveResult,
  writeStored,
} from "../page/storage.js";

/** @import { Game } from "./game.js" */

/** Gives the built-in or published level on which a game counts for best scores, if it does. @param {Game} game */
export const rankedLevel = ({ info, setup }) =>
  setup.sandbox ? undefined : info.levels[levelIndex(info, setup.level)]?.name;

/** Gives the name of the level after a ranked one that has been won. @param {Game} game */
export function nextLevel(game) {
  const { info, setup, status } = game;
  return rankedLevel(game) && status.outcome === "won"
    ? info.levels[levelIndex(info, setup.level) + 1]?.name
    : undefined;
}

export class Progress {
  #game;
  #level;
  #saved = { tick: 0, turns: 0 };

  /** @param {Game} game A new one, or one that is about to be resumed. */
  constructor(game) {
    this.#game = game;
    this.#level = rankedLevel(game);
    const bookmark = bookmarkOf(game.recording.id);
    /** The best score before this game. */
    this.best = bookmark?.best ?? (this.#level ? bestOn(game.info.name, this.#level).score : 0);
    /** The tick at which the player left it. */
    this.reached = bookmark?.tick;
    game.setup.beat ||= bookmark?.beat;
    if (this.#level) writeStored(`level.${game.info.name}`, this.#level);
  }

  /** Saves after each turn and each second, since a phone may end a page with no warning. */
  step() {
    const { status, turns } = this.#game;
    if (turns.length > this.#saved.turns || status.tick >= this.#saved.tick + TICKS_PER_SECOND) this.save();
  }

  save() {
    const { info, seed, setup, status, turns, recording, begun, ended } = this.#game;
    const { tick, score, outcome } = status;
    this.#saved = { tick, turns: turns.length };
    if (this.#level) saveResult(info.name, this.#level, { score, seed, won: outcome === "won" });
    if (!begun || setup.sandbox) return;
    if (ended) dropBookmark(recording.id);
    else saveBookmark({ id: recording.id, tick, score, best: this.best, beat: setup.beat });
  }
}
