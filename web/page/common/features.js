// The parts of the browser's API that games look for, and that only some browsers have.

import { globals, prototypeOf, words } from "./patch.js";

export const FEATURES = words(
  "ontouchstart TouchEvent orientation chrome safari requestIdleCallback AudioContext webkitAudioContext " +
    "OffscreenCanvas Navigator.userAgentData Navigator.deviceMemory Navigator.standalone Navigator.vibrate " +
    "Navigator.getGamepads Navigator.serviceWorker Navigator.share Navigator.connection Navigator.gpu " +
    "Navigator.wakeLock Navigator.clipboard Element.requestFullscreen Element.webkitRequestFullscreen " +
    "Element.requestPointerLock Crypto.randomUUID Crypto.subtle",
);

/** Gives the object that would have a feature, and its name there. @param {string} feature @returns {[any, string]} */
export function homeOf(feature) {
  const [first, second] = feature.split(".");
  return second ? [prototypeOf(first), second] : [globals, first];
}

/** @param {string} feature */
export function hasFeature(feature) {
  const [owner, name] = homeOf(feature);
  return name in owner;
}
