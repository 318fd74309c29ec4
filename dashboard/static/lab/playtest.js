// Has the bots play the draft, and shows what the server makes of their games.

import { byId, find, messageOf, settings } from "./page.js";
import { post } from "./server.js";

const results = byId("results");
const progress = byId("progress");

/** The text that the results are of. @type {string | undefined} */
let tested;
/** @type {AbortController | undefined} */
let running;

/** @param {() => string} draft Gives the text, which may change while the bots play. @param {string} seed */
export async function runBots(draft, seed) {
  running?.abort();
  running = new AbortController();
  const { signal } = running;
  const text = draft();
  const choice = (/** @type {string} */ name) => find(`#plan [name=${name}]`, HTMLSelectElement).value;
  progress.textContent = "The bots are playing…";
  results.ariaBusy = "true";
  try {
    const response = await post(settings.playtest, { seed, bot: choice("bot"), games: choice("games") }, text, signal);
    results.innerHTML = await response.text();
    tested = text;
    results.ariaBusy = "false";
    noteEdit(draft());
    results.scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (signal.aborted) return;
    results.ariaBusy = "false";
    progress.textContent = messageOf(error);
  }
}

/** Says so when the results are not of the text as it now is. @param {string} text */
export function noteEdit(text) {
  if (results.ariaBusy === "true") return;
  const stale = tested !== undefined && tested !== text;
  progress.textContent = stale ? "The level has changed since these results." : "";
}
