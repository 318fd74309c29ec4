// The switches for overlays and for the way of playing. Which overlays are off is remembered between recordings.

import { all, one } from "./dom.js";

/** @import { Mark } from "../../../web/static/engine/types.js" */

const KEY = "tidemark.viewer.hidden-roles";

export class Switches {
  /** @type {Set<string>} */
  #hidden = new Set();

  /** @param {() => void} changed */
  constructor(changed) {
    try {
      this.#hidden = new Set(JSON.parse(localStorage.getItem(KEY) ?? "[]"));
    } catch {
      // Without storage, every overlay starts on.
    }
    for (const box of /** @type {HTMLInputElement[]} */ (all("[name=role]"))) {
      box.checked = !this.#hidden.has(box.value);
      box.addEventListener("change", () => this.#set(box.value, box.checked));
    }
    one("#switches").addEventListener("change", changed);
  }

  /** @param {"art" | "zoom" | "coordinates" | "best" | "effects" | "screen"} name */
  isOn(name) {
    return document.querySelector(`#switches [name=${name}]:checked`) !== null;
  }

  /** @param {Mark[]} marks */
  filter(marks) {
    return marks.filter(({ role }) => !this.#hidden.has(role));
  }

  /** @param {string} role @param {boolean} on */
  #set(role, on) {
    if (on) this.#hidden.delete(role);
    else this.#hidden.add(role);
    try {
      localStorage.setItem(KEY, JSON.stringify([...this.#hidden]));
    } catch {
      // The choice then lasts as long as the page.
    }
  }
}
