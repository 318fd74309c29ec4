// Gets the levels that are published for this player, and keeps the last copy for when the server is out of reach.

import { playerId, readSetting, uploadsAllowed, writeSetting } from "../../static/recorder/settings.js";
import { setTimeout } from "../common/native.js";
import { newName } from "../common/visit.js";
import { fetch } from "./recorder-globals.js";
import { hold } from "./schedule.js";

/** How long a game waits for the server before it gets the last copy. */
const WAIT_MS = 1500;

/** Gives them as JSON. @param {string} url The game's route. */
export function publishedLevels(url, build = "") {
  const refresh = async () => {
    const { levels } = await (
      await fetch(`${url}?build=${build}&player=${uploadsAllowed() ? playerId() : ""}`, {})
    ).json();
    if (levels) writeSetting(url, JSON.stringify(levels));
  };
  const wait = () =>
    new Promise((resolve) => {
      setTimeout(resolve, WAIT_MS);
      refresh().then(resolve, resolve);
    });
  return hold(newName("levels"), wait, "device").then(() => readSetting(url) ?? "[]");
}
