// The bundler puts these in place of the globals of the same names in the outbox's modules, so that uploading uses
// the real clock, chance and storage, and makes no steps.

import { dateNow, getRandomValues, performanceNow, random, fetch as realFetch } from "../common/native.js";
import { ownResponses } from "../common/promises.js";

export { clearTimeout, setTimeout } from "../common/native.js";
export { dateNow, getRandomValues, performanceNow, random };

const openStorage = /** @type {() => Storage} */ (Object.getOwnPropertyDescriptor(window, "localStorage")?.get);

export const localStorage = {
  getItem: (/** @type {string} */ key) => openStorage.call(window).getItem(key),
  setItem: (/** @type {string} */ key, /** @type {string} */ value) => openStorage.call(window).setItem(key, value),
};

/** @param {string} url @param {RequestInit} options */
export async function fetch(url, options) {
  const response = await realFetch(url, options);
  ownResponses.add(response);
  return response;
}
