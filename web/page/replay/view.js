// Answers the viewer: runs to the tick that it asks for, and says what there is to show there.

import { digest, given } from "../common/checks.js";
import { performanceNow } from "../common/native.js";
import { words, wrapMethod } from "../common/patch.js";
import { outside, visit } from "../common/visit.js";
import { drawing } from "./drawing.js";

/** @import { Findings } from "./findings.js" */
/** @import { Rerun } from "./rerun.js" */
/** @import { Step } from "./steps.js" */

/**
 * @typedef {{type: "ready", stops: number[]}} Ready The ticks that stepping by frames stops at.
 * @typedef {{type: "progress", share: number}} Progress
 * @typedef {{tick: number, level: string, text: string}} Message A console message.
 *
 * @typedef {object} Shown
 * @property {"shown"} type
 * @property {number} ran The tick of the last step that has run.
 * @property {number[]} [size] The player's window, once it has changed.
 * @property {{x: number, y: number, down: boolean}[]} pointers
 * @property {string[]} keys
 * @property {[string, string][]} [state] Each field, as JSON.
 * @property {Message[]} messages Those since the last answer.
 * @property {Findings} findings
 * @property {string} noGame Why the page seems to have no game in it, if it does.
 */

const PROGRESS_INTERVAL_MS = 100;
/** All is drawn for this long before the tick that is to be shown. */
const DRAWN_MS = 100;
/** In a game that draws no frame within this long of an input or a timer, that is a stop itself. */
const MAX_FRAME_GAP_MS = 100;
const MAX_MESSAGES = 200;
const MAX_TEXT_CHARACTERS = 20_000;

/** @param {Rerun} rerun */
function stopsOf(rerun) {
  const stops = new Set();
  let nextFrame = Infinity;
  for (const step of rerun.steps.toReversed()) {
    if (step.kind === "frame") nextFrame = step.time;
    const isPassive = step.kind === "check" || /move$/.test(step.details[0]?.type);
    if (step.kind === "frame" || (!isPassive && nextFrame - step.time > MAX_FRAME_GAP_MS))
      stops.add(rerun.tickOf(step));
  }
  return [...stops].reverse();
}

/** @param {unknown} value */
function textOf(value) {
  try {
    return typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value) : String(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

/** Follows the player's hands through the steps. */
class Hands {
  /** @type {Map<number, Shown["pointers"][0]>} */
  pointers = new Map();
  /** @type {Map<string, string>} */
  keys = new Map();
  /** @type {number[] | undefined} */
  size;

  /** @param {Step} step */
  follow({ kind, details: [shape], numbers }) {
    if (kind !== "event") return;
    const { type, fields } = shape;
    this.size = shape.size ?? this.size;
    if (type === "keydown") this.keys.set(fields.code, fields.key === " " ? "Space" : fields.key);
    if (type === "keyup") this.keys.delete(fields.code);
    if (!/^pointer(down|move|up|cancel)$/.test(type)) return;
    // A finger that has lifted stays in view until the next comes down.
    if (type === "pointerdown") for (const [id, { down }] of this.pointers) if (!down) this.pointers.delete(id);
    const { X: x, Y: y } = type === "pointercancel" ? { X: -99, Y: -99 } : numbers;
    this.pointers.set(numbers.pointerId, { x, y, down: Boolean(fields.buttons) });
  }
}

/** Call it before the game's scripts run. @param {Rerun} rerun @param {MessagePort} port @param {Promise<unknown>} loaded */
export function answerViewer(rerun, port, loaded) {
  const hands = new Hands();
  /** @type {Message[]} */
  const messages = [];
  const ran = () => rerun.tickOf(rerun.steps[visit.step]);
  for (const level of words("log info warn error")) {
    wrapMethod(console, level, (real, self, args) => {
      const text = outside(() => args.map(textOf).join(" "));
      messages.push({ tick: ran(), level, text: text.slice(0, 1000) });
      if (messages.length > MAX_MESSAGES) messages.shift();
      real.apply(self, args);
    });
  }

  /** @param {{tick: number, state: boolean}} asked */
  async function show({ tick, state }) {
    const [from, target] = [visit.step, rerun.lastStepBy(tick)];
    let toldAt = performanceNow();
    await rerun.advance(target, (step) => {
      hands.follow(step);
      const isFar = rerun.steps[target].time - step.time > DRAWN_MS && target - visit.step > 10;
      drawing.skip = isFar ? "steady" : "none";
      if (performanceNow() - toldAt < PROGRESS_INTERVAL_MS) return;
      toldAt = performanceNow();
      port.postMessage({ type: "progress", share: (visit.step - from) / (target - from) });
    });
    const fields = state && given.state ? outside(digest) : undefined;
    port.postMessage({
      type: "shown",
      ran: ran(),
      size: hands.size,
      pointers: [...hands.pointers.values()],
      keys: [...hands.keys.values()],
      state: fields?.names.map((name, i) => [name, fields.values[i].slice(0, MAX_TEXT_CHARACTERS)]),
      messages: messages.splice(0),
      findings: { ...rerun.findings, lines: [] },
      noGame: outside(() => rerun.whyNoGame()),
    });
  }

  port.onmessage = ({ data }) => show(data);
  loaded.then(() => port.postMessage({ type: "ready", stops: stopsOf(rerun) }));
}
