// The player's settings, best scores and bookmarks, in localStorage. Where that is refused, they last as long as the page.

/** @import { Info, Level } from "../engine/types.js" */

/** The best game on a level. @typedef {{score: number, seed: string, won: boolean}} Best */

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
export const bestOn = (game, level) => ({ score: 0, seed: "", won: false, ...readStored(`best.${game}.${level}`) });

/** @param {string} game @param {string} level @param {Best} result */
export function saveResult(game, level, result) {
  const best = bestOn(game, level);
  if (result.score <= best.score && (best.won || !result.won)) return;
  writeStored(`best.${game}.${level}`, { ...(result.score > best.score ? result : best), won: best.won || result.won });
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
