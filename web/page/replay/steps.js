// Reads a visit's payloads into steps, and gives the game the values that it read in each.

import { columnReader, guesser } from "../common/columns.js";
import { cellOf, visit } from "../common/visit.js";

/** @import { Payload } from "../record/journal.js" */
/** @import { Numbers } from "../common/events.js" */
/** @import { Cell, Mode } from "../common/visit.js" */

/**
 * @typedef {object} Step
 * @property {string} kind
 * @property {number} time
 * @property {any[]} details
 * @property {Numbers} numbers
 * @property {{key: string, nth: number, value: unknown}[]} [reads]
 * @property {{hash: string, fields: string, names: string[]}[]} [checks]
 */

/** The shapes and paths that steps refer to by number. @type {any[]} */
export const table = [];

/** The added scripts and imported modules that ran while the page was being parsed. @type {Set<string>} */
export const ranEarly = new Set();

/** @param {Payload[]} payloads @param {number} began @returns {Step[]} Step 0 comes first. */
export function decodeSteps(payloads, began) {
  /** @type {Step[]} */
  const steps = [{ kind: "parse", time: began, details: [], numbers: {} }];
  const guess = guesser();
  let [time, frameTime] = [began, 0];
  /** @type {string[]} */
  let names = [];

  for (const { from, count, columns = {}, reads = [], checks = [], ...payload } of payloads) {
    for (const entry of payload.table ?? []) table.push(entry);
    for (const [, kind, name] of payload.notes ?? []) if (kind === "early") ranEarly.add(name);
    /** @type {Record<string, () => number>} */
    const readers = {};
    /** @param {string} column @param {string} [eventType] */
    const next = (column, eventType) => {
      readers[column] ??= columnReader(columns[column]);
      return guess(column, eventType, (guessed) => guessed + readers[column]());
    };
    for (let i = 0; i < count; i++) {
      const [used, kind, ...details] = table[next("kind")];
      if (kind === "frame") frameTime += next("frame");
      time = kind === "frame" ? frameTime : time + next("wait");
      const numbers = Object.fromEntries(
        used ? used.split(" ").map((/** @type {string} */ column) => [column, next(column, details[0]?.type)]) : [],
      );
      steps.push({ kind, time, details, numbers });
    }
    // A shrunk recording has fewer steps than its last payload was written with.
    for (const [offset, key, nth, value] of reads) {
      const step = steps[from + offset];
      if (!step) continue;
      step.reads ??= [];
      step.reads.push({ key, nth, value: Array.isArray(value) ? unwritable(value[0]) : value });
    }
    for (const [offset, hash, fields, newNames = names] of checks) {
      const step = steps[from + offset];
      names = newNames;
      if (!step) continue;
      step.checks ??= [];
      step.checks.push({ hash, fields, names });
    }
  }
  return steps;
}

/** @param {string} name */
const unwritable = (name) => (name === "undefined" ? undefined : Number(name));

/** The changes in this step that the game has yet to read. @type {Map<Cell, {nth: number, value: unknown}[]>} */
const changes = new Map();

/** Applies what is left of the last step's changes, and takes those of the next. @param {Step} step */
export function loadReads(step) {
  for (const [cell, left] of changes) {
    if (left.length > 0) Object.assign(cell, { value: left[0].value, known: true });
  }
  changes.clear();
  // They are kept last first.
  for (const read of step.reads?.toReversed() ?? []) {
    const cell = cellOf(read.key);
    if (!changes.has(cell)) changes.set(cell, []);
    changes.get(cell)?.push(read);
  }
}

/** @param {Mode["note"]} note @returns {Mode} */
export const rerunMode = (note) => ({
  observe(cell, read) {
    const left = changes.get(cell) ?? [];
    for (let change = left.at(-1); change && change.nth <= cell.reads; change = left.at(-1)) {
      Object.assign(cell, { value: left.pop()?.value, known: true });
    }
    return cell.known ? cell.value : read();
  },
  note: (kind, what) => visit.outside || note(kind, what),
});
