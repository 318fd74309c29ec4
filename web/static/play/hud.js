// The display round the board: the score, the gauges, warnings, and what screen readers are told.

import { TICKS_PER_SECOND } from "../engine/types.js";
import { find, formatNumber, onChange, setHidden, setText } from "../page/page.js";

/** @import { Event, Gauge, Info, Scene, Status } from "../engine/types.js" */

const WARNING_DANGER = 80;

/**
 * How each known gauge reads. A streak is hidden until it reaches 2.
 * @type {Record<string, {label: string, text?: (value: number) => string, isStreak?: boolean}>}
 */
const GAUGES = {
  tide: { label: "Tide in", text: (ticks) => `${Math.ceil(ticks / TICKS_PER_SECOND)} s` },
  shots: { label: "New row in" },
  supply: { label: "To come" },
  combo: { label: "Combo", text: (combo) => `×${combo}`, isStreak: true },
  streak: { label: "Streak", text: (streak) => `×${streak}`, isStreak: true },
};

const score = find("#score");
const best = find("#best");
const warning = find("#warning");
/** @type {Map<string, (gauge: Gauge | undefined) => void>} */
const gauges = new Map();

/** @type {(points: number, most: number | undefined, beat: number, player: string) => void} */
const showScore = onChange((points, most, beat, player) => {
  setText(score, formatNumber(points));
  if (player) setText(best, player);
  else if (beat && points <= beat) setText(best, `Beat ${formatNumber(beat)}`);
  else if (most === undefined) setText(best, "");
  else if (points > most) setText(best, "New best!");
  else setText(best, most === 0 ? "No best yet" : `Best ${formatNumber(most)}`);
});

const warn = onChange((/** @type {boolean} */ on) => setHidden(warning, !on));

/**
 * @param {{scene: Scene, status: Status}} picture
 * @param {{best?: number, beat?: number, player?: string}} goals An unranked game has no best. While another player's game
 *   is watched, their name is shown instead.
 */
export function showHud({ scene, status }, goals) {
  showScore(status.score, goals.best, goals.beat ?? 0, goals.player ?? "");
  warn(status.danger >= WARNING_DANGER && !status.outcome);
  for (const { name } of scene.gauges) if (!gauges.has(name)) gauges.set(name, makeGauge(name));
  for (const [name, show] of gauges) show(scene.gauges.find((gauge) => gauge.name === name));
}

/** Adds a gauge to the page, and gives the function that shows its value or hides it. @param {string} name */
function makeGauge(name) {
  const { label = name, text, isStreak = false } = GAUGES[name] ?? {};
  const template = /** @type {HTMLTemplateElement} */ (find("#gauge"));
  const element = /** @type {HTMLElement} */ (find("div", template.content).cloneNode(true));
  const [readout, bar] = [find("b", element), find("i", element)];
  element.dataset.gauge = name;
  setText(find("span", element), label);
  find(isStreak ? "#runs" : "#gauges").append(element);
  const showValue = onChange((/** @type {boolean} */ hidden, /** @type {string | number} */ value) => {
    setHidden(element, hidden);
    setText(readout, typeof value === "number" ? formatNumber(value) : value);
  });
  const hideBar = onChange((/** @type {boolean} */ hidden) => setHidden(bar, hidden));
  const fillBar = onChange((/** @type {number} */ share) => bar.style.setProperty("--share", String(share)));
  return (/** @type {Gauge | undefined} */ gauge) => {
    const { value = 0, max = 0 } = gauge ?? {};
    showValue(!gauge || (isStreak && value < 2), text?.(value) ?? value);
    hideBar(max <= 0);
    if (max > 0) fillBar(Math.round((100 * value) / max) / 100);
  };
}

/** Flashes a line over the board. @param {string} text @param {string} [detail] A smaller one below it. */
export function banner(text, detail) {
  const line = document.createElement("p");
  line.textContent = text;
  if (detail) line.appendChild(document.createElement("small")).textContent = detail;
  find("#banner").replaceChildren(line);
}

/** Tells screen readers what has just happened. @param {Info} info @param {{scene: Scene, status: Status, events: Event[]}} picture */
export function announce(info, { scene, status, events }) {
  if (events.length === 0) return;
  const has = (/** @type {string[]} */ ...types) => events.some(({ type }) => types.includes(type));
  const kind = (/** @type {number} */ index) => info.kinds[index]?.name ?? "nothing";
  const parts = [];
  if (has("miss")) parts.push("Miss.");
  if (has("pop", "fall")) parts.push(`Score ${formatNumber(status.score)}.`);
  if (has("tide")) parts.push("A new row.");
  if (has("danger")) parts.push("Danger!");
  if (has("land", "insert", "miss", "swap") && scene.shooter) {
    parts.push(`Holding ${kind(scene.shooter.loaded)}, then ${kind(scene.shooter.next)}.`);
  }
  if (parts.length > 0) find("#announcer").textContent = parts.join(" ");
}
