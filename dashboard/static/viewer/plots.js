// The plots of state fields under the scrubber.

import { make, one } from "./dom.js";

const MAX_PLOTS = 3;
const HEIGHT = 100;

export class Plots {
  static SAMPLES = 500;
  /** By the field's name, oldest first. @type {Map<string, HTMLElement>} */
  #figures = new Map();
  #playhead;
  #changed;

  /** @param {import("./playhead.js").Playhead} playhead @param {() => void} changed */
  constructor(playhead, changed) {
    this.#playhead = playhead;
    this.#changed = changed;
  }

  /** @param {string} name */
  has(name) {
    return this.#figures.has(name);
  }

  /** @param {string} name */
  remove(name) {
    this.#figures.get(name)?.remove();
    this.#figures.delete(name);
    this.#changed();
  }

  /** @param {string} name @param {unknown[]} values Evenly spaced from the first tick to the last. */
  add(name, values) {
    const figure = /** @type {HTMLElement} */ (
      /** @type {HTMLTemplateElement} */ (one("#plots template")).content.children[0].cloneNode(true)
    );
    const { line, range } = draw(values);
    one("path", figure).setAttribute("d", line);
    one("figcaption", figure).prepend(make("span", "mono", name), make("span", "muted", range));
    one("button", figure).ariaLabel = `Remove the plot of ${name}`;
    one("button", figure).addEventListener("click", () => this.remove(name));
    const picture = one("svg", figure);
    picture.setAttribute("viewBox", `0 0 ${values.length - 1} ${HEIGHT}`);
    picture.addEventListener("click", ({ clientX }) => {
      const { left, width } = picture.getBoundingClientRect();
      this.#playhead.pause();
      this.#playhead.seek(Math.round(((clientX - left) / width) * this.#playhead.last));
    });
    one("#plots").append(figure);
    this.#playhead.refresh();
    this.#figures.set(name, figure);
    const [oldest] = this.#figures.keys();
    if (this.#figures.size > MAX_PLOTS) this.remove(oldest);
    this.#changed();
  }
}

/**
 * Numbers and flags make a line, with gaps where the field is null, and so does a list's length if that changes. Any
 * other value gets a stroke wherever it changes.
 * @param {unknown[]} values
 */
function draw(values) {
  const present = values.filter((value) => value !== null);
  const lists = present.every(Array.isArray) && new Set(present.map(({ length }) => length)).size > 1;
  if (present.length === 0 || !(lists || present.every((value) => ["number", "boolean"].includes(typeof value)))) {
    const texts = values.map((value) => JSON.stringify(value));
    const strokes = texts.map((text, x) => (x > 0 && text !== texts[x - 1] ? `M${x} 0V${HEIGHT}` : "")).join("");
    return { line: strokes, range: strokes ? "a stroke at each change" : "the same throughout" };
  }
  const size = (/** @type {unknown} */ value) => (Array.isArray(value) ? value.length : Number(value));
  const [low, high] = [Math.min(...present.map(size)), Math.max(...present.map(size))];
  const steps = values.map((value, x) => {
    if (value === null) return "";
    const y = high > low ? (HEIGHT * (high - size(value))) / (high - low) : HEIGHT / 2;
    return (values[x - 1] ?? null) === null ? `M${x} ${y}h0.5` : `H${x}V${y}`;
  });
  const [from, to] = [low, high].map((n) => n.toLocaleString("en-GB"));
  return { line: steps.join(""), range: `${from} to ${to}${lists ? " items" : ""}` };
}
