// The player: it takes the recording script's place in a build's page, in a fenced frame.
//
// The frame's name holds its task as JSON, since that can be read before any of the game's scripts run. The player then
// sends its parent a port, and all else goes through that.

import { digest } from "../common/checks.js";
import { listen, setInterval } from "../common/native.js";
import { outside } from "../common/visit.js";
import { PIXELS } from "../record/unowned.js";
import { drawing } from "./drawing.js";
import { Rerun } from "./rerun.js";
import { answerViewer } from "./view.js";
import { nextTask, sleep } from "./waiting.js";

/**
 * Without `check` the frame answers the viewer.
 * @typedef {{visit: import("./rerun.js").Visit, check?: {until: number}}} Task
 */

/** The parent takes a long silence for a hang. */
const ALIVE_INTERVAL_MS = 500;

const { port1: port, port2 } = new MessageChannel();
const loaded = new Promise((resolve) => listen(window, "load", resolve)).then(nextTask);

/** Reruns the visit up to a tick, and sends what it finds. @param {Rerun} rerun @param {Task["visit"]} visit @param {number} until */
async function check(rerun, visit, until) {
  const readsPixels = visit.payloads.some(({ notes }) => notes?.some(([, , what]) => what === PIXELS));
  drawing.skip = readsPixels ? "none" : "all";
  await loaded;
  const last = rerun.lastStepBy(until);
  await rerun.advance(last);
  // A rejection is reported a task after it happens.
  await sleep(0);
  const why = outside(() => rerun.whyNoGame());
  if (why) return fail(`no game ran: ${why}`);
  const { hash, names, values } = outside(digest);
  const state = names.map((name, i) => [name, values[i]]);
  port.postMessage({
    type: "found",
    ...rerun.findings,
    step: last,
    tick: rerun.tickOf(rerun.steps[last]),
    hash,
    state,
  });
}

/** @param {unknown} error */
function fail(error) {
  port.postMessage({ type: "failed", message: `${error}` });
}

try {
  parent.postMessage("tidemark", "*", [port2]);
  setInterval(() => port.postMessage({ type: "alive" }), ALIVE_INTERVAL_MS);
  /** @type {Task} */
  const task = JSON.parse(window.name);
  window.name = "";
  const rerun = new Rerun(task.visit);
  if (task.check) check(rerun, task.visit, task.check.until).catch(fail);
  else outside(() => answerViewer(rerun, port, loaded));
} catch (error) {
  fail(error);
  window.stop();
}
