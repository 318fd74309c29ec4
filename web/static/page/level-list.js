// The sheet that lists a game's levels, with the stars and the best score on each.

import { playLink } from "./links.js";
import { find, formatNumber, setText } from "./page.js";
import { bestOn } from "./storage.js";

/** @import { PublishedLevels } from "../host/levels.js" */

/** @param {HTMLElement} row Of three stars. @param {number} stars */
export function showStars(row, stars) {
  row.dataset.stars = String(stars);
  row.setAttribute("aria-label", `${stars} of 3 stars`);
}

/**
 * Puts the levels that are only published after the build's own, and fills in the player's progress.
 * @param {string} game @param {PublishedLevels} published
 * @returns Each level's name, whether it can be won, and its best game.
 */
export function fillLevelList(game, published) {
  const list = find(`#levels-${game} .levels`);
  for (const item of list.querySelectorAll(".published")) item.remove();
  const own = [...list.querySelectorAll("a")].map(({ dataset }) => ({ name: dataset.level ?? "" }));
  for (const level of published.merge(own).slice(own.length)) {
    const { name } = level;
    const endless = "endless" in list.dataset && !level[list.dataset.goalField ?? ""];
    const item = list.appendChild(/** @type {HTMLElement} */ (find("li", list).cloneNode(true)));
    const link = find("a", item);
    item.className = "published";
    link.setAttribute("href", playLink(game, { level: name }));
    link.dataset.level = name;
    link.toggleAttribute("data-endless", endless);
    setText(find("b", item), endless ? "∞" : String(list.querySelectorAll("a:not([data-endless])").length));
    setText(find("span", item), name);
  }
  return [...list.querySelectorAll("a")].map((link) => {
    const { level: name = "" } = link.dataset;
    const best = bestOn(game, name);
    link.classList.toggle("won", best.won);
    showStars(find(".stars", link), best.stars);
    setText(find("small", link), best.score ? formatNumber(best.score) : "");
    return { name, winnable: !("endless" in link.dataset), ...best };
  });
}
