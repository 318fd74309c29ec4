// The player's settings, best scores and bookmarks, in localStorage. Where that is refused, they last as long as the page.

/** @import { Info, Level } from "../engine/types.js" */

/**
 * The best score on a level with its seed, and the most stars, which may be another game's.
 * @typedef {{score: number, seed: string, won: boolean, stars: number}} Best
 */

/**
 * What the page knows of an unfinished game beyond its recording. localStorage is written at once, so unlike the outbox
 * it can be relied on while the page unloads.
 * @typedef {object} Bookmark
 * @property {string} id The recording's.
 * @property {number} tick How far the game has gone.
 * @property {number} score
 * @property {number} best The best score before it.
 * @property {number} [beat] A friend's score.
 */

/**
 * A level's best game that can be entered on a leaderboard. It is kept apart from the best score, which may be that of
 * a game that was quit or played with uploads off.
 * @typedef {object} Finished
 * @property {string} id The recording's.
 * @property {string} key The recording's.
 * @property {number} score
 * @property {boolean} entered
 */

const MAX_BOOKMARKS = 12;

/** @type {Map<string, unknown>} */
const unsaved = new Map();

/** @param {string} name @returns {any} Null if nothing is stored. */
export function readStored(name) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(`tidemark.${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} value */
export function writeStored(name, value) {
  try {
    localStorage.setItem(`tidemark.${name}`, JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

/**
 * Gives a level's place among the game's, or -1 for a player's own.
 * @param {Info} info @param {Level} level
 */
export function levelIndex(info, level) {
  if (typeof level !== "string") return level ? -1 : 0;
  return info.levels.findIndex(({ name }) => name.toLowerCase() === level.trim().toLowerCase());
}

/** @param {string} game @param {string} level A built-in or published level's name. @returns {Best} */
export function bestOn(game, level) {
  const best = { score: 0, seed: "", won: false, ...readStored(`best.${game}.${level}`) };
  // Earlier releases stored a win without its stars.
  return { stars: Number(best.won), ...best };
}

/** @param {string} game @param {string} level @param {Omit<Best, "won">} result A win has at least one star. */
export function saveResult(game, level, result) {
  const best = bestOn(game, level);
  if (result.score <= best.score && result.stars <= best.stars) return;
  const stars = Math.max(best.stars, result.stars);
  writeStored(`best.${game}.${level}`, { ...(result.score > best.score ? result : best), won: stars > 0, stars });
}

/** @param {string} game @param {string} level @returns {Finished | null} */
export const finishedOn = (game, level) => readStored(`finished.${game}.${level}`);

/**
 * Keeps the better of this game and the stored one. An equal score replaces one that is not entered, since a fork gives
 * a game a new id.
 * @param {string} game @param {string} level @param {Finished} finished
 */
export function saveFinished(game, level, finished) {
  const { score = 0, entered = true } = finishedOn(game, level) ?? {};
  if (finished.score > score || (finished.score === score && !entered))
    writeStored(`finished.${game}.${level}`, finished);
}

/** Forgets a finished game, on whichever level it is. @param {string} id A recording's. */
export function dropFinished(id) {
  for (const name of storedNames()) {
    if (name.startsWith("finished.") && readStored(name)?.id === id) writeStored(name, null);
  }
}

function storedNames() {
  const names = [...unsaved.keys()];
  try {
    return names.concat(Object.keys(localStorage).map((key) => key.replace(/^tidemark\./, "")));
  } catch {
    return names;
  }
}

/** The newest is first. @returns {Bookmark[]} */
const readBookmarks = () => readStored("bookmarks") ?? [];

/** @param {string} id A recording's. */
export const bookmarkOf = (id) => readBookmarks().find((bookmark) => bookmark.id === id);

/** It keeps the stored one if another tab has gone further with the same game. @param {Bookmark} bookmark */
export function saveBookmark(bookmark) {
  const stored = readBookmarks();
  if (stored.some(({ id, tick }) => id === bookmark.id && tick > bookmark.tick)) return;
  writeStored("bookmarks", [bookmark, ...stored.filter(({ id }) => id !== bookmark.id)].slice(0, MAX_BOOKMARKS));
}

/** @param {string} id A recording's. */
export function dropBookmark(id) {
  writeStored(
    "bookmarks",
    readBookmarks().filter((bookmark) => bookmark.id !== id),
  );
}
