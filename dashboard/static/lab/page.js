// The lab's elements, what the server tells its script, and the band in which it says what went wrong.

/** @import { Info } from "../../../web/static/engine/types.js" */
/** @import { ArtSource } from "../viewer/types.js" */

/** @template {Element} T @param {string} selector @param {new () => T} type @returns {T} */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);

/** Makes an element with some properties. @type {<K extends keyof HTMLElementTagNameMap>(tag: K, properties?: Partial<HTMLElementTagNameMap[K]>, ...children: (Node | string)[]) => HTMLElementTagNameMap[K]} */
export const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

/** @param {string} label @param {() => void} onclick */
export const button = (label, onclick) => make("button", { type: "button", onclick }, label);

/** @param {string} tag @param {Record<string, string | number>} attributes */
export function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @typedef {"check" | "playtest" | "tune" | "save" | "history" | "play" | "module"} Address */
export const settings = /** @type {Record<Address | "build" | "draft" | "game", string>} */ (byId("lab").dataset);

/**
 * @typedef {object} Data
 * @property {Info} info
 * @property {string} original
 * @property {Version} draft
 * @property {boolean} canSave
 * @property {ArtSource | null} art
 * @property {{title: string, spots: number[][]}[] | null} heat Each spot is x, y, radius and count.
 * @property {Record<"renderer" | "skins" | "sprites", string>} scripts
 */
/** An empty text stands for the original. @typedef {{version: number, text: string}} Version */

/** @type {Data} */
export const data = JSON.parse(byId("editor-data").textContent ?? "");

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} message Empty takes the band away. */
export function showTrouble(message) {
  const band = byId("trouble");
  band.textContent = message;
  band.hidden = !message;
  if (message) band.scrollIntoView({ block: "nearest" });
}
