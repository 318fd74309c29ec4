// The lists and buttons that builders are made of.

import { fields, HEADINGS, rootOf } from "./vocabulary.js";

/** @typedef {import("./vocabulary.js").Field} Field */

/**
 * Makes a list of choices. A chosen value that it lacks is added, so that it always shows what is written.
 * @param {string} label @param {(HTMLOptionElement | HTMLOptGroupElement)[]} options @param {string} chosen
 * @param {(value: string) => void} onChoice
 */
export function select(label, options, chosen, onChoice) {
  const list = Object.assign(document.createElement("select"), { ariaLabel: label });
  list.append(...options);
  if (![...list.options].some(({ value }) => value === chosen)) list.add(new Option(chosen, chosen));
  list.value = chosen;
  list.addEventListener("change", () => onChoice(list.value));
  return list;
}

/**
 * Gives an option for each field that passes a test, under headings.
 * @param {(field: Field) => unknown} test
 * @param {(field: Field) => HTMLOptionElement} [option]
 */
export function fieldOptions(test, option = ({ title, name }) => new Option(title, name)) {
  return Object.entries(HEADINGS).flatMap(([root, label]) => {
    const group = Object.assign(document.createElement("optgroup"), { label });
    group.append(...fields.filter((field) => rootOf(field.name) === root && test(field)).map(option));
    return group.childElementCount > 0 ? [group] : [];
  });
}

/** @param {string} text @param {string} label @param {() => void} onClick */
export function button(text, label, onClick) {
  const made = Object.assign(document.createElement("button"), { type: "button", className: "quiet" });
  made.textContent = text;
  made.ariaLabel = label;
  made.addEventListener("click", onClick);
  return made;
}

/** @param {string} className @param {Node[]} children */
export function row(className, ...children) {
  const made = Object.assign(document.createElement("div"), { className });
  made.append(...children);
  return made;
}

/**
 * Keeps some controls in step with a typed expression, which is the source of truth.
 * @param {HTMLTextAreaElement} typed
 * @param {(source: string, write: (source: string) => void) => Node[]} draw
 */
export function keepInStep(typed, draw) {
  const holder = row("builder");
  typed.parentElement?.before(holder);
  const controls = () => /** @type {HTMLElement[]} */ ([...holder.querySelectorAll("select, button")]);
  /** @param {string} source */
  const write = (source) => {
    typed.value = source;
    typed.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const redraw = () => {
    const focused = controls().findIndex((control) => control.matches(":focus"));
    holder.replaceChildren(...draw(typed.value.trim(), write));
    if (focused >= 0) (controls()[focused] ?? controls().at(-1))?.focus();
  };
  typed.addEventListener("input", redraw);
  // After the Back button, the browser restores the text only once the scripts have run.
  addEventListener("pageshow", redraw);
  redraw();
}
