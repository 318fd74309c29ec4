// Makes steps of the game's timers, frames and promises as the browser runs them.
//
// None runs until the page has been parsed, since a rerun could not put one between two of its scripts.

import {
  clearTimeout,
  listen,
  performanceNow,
  queueTask,
  requestAnimationFrame,
  setInterval,
  setTimeout,
} from "../common/native.js";
import { frameCallbacks, ownTimers, runFrame, runTimer, timers, timersDueAt } from "../common/timers.js";
import { visit } from "../common/visit.js";
import { addNote, addStep } from "./journal.js";

/** A script that never arrives must not hold up the game for good. */
const MAX_PARSING_WAIT_MS = 3000;

/** What waits for the end of parsing, or null after it. @type {Map<unknown, () => void> | null} */
let waiting = new Map();

export const isParsing = () => waiting !== null;

/** Runs a step now, or after parsing. Of those that wait under one key, only the last runs. @param {unknown} key @param {() => void} step */
export function whenParsed(key, step) {
  if (!waiting) return step();
  if (waiting.size === 0) setTimeout(endParsing, MAX_PARSING_WAIT_MS);
  waiting.delete(key);
  waiting.set(key, step);
}

export function endParsing() {
  if (waiting && document.readyState === "loading")
    visit.mode.note("unowned", "timers that ran while the page was loading");
  for (const step of waiting?.values() ?? []) queueTask(step);
  waiting = null;
}

/** @param {import("../common/timers.js").Timer} timer */
function startTimer(timer) {
  function step() {
    if (!timers.has(timer.id)) return;
    const now = Math.max(Math.floor(performanceNow()), visit.now);
    // A timer is found by when it was due, which stays right when a rerun has other timers too.
    addStep(now, ["timer", timersDueAt(timer.due).indexOf(timer)], { late: now - timer.due });
    runTimer(timer);
  }
  const handle = (timer.repeats ? setInterval : setTimeout)(() => whenParsed(timer, step), timer.delay);
  timer.cancel = () => clearTimeout(handle);
}

let frameRequested = false;

function requestFrame() {
  if (frameRequested) return;
  frameRequested = true;
  whenParsed(requestFrame, () =>
    requestAnimationFrame((time) => {
      frameRequested = false;
      if (frameCallbacks.size === 0) return;
      addStep(time, ["frame"]);
      runFrame();
    }),
  );
}

export function recordTimers() {
  ownTimers(startTimer, requestFrame);
  listen(window, "DOMContentLoaded", endParsing);
}

/** Notes code that has run while the page was being parsed, and so before its step. @param {string} name */
export const noteIfEarly = (name) => isParsing() && addNote("early", name);

/** @type {import("../common/promises.js").Hold} */
export const hold = (name, start, kind) =>
  new Promise((resolve, reject) => {
    /** @param {(value: unknown) => void} settle @param {string} failure @param {unknown} value */
    function inStep(settle, failure, value) {
      const step = () =>
        whenParsed(name, () => {
          addStep(performanceNow(), ["settle", name, failure]);
          settle(value);
        });
      // Any other promise may have settled within a step. A module has just run, and no step may come between.
      if (kind !== "module") return queueTask(step);
      noteIfEarly(name);
      step();
    }
    start().then(
      (value) => inStep(resolve, "", value),
      (error) => inStep(reject, error?.name || "Error", error),
    );
  });
