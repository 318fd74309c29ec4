// Runs a build away from the page, so that one which hangs cannot hang the page. runner.js is the other end.

import { Rerun } from "./rerun.js";
import { findChange, pieceHistory, sample } from "./trace.js";

/** @import { Moment } from "./playhead.js" */
/** @import { FieldPath, Recording, Wanted } from "./types.js" */

const BEAT_MS = 250;

/** @type {Rerun} */
let rerun;
let lastBeat = 0;

/** A heartbeat, which tells the page that a long call has not hung. */
function beat() {
  if (performance.now() - lastBeat < BEAT_MS) return;
  lastBeat = performance.now();
  postMessage({ beat: true });
}

export const calls = {
  /**
   * @param {string} host The address of engine/machine.js.
   * @param {WebAssembly.Module} module @param {Recording} recording @param {number} end
   */
  async open(host, module, recording, end) {
    /** @type {typeof import("../../../web/static/engine/machine.js")} */
    const { loadMachine } = await import(host);
    const machine = await loadMachine(module);
    rerun = new Rerun(machine, () => loadMachine(module), recording, end, beat);
    await rerun.firstPass();
    return { info: machine.games.find(({ name }) => name === recording.game), last: rerun.last, panic: rerun.panic };
  },

  /** @param {Moment} moment @param {Wanted} wanted */
  frame: (moment, wanted) => rerun.frame(moment, wanted),

  /** @param {FieldPath} path @param {number} from @param {boolean} back */
  findChange: (path, from, back) => findChange(rerun, path, from, back),
  /** @param {FieldPath} path @param {number} count */
  sample: (path, count) => sample(rerun, path, count),
  /** @param {number} id @param {number} seen */
  pieceHistory: (id, seen) => pieceHistory(rerun, id, seen),
};

addEventListener("message", async ({ data: { name, args } }) => {
  lastBeat = performance.now();
  try {
    postMessage({ answer: await /** @type {any} */ (calls)[name](...args) });
  } catch (error) {
    const { name, message } = /** @type {Error} */ (error);
    postMessage({ failure: name === "EnginePanic" ? `the engine panicked: ${message}` : message });
  }
});
