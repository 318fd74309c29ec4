// Reading a condition as a list of simple comparisons, and writing it back.

import { beforeTurn, fieldNamed } from "./vocabulary.js";

/** @typedef {import("./vocabulary.js").Field} Field */
/** A comparison, or with no field any other text. @typedef {{field?: Field, operator: string, value: string}} Clause */

const QUOTED = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`/g;
const LITERAL = String.raw`-?[\d.]+|true|false|"(?:\\.|[^"\\])*"|before[\w.]+`;
const COMPARISON = new RegExp(String.raw`^(\S+?)\s*(==|!=|>=|<=|>|<)\s*(${LITERAL})$`);
const MEMBERSHIP = new RegExp(String.raw`^(${LITERAL}) (in|not in) (\S+)$`);

/** Blanks out what is inside quotes and brackets, and keeps the length. @param {string} source */
function outline(source) {
  let depth = 0;
  return source
    .replace(QUOTED, (text) => "_".repeat(text.length))
    .replace(/./gs, (character) => {
      if ("([{".includes(character)) depth++;
      const shown = depth > 0 ? "_" : character;
      if (")]}".includes(character)) depth--;
      return shown;
    });
}

/** The operators that bind less tightly than &&. */
const LOOSE = /\|\||\bor\b|\?(?![.?])/;

/** @param {string} source @returns {{joiner: string, clauses: Clause[]}} */
export function read(source) {
  const shape = outline(source);
  const [hasAnd, hasOr] = [/&&|\band\b/.test(shape), /\|\||\bor\b/.test(shape)];
  if ((hasAnd && hasOr) || /\?(?![.?])/.test(shape.replaceAll("??", "__"))) {
    return { joiner: "&&", clauses: [{ operator: "", value: source }] };
  }
  const cuts = [...shape.matchAll(/&&|\|\||\band\b|\bor\b/g)];
  const starts = [0, ...cuts.map((cut) => cut.index + cut[0].length)];
  const parts = starts.map((start, i) => source.slice(start, cuts[i]?.index).trim());
  return { joiner: hasOr ? "||" : "&&", clauses: parts.filter(Boolean).map(readClause) };
}

/** @param {string} text @returns {Clause} */
function readClause(text) {
  const [, name, operator, value] = text.match(COMPARISON) ?? [];
  const compared = fieldNamed(name);
  if (compared && compared.type !== "list") return { field: compared, operator, value };
  const [, item, verb, listName] = text.match(MEMBERSHIP) ?? [];
  const list = fieldNamed(listName);
  return list?.type === "list" ? { field: list, operator: verb, value: item } : { operator: "", value: text };
}

/** @param {string} joiner @param {Clause[]} clauses */
export function write(joiner, clauses) {
  const texts = clauses.map(({ field, operator, value }) => {
    if (!field) return clauses.length > 1 && LOOSE.test(outline(value).replaceAll("??", "__")) ? `(${value})` : value;
    return field.type === "list" ? `${value} ${operator} ${field.name}` : `${field.name} ${operator} ${value}`;
  });
  return texts.join(` ${joiner} `);
}

/** The words for each operator that a type of field has. @type {Record<Field["type"], Record<string, string>>} */
export const OPERATORS = {
  number: { ">=": "is at least", "<=": "is at most", "==": "is", "!=": "is not", ">": "is over", "<": "is under" },
  text: { "==": "is", "!=": "is not" },
  boolean: { "==": "is" },
  list: { in: "include", "not in": "lack" },
};

/** Gives what a field can be compared with. @param {Field} field */
export function valuesOf({ name, type, values }) {
  const literals = type === "boolean" ? ["true", "false"].map((literal) => ({ literal, label: literal })) : values;
  const changes = name !== beforeTurn(name) && type !== "list";
  return changes ? [...literals, { literal: beforeTurn(name), label: "what it was before" }] : literals;
}

/** Gives the first comparison to offer for a field. @param {Field} field @returns {Clause} */
export function clauseOf(field) {
  const values = valuesOf(field);
  const value = values[field.type === "number" && values.length > 2 ? 1 : 0]?.literal ?? '""';
  return { field, operator: Object.keys(OPERATORS[field.type])[0], value };
}
