// The browser's calls that answer later. The moment of each answer is a step.

import { globals, prototypeOf, words, wrapAccessor, wrapMethod } from "./patch.js";
import { newName, visit } from "./visit.js";

/**
 * Gives a promise that settles in a step of its own.
 * @callback Hold
 * @param {string} name
 * @param {() => Promise<unknown>} start Makes the real call.
 * @param {"computed" | "device" | "module"} kind
 *   A rerun makes a computed call at once, a module's call only in its step, and a device's call never.
 * @returns {Promise<any>}
 */

/** Methods by their class, or by the object that has them. */
const COMPUTED = {
  window: "createImageBitmap",
  WebAssembly: "compile instantiate compileStreaming instantiateStreaming",
  Response: "arrayBuffer blob bytes json text",
  Blob: "arrayBuffer bytes text",
  ReadableStreamDefaultReader: "read",
  HTMLImageElement: "decode",
  FontFace: "load",
  FontFaceSet: "load",
  SubtleCrypto: "digest",
  OfflineAudioContext: "startRendering",
};
const DEVICE = {
  AudioContext: "resume suspend close",
  HTMLMediaElement: "play",
  Element: "requestFullscreen requestPointerLock",
  Document: "exitFullscreen",
  ScreenOrientation: "lock",
  Clipboard: "writeText",
  Navigator: "share",
};

/** The responses to the recorder's own uploads. @type {WeakSet<object>} */
export const ownResponses = new WeakSet();

/** @param {Hold} hold @returns {(load: () => Promise<unknown>) => Promise<unknown>} What a dynamic import goes through. */
export function ownPromises(hold) {
  for (const [kind, table] of /** @type {const} */ ([
    ["computed", COMPUTED],
    ["device", DEVICE],
  ])) {
    for (const [owner, names] of Object.entries(table)) {
      for (const name of words(names)) {
        wrapMethod(prototypeOf(owner) ?? globals[owner], name, (real, self, args) => {
          // Some browsers' requestPointerLock gives no promise.
          const start = async () => real.apply(self, args);
          return visit.outside || ownResponses.has(self) ? start() : hold(newName(name), start, kind);
        });
      }
    }
  }
  wrapMethod(prototypeOf("BaseAudioContext"), "decodeAudioData", (real, self, [data, onDone, onFailure]) => {
    const decoded = hold(newName("decode"), () => real.call(self, data), "computed");
    if (onDone || onFailure) decoded.then(onDone, onFailure);
    return decoded;
  });
  wrapAccessor(prototypeOf("FontFaceSet"), "ready", "get", (real, self) =>
    hold(newName("fonts"), () => real.call(self), "computed"),
  );
  return (load) => hold(newName("import"), load, "module");
}
