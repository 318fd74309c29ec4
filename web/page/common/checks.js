// Makes the checks that a rerun is held to: hashes of the game's state, and its invariants.

import { toJSON } from "../../static/recorder/json.js";
import { draws } from "./chance.js";
import { hash } from "./hash.js";
import { writes } from "./storage.js";

/**
 * Only hashes are recorded, so a state may hold anything private.
 * @typedef {object} Digest
 * @property {string} hash Of the whole state.
 * @property {string[]} names Of its fields.
 * @property {string[]} values Each field as JSON.
 * @property {string} fields FIELD_DIGITS of each field's hash.
 */

export const FIELD_DIGITS = 3;
/** A recording's regular checks keep this much of the state's hash. */
export const CHECK_DIGITS = 8;
const MAX_FIELDS = 24;
const MAX_OBJECTS = 100_000;

/** The functions that the game has given. @type {{state?: () => unknown, invariants: (() => unknown)[]}} */
export const given = { invariants: [] };

/** @param {unknown} _ @param {any} value */
function plain(_, value) {
  if (typeof value === "bigint") return `${value}`;
  return value instanceof Map || value instanceof Set || ArrayBuffer.isView(value)
    ? Array.from(/** @type {any} */ (value))
    : value;
}

/** @param {unknown} value */
function write(value) {
  try {
    return JSON.stringify(value, plain) ?? "null";
  } catch {
    return toJSON(value, MAX_OBJECTS);
  }
}

/** @param {any} value */
const hasFields = (value) => Object(value) === value && !value[Symbol.iterator] && !value.toJSON;

/** Lists a state's fields, and theirs in turn while there is room. @param {any} state @returns {[string, unknown][]} */
function fieldsOf(state) {
  const top = hasFields(state) ? Object.entries(state) : [];
  if (top.length === 0) return [["state", state]];
  if (top.length > MAX_FIELDS)
    return [...top.slice(0, MAX_FIELDS - 1), ["the other fields", top.slice(MAX_FIELDS - 1)]];
  let room = MAX_FIELDS - top.length;
  return top.flatMap(([name, value]) => {
    const inner = hasFields(value) ? Object.entries(value) : [];
    if (inner.length === 0 || inner.length - 1 > room) return [[name, value]];
    room -= inner.length - 1;
    return inner.map(([key, item]) => /** @type {[string, unknown]} */ ([`${name}.${key}`, item]));
  });
}

/** Without a state function, the state is what the script itself sees. @returns {Digest} */
export function digest() {
  /** @type {[string, string][]} */
  let fields;
  try {
    const state = given.state ? given.state() : { "draws of chance": draws, "storage writes": writes };
    fields = fieldsOf(state).map(([name, value]) => [name, write(value)]);
  } catch {
    // The game may not have begun. Browsers word their errors differently, so the message is left out.
    fields = [["state", '"the state function throws"']];
  }
  const hashes = fields.map(([, text]) => hash(text));
  const names = fields.map(([name]) => name);
  return {
    hash: hash(`${names} ${hashes}`),
    names,
    values: fields.map(([, text]) => text),
    fields: hashes.map((digits) => digits.slice(0, FIELD_DIGITS)).join(""),
  };
}

/** Gives the first invariant that fails, as "name: message", or "". */
export function firstViolation() {
  for (const invariant of given.invariants) {
    let result;
    try {
      result = invariant();
    } catch (error) {
      result = `${/** @type {any} */ (error)?.message ?? error}`;
    }
    if (result === false || (result && typeof result === "string")) {
      return `${invariant.name || "check"}: ${result || "it does not hold"}`;
    }
  }
  return "";
}
