// The leaderboard entries that are waiting on this device. Every player's page sends them.

import { Entries } from "../host/entries.js";
import { recorder } from "./recording.js";
import { dropFinished, writeStored } from "./storage.js";

export const entries = new Entries(recorder);

// The player learns of a late refusal when they next look at a leaderboard.
entries.addEventListener("answer", (event) => {
  const { cause, recording } = /** @type {CustomEvent} */ (event).detail;
  if (!cause) return;
  writeStored("refusal", cause);
  dropFinished(recording);
});
