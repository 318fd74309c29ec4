// Collects a visit's steps, and cuts them into the payloads of steps lines. docs/storage.md has their form.

import { CHECK_DIGITS } from "../common/checks.js";
import { encodeColumn, guesser } from "../common/columns.js";
import { beginStep, visit } from "../common/visit.js";

/** @import { Digest } from "../common/checks.js" */
/** @import { Numbers } from "../common/events.js" */
/** @import { Mode } from "../common/visit.js" */

/**
 * Every `step` in it counts from `from`, so 0 is the last step of the payload before.
 * @typedef {object} Payload
 * @property {number} from How many steps came before.
 * @property {number} count
 * @property {unknown[]} [table] What it adds to the visit's table of shapes and paths.
 * @property {Record<string, string>} [columns]
 * @property {[step: number, key: string, nth: number, value: unknown][]} [reads]
 * @property {[step: number, hash: string, fields: string, names?: string[]][]} [checks]
 * @property {[step: number, kind: string, what: string][]} [notes]
 */

const MAX_NOTES = 200;

/** Each entry of the table, as JSON, with its place. @type {Map<string, number>} */
const table = new Map();
const guess = guesser();
/** @type {Set<string>} */
const noted = new Set();
let lastNames = "";
let lastFrameTime = 0;

/** @type {Record<string, number[]>} */
let columns = {};
/** @type {Record<string, unknown[]>} */
let lists = {};
let from = 0;

export const journal = {
  /** Once this is false nothing is kept, and the game goes on. */
  open: true,
  /** When the last step began. */
  time: 0,
  /** When the payload that is being filled began. */
  since: 0,
};

/** @param {Record<string, unknown[]>} groups @param {string} name @param {unknown} item */
function push(groups, name, item) {
  if (!journal.open) return;
  groups[name] ??= [];
  groups[name].push(item);
}

/** Gives a value's place in the table. @param {unknown} value */
export function intern(value) {
  const text = JSON.stringify(value);
  if (!table.has(text) && journal.open) {
    table.set(text, table.size);
    push(lists, "table", value);
  }
  return table.get(text) ?? 0;
}

/** @param {string} column @param {number} number @param {string} [eventType] */
function addNumber(column, number, eventType) {
  guess(column, eventType, (guessed) => {
    push(columns, column, number - guessed);
    return number;
  });
}

/**
 * Begins a step.
 * @param {number} time @param {[kind: string, ...details: any[]]} shape @param {Numbers} [numbers] Whole ones.
 */
export function addStep(time, shape, numbers = {}) {
  const isFrame = shape[0] === "frame";
  beginStep(Math.max(Math.floor(time), isFrame ? lastFrameTime + 1 : 0));
  addNumber("kind", intern([Object.keys(numbers).join(" "), ...shape]));
  // The time from one frame to the next hardly changes, whatever comes between.
  if (isFrame) {
    addNumber("frame", visit.now - lastFrameTime);
    lastFrameTime = visit.now;
  } else addNumber("wait", visit.now - journal.time);
  if (journal.open) journal.time = visit.now;
  for (const column of Object.keys(numbers)) addNumber(column, numbers[column], shape[1]?.type);
}

/** @param {Digest} digest */
export function addCheck({ hash, fields, names }) {
  const check = [visit.step - from, hash.slice(0, CHECK_DIGITS), fields];
  push(lists, "checks", `${names}` === lastNames ? check : [...check, names]);
  lastNames = `${names}`;
}

/** @param {string} kind @param {string} what */
export function addNote(kind, what) {
  push(lists, "notes", [visit.step - from, kind, what]);
}

/** @type {Mode} */
export const recordingMode = {
  observe(cell, read, redact = (value) => value) {
    const found = read();
    const value = found === 0 ? 0 : found; // JSON has no -0
    if (!cell.known || !Object.is(value, cell.value)) {
      Object.assign(cell, { value, known: true });
      const kept = redact(value);
      // What JSON cannot hold is written as a list of its name.
      const unwritable = kept === undefined || (typeof kept === "number" && !Number.isFinite(kept));
      push(lists, "reads", [visit.step - from, cell.key, cell.reads, unwritable ? [`${kept}`] : kept]);
    }
    return value;
  },
  note(kind, what) {
    if (visit.outside || noted.has(what) || noted.size >= MAX_NOTES) return;
    noted.add(what);
    addNote(kind, what);
  },
};

/** Gives all that has been added since the last call, if anything has. @returns {Payload | undefined} */
export function cut() {
  if (!columns.kind && Object.keys(lists).length === 0) return undefined;
  const encoded = Object.entries(columns).map(([name, numbers]) => [name, encodeColumn(numbers)]);
  const count = columns.kind?.length ?? 0;
  const payload = { from, count, ...lists, columns: Object.fromEntries(encoded.filter(([, text]) => text)) };
  [from, columns, lists, journal.since] = [visit.step, {}, {}, journal.time];
  return payload;
}
