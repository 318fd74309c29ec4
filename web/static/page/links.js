// Addresses of games, and the dialog that hands one to a friend.

import { find, formatNumber, onCommand, setText, show, site } from "./page.js";

/** @import { Level } from "../engine/types.js" */

// Proxies refuse long addresses, so a larger level goes after the "#", which is never sent.
const MAX_QUERY_LENGTH = 4000;
const DAY_MS = 24 * 60 * 60 * 1000;

/**
 * @param {string} game
 * @param {{seed?: string, level?: Level, beat?: number}} [options] `beat` is a friend's score.
 */
export function playLink(game, { seed, level, beat } = {}) {
  const url = new URL(`${site.base}play/${encodeURIComponent(game)}`, location.href);
  if (seed) url.searchParams.set("seed", seed);
  if (level) {
    const text = typeof level === "string" ? level : JSON.stringify(level);
    const pair = String(new URLSearchParams({ level: text }));
    if (pair.length > MAX_QUERY_LENGTH) url.hash = pair;
    else url.searchParams.set("level", text);
  }
  if (beat) url.searchParams.set("beat", String(beat));
  return url.href;
}

/** The date in UTC, so that friends everywhere share it: "20261225". @param {number} [days] From today. */
export const dailySeed = (days = 0) =>
  new Date(Date.now() + days * DAY_MS).toISOString().slice(0, 10).replaceAll("-", "");

/** Gives the UTC day whose daily seed this is, or null for any other seed. @param {string} seed */
export function dayOf(seed) {
  const [, year, month, day] = /^(20\d\d)(\d\d)(\d\d)$/.exec(seed) ?? [];
  const date = new Date(`${year}-${month}-${day}`);
  return year && date.getUTCDate() === Number(day) ? date : null;
}

/** Short enough to read out. */
export const randomSeed = () => String(crypto.getRandomValues(new Uint32Array(1))[0]);

/** @type {HTMLInputElement} */
const link = find("#share-link");

/** @param {string} game @param {{seed: string, level: Level, beat: number}} options */
export function challenge(game, options) {
  const dare = options.beat ? `Can they beat ${formatNumber(options.beat)}?` : "Who will score more?";
  setText(find("#share-text"), `This link deals your friend the very same pieces. ${dare}`);
  setText(find("#share-status"), "");
  link.value = playLink(game, options);
  show("share");
}

find('[data-do="send-link"]').hidden = !navigator.share;
// Sharing is rejected when the player backs out of it.
onCommand("send-link", () => navigator.share({ url: link.value }).catch(() => {}));
onCommand("copy-link", async () => {
  link.select();
  let copied = true;
  try {
    await navigator.clipboard.writeText(link.value);
  } catch {
    // Over plain HTTP there is no Clipboard API.
    copied = document.execCommand("copy");
  }
  setText(find("#share-status"), copied ? "Copied." : "Copy the link from the box above.");
});
