// Makes this browser look like the player's, and keeps it silent.

import { FEATURES, hasFeature, homeOf } from "../common/features.js";
import { define, globals, prototypeOf, replace, words, wrapMethod } from "../common/patch.js";

const never = () => new Promise(() => {});
const nothing = () => {};

/** What stands in for a feature that the player's browser had, where this one lacks it or forbids it in the frame. @type {Record<string, unknown>} */
const STAND_INS = {
  TouchEvent: class TouchEvent extends UIEvent {},
  webkitAudioContext: globals.AudioContext,
  "Navigator.vibrate": () => true,
  "Navigator.share": never,
  "Navigator.getGamepads": () => [],
  "Navigator.serviceWorker": Object.assign(new EventTarget(), {
    register: never,
    getRegistrations: never,
    getRegistration: never,
    ready: never(),
  }),
  "Navigator.wakeLock": { request: never },
  "Navigator.clipboard": { writeText: never },
  "Element.webkitRequestFullscreen": nothing,
  "Crypto.randomUUID": nothing,
};
const OBSERVED = words("orientation Navigator.deviceMemory Navigator.standalone");

/** Call it before anything is observed. @param {string[]} features Those that the player's browser had. */
export function imitateFeatures(features) {
  for (const feature of FEATURES) {
    const [owner, name] = homeOf(feature);
    if (!features.includes(feature)) {
      if (!Reflect.deleteProperty(owner, name)) owner[name] = undefined;
    } else if (!hasFeature(feature) || feature === "Navigator.serviceWorker") {
      if (OBSERVED.includes(feature)) define(owner, name, { get: nothing });
      else replace(owner, name, STAND_INS[feature] ?? {});
    }
  }
  for (const owner of [window, Document.prototype, HTMLElement.prototype]) {
    for (const type of words("touchstart touchmove touchend touchcancel")) {
      if (features.includes("ontouchstart")) defineHandler(owner, type);
      else Reflect.deleteProperty(owner, `on${type}`);
    }
  }
}

/** A browser with no touch screen has no properties such as ontouchstart. @param {object} owner @param {string} type */
function defineHandler(owner, type) {
  /** @type {WeakMap<object, EventListener | null>} */
  const handlers = new WeakMap();
  define(owner, `on${type}`, {
    get() {
      return handlers.get(this) ?? null;
    },
    /** @this {EventTarget} */
    set(handler) {
      if (!handlers.has(this)) this.addEventListener(type, (event) => handlers.get(this)?.call(this, event));
      handlers.set(this, handler);
    },
  });
}

/** Takes away what would make a noise, block, or throw only because of the frame. */
export function quieten() {
  for (const className of ["AudioScheduledSourceNode", "AudioBufferSourceNode"]) {
    for (const name of ["start", "stop"]) {
      wrapMethod(prototypeOf(className), name, (real, self, args) =>
        self.context instanceof OfflineAudioContext ? real.apply(self, args) : undefined,
      );
    }
  }
  for (const name of ["alert", "print", "open"]) replace(window, name, () => null);
  replace(window, "prompt", () => "•••");
  replace(Navigator.prototype, "sendBeacon", () => true);
  replace(HTMLFormElement.prototype, "submit", nothing);
  // No real pointer is down, so capturing one would throw.
  for (const name of ["setPointerCapture", "releasePointerCapture"]) replace(Element.prototype, name, nothing);
  for (const name of ["pushState", "replaceState"]) {
    wrapMethod(History.prototype, name, (_, self, [state]) => replaceState.call(self, state, ""));
  }
}

const { replaceState } = History.prototype;
