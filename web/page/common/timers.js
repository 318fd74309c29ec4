// The game's timers and animation frames. They run only when the recorder or the player makes a step of them.

import { globals, replace } from "./patch.js";
import { nested, visit } from "./visit.js";

/** @typedef {{id: number, due: number, delay: number, repeats: boolean, run: () => void, cancel?: () => void}} Timer */

/** How long an idle callback is told that it may take. */
const IDLE_MS = 8;

/** In the order in which they were set. @type {Map<number, Timer>} */
export const timers = new Map();
/** @type {Map<number, FrameRequestCallback>} */
export const frameCallbacks = new Map();

/** Lists the timers that are due at one time, in order. @param {number} due */
export const timersDueAt = (due) => [...timers.values()].filter((timer) => timer.due === due);

/** Reports what a callback throws as the browser would, and goes on. @param {() => void} callback */
export function call(callback) {
  try {
    nested(callback);
  } catch (error) {
    reportError(error);
  }
}

/** @param {Timer} timer */
export function runTimer(timer) {
  if (timer.repeats) timer.due = visit.now + timer.delay;
  else timers.delete(timer.id);
  call(timer.run);
}

export function runFrame() {
  const time = visit.now;
  for (const [id, callback] of [...frameCallbacks]) {
    if (frameCallbacks.delete(id)) call(() => callback(time));
  }
}

/** @param {(timer: Timer) => void} onTimer A timer has been set. @param {() => void} onFrame A frame has been asked for. */
export function ownTimers(onTimer, onFrame) {
  let lastId = 0;

  /** @param {boolean} repeats */
  const setter =
    (repeats) =>
    /** @param {unknown} handler @param {any} [wait] @param {unknown[]} args */
    (handler, wait, ...args) => {
      const delay = Math.max(wait | 0, 0);
      const run = () => (typeof handler === "function" ? handler.apply(window, args) : globals.eval(`${handler}`));
      const timer = { id: ++lastId, due: visit.now + delay, delay, repeats, run };
      timers.set(timer.id, timer);
      onTimer(timer);
      return timer.id;
    };

  /** @param {unknown} id */
  function clear(id) {
    timers.get(Number(id))?.cancel?.();
    timers.delete(Number(id));
  }

  /** @param {IdleRequestCallback} callback */
  function runIdle(callback) {
    const end = visit.now + IDLE_MS;
    callback({ didTimeout: false, timeRemaining: () => Math.max(end - window.performance.now(), 0) });
  }

  const replacements = {
    setTimeout: setter(false),
    setInterval: setter(true),
    clearTimeout: clear,
    clearInterval: clear,
    requestIdleCallback: (/** @type {IdleRequestCallback} */ callback) => setter(false)(runIdle, 1, callback),
    cancelIdleCallback: clear,
    requestAnimationFrame(/** @type {FrameRequestCallback} */ callback) {
      frameCallbacks.set(++lastId, callback);
      onFrame();
      return lastId;
    },
    cancelAnimationFrame: (/** @type {number} */ id) => void frameCallbacks.delete(id),
  };
  for (const [name, value] of Object.entries(replacements)) {
    replace(window, name, value);
    const prefixed = `webkit${name[0].toUpperCase()}${name.slice(1)}`;
    if (prefixed in window) replace(window, prefixed, value);
  }
}
