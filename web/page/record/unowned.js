// Notes the game's use of what the script cannot repeat, and the moments of its console messages.

import { listen } from "../common/native.js";
import { prototypeOf, words, wrapConstructor, wrapMethod } from "../common/patch.js";
import { secrets } from "../common/privacy.js";
import { visit } from "../common/visit.js";

const CONSTRUCTORS = "Worker SharedWorker WebSocket WebTransport EventSource RTCPeerConnection BroadcastChannel";
/** A class, one of its methods, and what to call its use. */
const METHODS = [
  ["IDBFactory", "open", "IndexedDB"],
  ["CacheStorage", "open", "the Cache API"],
  ["MediaDevices", "getUserMedia", "the camera or microphone"],
  ["Element", "animate", "Web Animations"],
  ["GPU", "requestAdapter", "WebGPU"],
];
const PIXEL_READS = [
  ["CanvasRenderingContext2D", "getImageData"],
  ["WebGLRenderingContext", "readPixels"],
  ["WebGL2RenderingContext", "readPixels"],
];
/** A rerun that finds this note draws everything. */
export const PIXELS = "pixels read from the screen";

/** @param {string} what */
const noteUnowned = (what) => visit.mode.note("unowned", what);

/** @param {string} root The address of the build's folder. @param {() => void} onMessage */
export function noteUnownedUse(root, onMessage) {
  for (const name of words(CONSTRUCTORS)) {
    wrapConstructor(window, name, (make, args) => {
      noteUnowned(name);
      return make(args);
    });
  }
  for (const [className, name, what = PIXELS] of [...METHODS, ...PIXEL_READS]) {
    wrapMethod(prototypeOf(className), name, (real, self, args) => {
      const isOutbox = `${args[0]}`.startsWith("tidemark ");
      if (!isOutbox && self.canvas?.isConnected !== false) noteUnowned(what);
      return real.apply(self, args);
    });
  }
  listen(document, "load", ({ target: { localName, src } }) => {
    if (localName === "iframe") noteUnowned("a child frame");
    if (localName === "script" && /^http/.test(src) && !src.startsWith(root)) {
      noteUnowned(`a script from ${new URL(src).host}, outside the build`);
    }
  });
  wrapMethod(window, "prompt", (real, self, args) => {
    visit.mode.note("withheld", "text typed into a prompt");
    const text = real.apply(self, args);
    secrets.set("prompt", text ?? "");
    return text;
  });
  // A rerun writes the messages again, so their text is not recorded.
  for (const level of words("log info warn error")) {
    wrapMethod(console, level, (real, self, args) => {
      onMessage();
      return real.apply(self, args);
    });
  }
}
