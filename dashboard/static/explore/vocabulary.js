// The fields of the page's game, with the values that its newest recordings have.

/** @typedef {{literal: string, label: string}} Value */
/** @typedef {{name: string, title: string, type: "number" | "text" | "boolean" | "list", values: Value[]}} Field */

/** @type {{fields: Field[] | null, functions: string[]}} */
const given = JSON.parse(document.getElementById("vocabulary")?.textContent ?? "");

const afterTurn = given.fields ?? [];

/** @param {string} name That of a field of the state. */
export const beforeTurn = (name) => name.replace(/^state/, "before");

/** @type {Field[]} */
export const fields = [
  ...afterTurn,
  ...afterTurn.filter(({ name }) => rootOf(name) === "state").map((f) => ({ ...f, name: beforeTurn(f.name) })),
];

export const functions = given.functions;

/** @param {string} name */
export const fieldNamed = (name) => fields.find((field) => field.name === name);

/** @param {string} name */
export function rootOf(name) {
  return name.split(/[.[]/)[0];
}

/** The headings of the lists of fields, by the first names of their fields. @type {Record<string, string>} */
export const HEADINGS = {
  turn: "The turn",
  facts: "Facts of the turn",
  game: "The game",
  event: "Events (the client’s word)",
  state: "State after the turn",
  before: "State before the turn",
};
