// The home page: each game's card, with its best score, levels and links.

import "../page/entries.js";
import { fillLevelList } from "../page/level-list.js";
import { challenge, dailySeed, playLink } from "../page/links.js";
import { find, formatNumber, onCommand, setText, show, site } from "../page/page.js";
import { publishedLevels } from "../page/published.js";
import { recorder } from "../page/recording.js";
import { cacheForOffline, offerUpdate } from "../page/release.js";
import { bookmarkOf, readStored } from "../page/storage.js";
import { playPreviews } from "./preview.js";

/** @import { PublishedLevels } from "../host/levels.js" */

const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".card")]);

/** @type {<T extends {score: number}>(a: T, b: T) => T} */
const higher = (a, b) => (b.score > a.score ? b : a);

/** @param {HTMLElement} card @param {PublishedLevels} published */
function fill(card, published) {
  const { game = "" } = card.dataset;
  const levels = fillLevelList(game, published);
  const winnable = levels.filter((level) => level.winnable);
  // A game whose first level is endless is played, and its best is kept, on its endless levels.
  const main = levels.filter((level) => level.winnable === levels[0].winnable);
  const linkName = (/** @type {{name: string}} */ { name }) => (main.length > 1 ? name : null);
  const top = main.reduce(higher);
  const stars = winnable.reduce((sum, level) => sum + level.stars, 0);
  const best = [top.score && `Best ${formatNumber(top.score)}`, stars && `★ ${stars}/${3 * winnable.length}`];
  setText(find(".best", card), best.filter(Boolean).join(" · "));
  const lastPlayed = Math.max(
    0,
    main.findIndex(({ name }) => name === readStored(`level.${game}`)),
  );
  const next = [...main.slice(lastPlayed), ...main].find(({ won }) => !won) ?? main[lastPlayed];
  offerGame(card, playLink(game, { level: linkName(next) }));
  const board = levels.find(({ name }) => name === readStored(`board.${game}`)) ?? levels.reduce(higher);
  find(".leaders", card).setAttribute("href", `${playLink(game, { level: board.name })}#leaders`);
  find(".challenge", card).onclick = () => {
    challenge(game, { seed: top.seed || dailySeed(), level: linkName(top), beat: top.score });
  };
  find(".pick", card).hidden = levels.length < 2;
  const wins = winnable.filter(({ won }) => won).length;
  setText(find(".progress", card), winnable.length > 0 ? `${wins}/${winnable.length}` : "");
  find(".pick", card).onclick = () => show(`levels-${game}`);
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
    fill(card, published);
    published.refresh().then(() => fill(card, published));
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
