// The State tab's list of fields.

import { make, one } from "./dom.js";

/** @import { FieldPath } from "./types.js" */
/** @typedef {Record<string, unknown>} State */

/**
 * @typedef {object} Extras
 * @property {State | null} [other] A second build's state, whose value is added wherever it differs.
 * @property {string} [title] That build's.
 * @property {State | null} [before] The state of the step before. What has changed since stands out.
 * @property {boolean} [buttons] Each field is a button, whose `data-path` is its {@link FieldPath} as JSON.
 */

/** @param {State} state @param {Extras} extras */
export function showState(state, { other, title, before, buttons }) {
  /** @type {(text: string, path: FieldPath, changed: boolean) => HTMLElement} */
  const label = (text, path, changed) => {
    const element = make(buttons ? "button" : "span", changed ? "changed" : "", text);
    element.dataset.path = JSON.stringify(path);
    return element;
  };
  const names = new Set([...Object.keys(state), ...Object.keys(other ?? {})]);
  const fields = [...names].map((name) => {
    const [lines, earlier] = [linesOf(state[name]), linesOf((before ?? state)[name])];
    const value = lines.flatMap(({ key, text }, i) => [
      i > 0 ? "\n" : "",
      key === undefined ? text : label(text, [name, key], text !== earlier[i]?.text),
    ]);
    const changed = textOf(lines) !== textOf(earlier);
    const whole = make("dd", changed && lines[0]?.key === undefined ? "changed" : "", ...value);
    const field = make("div", "", make("dt", "", label(name, [name], changed)), whole);
    const elsewhere = other && textOf(linesOf(other[name]));
    if (other && elsewhere !== textOf(lines)) field.append(make("dd", "differs", `${title}:\n${elsewhere}`));
    return field;
  });
  const list = one("#state dl");
  const focused = list.querySelector(":focus")?.getAttribute("data-path");
  list.replaceChildren(...fields);
  if (focused) one(`[data-path="${CSS.escape(focused)}"]`, list)?.focus({ preventScroll: true });
}

/**
 * Writes a value as JSON, with a line for each field, and for each item of a list that is not just numbers.
 * @param {unknown} value @returns {{key?: string | number, text: string}[]}
 */
function linesOf(value = null) {
  if (value && typeof value === "object" && !Array.isArray(value))
    return Object.entries(value).map(([key, each]) => ({ key, text: `${key}: ${JSON.stringify(each)}` }));
  if (Array.isArray(value) && value.some((item) => typeof item !== "number"))
    return value.map((item, key) => ({ key, text: JSON.stringify(item) }));
  return [{ text: JSON.stringify(value) }];
}

/** @param {{text: string}[]} lines */
const textOf = (lines) => lines.map(({ text }) => text).join("\n");
