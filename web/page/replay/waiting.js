// Waits for the real loads that a step depends on.

import { clearTimeout, listen, performanceNow, queueTask, setTimeout } from "../common/native.js";

/** A file of the build that takes longer than this is taken to have failed. */
const MAX_LOAD_MS = 30_000;
/** How long a whole rerun waits for things that the game may never ask for. */
let patienceMs = 2000;
const MAX_PATIENCE_PER_STEP_MS = 500;

export const nextTask = () => new Promise((resolve) => queueTask(() => resolve(undefined)));

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Waits until a promise has settled in either way. @param {Promise<unknown>} load */
export function loaded(load) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, MAX_LOAD_MS);
    const done = () => resolve(clearTimeout(timer));
    load.then(done, done);
  });
}

/** @type {Set<Promise<unknown>>} */
export const loads = new Set();

/** No step runs until this load is over, so whatever had loaded in play has loaded in the rerun. @param {Promise<unknown>} load */
export function track(load) {
  /** @type {Promise<unknown>} */
  const over = loaded(load).then(() => loads.delete(over));
  loads.add(over);
}

/**
 * Waits briefly for what a step needs. It is missing if code that the script does not own has yet to run, or if the
 * step was another script's, or another build's.
 * @param {() => unknown} isReady
 */
export async function waitBriefly(isReady) {
  const began = performanceNow();
  while (!isReady() && performanceNow() - began < Math.min(patienceMs, MAX_PATIENCE_PER_STEP_MS)) await sleep(2);
  patienceMs -= performanceNow() - began;
}

/** @type {WeakMap<object, {types: string[], done: () => void}>} */
const awaited = new WeakMap();

/** Tells of a real event, which its listeners may not get to see. @param {Event} event */
export function noteArrival({ target, type, isTrusted }) {
  const wait = target && awaited.get(target);
  if (isTrusted && wait?.types.includes(type)) wait.done();
}

/** Waits for a real event. A new wait on the same target ends the old, as a new load does. @param {EventTarget} target @param {string[]} types */
export function arrival(target, ...types) {
  awaited.get(target)?.done();
  for (const type of types) listen(target, type, noteArrival);
  return new Promise((resolve) => awaited.set(target, { types, done: () => resolve(undefined) }));
}
