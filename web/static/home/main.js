// The home page: each game's card, with its best score, levels and links.

import { challenge, dailySeed, playLink } from "../page/links.js";
import { find, formatNumber, onCommand, setText, show, site } from "../page/page.js";
import { publishedLevels } from "../page/published.js";
import { recorder } from "../page/recording.js";
import { cacheForOffline, offerUpdate } from "../page/release.js";
import { bestOn, bookmarkOf, readStored } from "../page/storage.js";
import { playPreviews } from "./preview.js";

/** @import { PublishedLevels } from "../host/levels.js" */

const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".card")]);

/** @param {HTMLElement} card */
function fill(card) {
  const { game = "" } = card.dataset;
  const links = /** @type {HTMLElement[]} */ ([...card.querySelectorAll(".levels a")]);
  const levels = links.map(({ dataset: { level = "" } }) => ({
    name: links.length > 1 ? level : null,
    ...bestOn(game, level),
  }));
  for (const [i, link] of links.entries()) {
    const { won, score } = levels[i];
    link.classList.toggle("won", won);
    setText(find("small", link), [won && "Won", score && formatNumber(score)].filter(Boolean).join(" · "));
  }
  const top = levels.reduce((a, b) => (b.score > a.score ? b : a));
  const wins = levels.filter(({ won }) => won).length;
  setText(find(".best", card), top.score ? `Best ${formatNumber(top.score)}` : "");
  const left = Math.max(
    0,
    levels.findIndex(({ name }) => name === readStored(`level.${game}`)),
  );
  const next = [...levels.slice(left), ...levels].find(({ won }) => !won) ?? levels[left];
  offerGame(card, playLink(game, { level: next.name }));
  find(".challenge", card).onclick = () => {
    challenge(game, { seed: top.seed || dailySeed(), level: top.name, beat: top.score });
  };
  find(".pick", card).hidden = links.length < 2;
  setText(find(".progress", card), `${wins}/${levels.length}`);
  find(".pick", card).onclick = () => show(`levels-${game}`);
}

/** Puts the levels that are only published after the build's own. @param {HTMLElement} card @param {PublishedLevels} published */
function listLevels(card, published) {
  for (const item of card.querySelectorAll(".levels .published")) item.remove();
  const list = find(".levels", card);
  const own = [...list.querySelectorAll("a")].map(({ dataset }) => ({ name: dataset.level ?? "" }));
  for (const { name } of published.merge(own).slice(own.length)) {
    const item = list.appendChild(/** @type {HTMLElement} */ (find("li", list).cloneNode(true)));
    item.className = "published";
    find("a", item).setAttribute("href", playLink(card.dataset.game ?? "", { level: name }));
    find("a", item).dataset.level = name;
    setText(find("b", item), String(list.children.length));
    setText(find("span", item), name);
  }
  fill(card);
}

/** Points Play at the game that is waiting, if one is. @param {HTMLElement} card @param {string} newGameLink */
async function offerGame(card, newGameLink) {
  const { game = "" } = card.dataset;
  const play = find(".play", card);
  const waiting = await recorder.resume((start) => start.game === game && start.build === site.build && !start.sandbox);
  // With no seed or level, the play page resumes that same game.
  play.setAttribute("href", waiting ? playLink(game) : newGameLink);
  setText(find("b", play), waiting ? "Carry on" : "Play");
  const lastTurn = waiting?.lines().findLast(({ type }) => type === "turn");
  const score = (waiting && bookmarkOf(waiting.id)?.score) ?? lastTurn?.score ?? 0;
  setText(find(".waiting", card), waiting ? `Game waiting · ${formatNumber(score)}` : "");
}

function dateDailyLinks() {
  for (const card of cards) {
    find(".daily", card).setAttribute("href", playLink(card.dataset.game ?? "", { seed: dailySeed() }));
  }
}

function refresh() {
  dateDailyLinks();
  for (const card of cards) {
    const published = publishedLevels(card.dataset.game ?? "");
    listLevels(card, published);
    published.refresh().then(() => listLevels(card, published));
  }
  offerUpdate();
}

// Going back may show this page as it was left, and the day or the scores may have changed since.
document.addEventListener("visibilitychange", () => document.hidden || refresh());
refresh();
// Midnight may pass while the page is in view.
for (const type of ["pointerover", "pointerdown", "focusin", "click"]) addEventListener(type, dateDailyLinks);
onCommand("update", () => location.reload());

// The cards work without their previews, and a game's own page reports a module that does not load.
playPreviews(cards).then(cacheForOffline, (error) => console.warn("The previews cannot play:", error));
