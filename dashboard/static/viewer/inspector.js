// The column beside the picture: the turn in words and the tabs.

import { all, one, say } from "./dom.js";

/** @import { Best, Row, Words } from "./types.js" */

/** @param {() => void} changed */
export function wireTabs(changed) {
  const tabs = all("[data-tab]");
  /** @param {HTMLElement} chosen */
  const choose = (chosen) => {
    for (const tab of tabs) {
      tab.ariaCurrent = tab === chosen ? "true" : null;
      one(`#${tab.dataset.tab}`).classList.toggle("open", tab === chosen);
    }
  };
  for (const tab of tabs) {
    tab.addEventListener("click", () => {
      choose(tab);
      changed();
    });
  }
}

/** @param {number} number @param {Row | undefined} row */
export function showTurn(number, row) {
  const [title, summary] = [one("#turn-title"), one("#turn-summary")];
  say(title, row ? `Turn ${number}` : (title.dataset.none ?? ""));
  say(summary, row?.summary ?? summary.dataset.none ?? "");
  for (const [i, value] of all("#turn-facts dd").entries()) say(value, row?.facts[i] ?? "");
  say(one("#turn-reading"), row?.reading ?? "");
  one("#turn-reading").classList.toggle("odd", row?.flag === "odd");
}

/** @param {boolean} wanted @param {Best | null} best @param {Words} words */
export function showBest(wanted, best, { turn: noun, aims, phrases }) {
  if (!wanted || !best) return say(one("#turn-best"), wanted ? "The engine offers no move here." : "");
  const { inputs, points, playerPoints, turn } = best;
  const move = inputs
    .map(({ action, args = [] }) => [action, ...(aims && args.length === 1 ? args.map(bearing) : args)].join(" "))
    .join(", then ");
  const results = [
    turn &&
      phrases.landed &&
      (turn.landed.length > 0 ? `${phrases.landed} ${turn.landed.join(", ")}` : phrases.nowhere),
    turn?.popped && phrases.popped && `${phrases.popped} ${turn.popped}`,
    turn?.fallen && phrases.fallen && `${phrases.fallen} ${turn.fallen}`,
    `scores ${points}`,
  ].filter(Boolean);
  const gap = points - playerPoints;
  const player = gap === 0 ? "the same" : `${Math.abs(gap)} ${gap > 0 ? "less" : "more"}`;
  say(one("#turn-best"), `Best ${noun}, ${move}: ${results.join("; ")}. The player scored ${player}.`);
}

/** @param {number} angle In ten-thousandths of a radian. */
const bearing = (angle) =>
  angle === 0 ? "straight up" : `${((Math.abs(angle) * 0.018) / Math.PI).toFixed(1)}° ${angle < 0 ? "left" : "right"}`;
