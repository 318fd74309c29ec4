// Lists from which people who do not program build a question. They write its expressions.

import { clauseOf, OPERATORS, read, valuesOf, write } from "./clauses.js";
import { button, fieldOptions, row, select } from "./controls.js";
import { fieldNamed } from "./vocabulary.js";

/** @typedef {import("./clauses.js").Clause} Clause */
/** @typedef {import("./vocabulary.js").Field} Field */
/** @typedef {(source: string, write: (source: string) => void) => Node[]} Builder */

/** @param {Field} field */
const comparable = (field) => valuesOf(field).length > 0;

/** @param {Clause} clause @param {(clause: Clause) => void} change */
function clauseControls(clause, change) {
  const { field, operator, value } = clause;
  if (!field) return [Object.assign(document.createElement("code"), { textContent: value })];
  const operators = Object.entries(OPERATORS[field.type]).map(([symbol, words]) => new Option(words, symbol));
  const values = valuesOf(field).map(({ label, literal }) => new Option(label, literal));
  return [
    select("Field", fieldOptions(comparable), field.name, (name) => change(clauseOf(fieldNamed(name) ?? field))),
    select("Comparison", operators, operator, (operator) => change({ ...clause, operator })),
    select("Value", values, value, (value) => change({ ...clause, value })),
  ];
}

/** @type {Builder} */
function condition(source, onChange) {
  const { joiner, clauses } = read(source);
  /** @param {Clause[]} changed */
  const change = (changed, by = joiner) => onChange(write(by, changed));
  const rows = clauses.map((clause, i) =>
    row(
      "clause",
      ...clauseControls(clause, (changed) => change(clauses.with(i, changed))),
      button("✕", "Remove this condition", () => change(clauses.toSpliced(i, 1))),
    ),
  );
  const adder = select(
    "Add a condition",
    [new Option("Add a condition…", ""), ...fieldOptions(comparable)],
    "",
    (name) => {
      const field = fieldNamed(name);
      if (field) change([...clauses, clauseOf(field)]);
    },
  );
  const joiners = [new Option("All must hold", "&&"), new Option("Any may hold", "||")];
  const joining = clauses.length > 1 ? [select("How they combine", joiners, joiner, (by) => change(clauses, by))] : [];
  return [...rows, row("choices", adder, ...joining)];
}

/** Gives a field's option. For a list, that is its length. @param {Field} field */
const asNumber = ({ type, title, name }) =>
  type === "list" ? new Option(`Number of: ${title}`, `len(${name})`) : new Option(title, name);

/** @type {Builder} */
function grouping(source, onChange) {
  const option = (/** @type {Field} */ f) => (f.name === "turn.landed" ? new Option(f.title, f.name) : asNumber(f));
  const options = [new Option("Nothing", ""), ...fieldOptions(() => true, option)];
  return [row("choices", select("Field to group by", options, source, onChange))];
}

const PLAIN = { "": "How many", share: "Share that meet the condition", players: "Players" };
const OF_A_NUMBER = {
  mean: "Mean",
  median: "Median",
  p10: "10th percentile",
  p90: "90th percentile",
  p99: "99th percentile",
  sum: "Sum",
  min: "Least",
  max: "Greatest",
};

/** @type {Builder} */
function measure(source, onChange) {
  const [, name = "", of = ""] = source.match(/^(\w+)\((.+)\)$/) ?? [];
  const hasNumber = Object.hasOwn(OF_A_NUMBER, name);
  const options = Object.entries({ ...PLAIN, ...OF_A_NUMBER }).map(([value, words]) => new Option(words, value));
  const statistic = select("Statistic", options, hasNumber ? name : source.replace(/^count$/, ""), (chosen) =>
    onChange(Object.hasOwn(OF_A_NUMBER, chosen) ? `${chosen}(${hasNumber ? of : firstNumber()})` : chosen),
  );
  if (!hasNumber) return [row("choices", statistic)];
  const numbers = fieldOptions(({ type }) => type !== "text", asNumber);
  return [
    row(
      "choices",
      statistic,
      select("Field to measure", numbers, of, (chosen) => onChange(`${name}(${chosen})`)),
    ),
  ];
}

function firstNumber() {
  const unit = /** @type {HTMLSelectElement | null} */ (document.querySelector("[name=count]"))?.value;
  return unit ? "game.score" : "turn.points";
}

/** @type {Record<string, Builder>} */
export const builders = { condition, grouping, measure };
