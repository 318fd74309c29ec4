// What stands round the board: the score, the gauges, warnings, and what screen readers are told.

import { TICKS_PER_SECOND } from "../engine/types.js";
import { figure, find, hide, write } from "../page/page.js";

/** @import { Event, Gauge, Info, Scene, Status } from "../engine/types.js" */

const WARNING_DANGER = 80;

/**
 * How each known gauge reads. A run is hidden until it is worth boasting of.
 * @type {Record<string, {label: string, text?: (value: number) => string, isRun?: boolean}>}
 */
const GAUGES = {
  tide: { label: "Tide in", text: (ticks) => `${Math.ceil(ticks / TICKS_PER_SECOND)} s` },
  shots: { label: "New row in" },
  supply: { label: "To come" },
  combo: { label: "Combo", text: (combo) => `×${combo}`, isRun: true },
  streak: { label: "Streak", text: (streak) => `×${streak}`, isRun: true },
};

const score = find("#score");
const best = find("#best");
const warning = find("#warning");
/** @type {Map<string, HTMLElement>} */
const gauges = new Map();

/** @param {{scene: Scene, status: Status}} picture @param {{best: number, beat?: number}} goals */
export function showHud({ scene, status }, goals) {
  write(score, figure(status.score));
  if (goals.beat && status.score <= goals.beat) write(best, `Beat ${figure(goals.beat)}`);
  else if (goals.best === 0) write(best, "No best yet");
  else write(best, status.score > goals.best ? "New best!" : `Best ${figure(goals.best)}`);
  hide(warning, status.danger < WARNING_DANGER || Boolean(status.outcome));
  for (const gauge of scene.gauges) showGauge(gauge);
  for (const [name, element] of gauges) {
    if (!scene.gauges.some((gauge) => gauge.name === name)) hide(element, true);
  }
}

/** @param {Gauge} gauge */
function showGauge({ name, value, max }) {
  const { label = name, text = figure, isRun = false } = GAUGES[name] ?? {};
  let element = gauges.get(name);
  if (!element) {
    const template = /** @type {HTMLTemplateElement} */ (find("#gauge"));
    element = /** @type {HTMLElement} */ (find("div", template.content).cloneNode(true));
    element.dataset.gauge = name;
    write(find("span", element), label);
    find(isRun ? "#runs" : "#gauges").append(element);
    gauges.set(name, element);
  }
  hide(element, isRun && value < 2);
  write(find("b", element), text(value));
  const bar = find("i", element);
  hide(bar, max <= 0);
  if (max > 0) bar.style.setProperty("--share", (value / max).toFixed(2));
}

/** Flashes a line over the board. @param {string} text */
export function banner(text) {
  const line = document.createElement("p");
  line.textContent = text;
  find("#banner").replaceChildren(line);
}

/** Tells screen readers what has just happened. @param {Info} info @param {{scene: Scene, status: Status, events: Event[]}} picture */
export function announce(info, { scene, status, events }) {
  const has = (/** @type {string[]} */ ...types) => events.some(({ type }) => types.includes(type));
  const kind = (/** @type {number} */ index) => info.kinds[index]?.name ?? "nothing";
  const parts = [];
  if (has("miss")) parts.push("Miss.");
  if (has("pop", "fall")) parts.push(`Score ${figure(status.score)}.`);
  if (has("tide")) parts.push("A new row.");
  if (has("danger")) parts.push("Danger!");
  if (has("land", "insert", "miss", "swap") && scene.shooter) {
    parts.push(`Holding ${kind(scene.shooter.loaded)}, then ${kind(scene.shooter.next)}.`);
  }
  if (parts.length > 0) find("#announcer").textContent = parts.join(" ");
}
