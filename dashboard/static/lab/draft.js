// The draft that is being edited. Its text is all its state, so the picture, the fields and the JSON cannot disagree.

import { parsePath, readLevel, valueAt, withField } from "./source.js";

/** @import { Path } from "./source.js" */

const MAX_UNDO_STEPS = 200;

/** It fires "change" after each change of its text. */
class Draft extends EventTarget {
  text = "";
  /** Undefined while the text is not a JSON object. @type {object | undefined} */
  level;
  /** What the last change was part of, such as one drag. @type {unknown} */
  gesture;
  /** @type {string[]} */
  #undo = [];
  /** @type {string[]} */
  #redo = [];

  get canUndo() {
    return this.#undo.length > 0;
  }

  get canRedo() {
    return this.#redo.length > 0;
  }

  /** Starts with a text, which cannot be undone. @param {string} text */
  open(text) {
    this.#show(text);
  }

  /** @param {string} text @param {unknown} [gesture] Changes in a row with the same one are undone together. */
  replace(text, gesture) {
    if (text === this.text) return;
    if (gesture === undefined || gesture !== this.gesture)
      this.#undo = [...this.#undo.slice(-MAX_UNDO_STEPS), this.text];
    this.#redo = [];
    this.#show(text, gesture);
  }

  /** @param {string | Path} path */
  get(path) {
    return valueAt(this.level, pathOf(path));
  }

  /** @param {string | Path} path @param {unknown} value Undefined leaves the field out. @param {unknown} [gesture] */
  set(path, value, gesture) {
    this.replace(withField(this.text, pathOf(path), value), gesture);
  }

  undo() {
    this.#step(this.#undo, this.#redo);
  }

  redo() {
    this.#step(this.#redo, this.#undo);
  }

  /** @param {string[]} from @param {string[]} to */
  #step(from, to) {
    const text = from.pop();
    if (text === undefined) return;
    to.push(this.text);
    this.#show(text);
  }

  /** @param {string} text @param {unknown} [gesture] */
  #show(text, gesture) {
    [this.text, this.level, this.gesture] = [text, readLevel(text), gesture];
    this.dispatchEvent(new Event("change"));
  }
}

/** @param {string | Path} path */
const pathOf = (path) => (typeof path === "string" ? parsePath(path) : path);

export const draft = new Draft();
