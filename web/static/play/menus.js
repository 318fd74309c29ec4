// Fills in what the page and its dialogs say about a game.

import { TICKS_PER_SECOND } from "../engine/types.js";
import { pointsOf } from "../host/run.js";
import { showStars } from "../page/level-list.js";
import { dailySeed, dayOf } from "../page/links.js";
import { dialog, find, formatNumber, setHidden, setText, show } from "../page/page.js";
import { offerUpdate } from "../page/release.js";
import { levelIndex } from "../page/storage.js";
import { banner } from "./hud.js";
import { nextLevel, rankedLevel, shotLimits, starPlaces, starsOf } from "./progress.js";
import { bestShot } from "./rewatch.js";

/** @import { Info, Level } from "../engine/types.js" */
/** @import { Game } from "./game.js" */

/** Only the levels that can be won are numbered, as in the list of levels. @param {Info} info @param {Level} level */
export function levelTitle(info, level) {
  const index = levelIndex(info, level);
  if (index < 0) return String(Object(level).name ?? "Your level");
  const name = info.levels[index].name.replaceAll("-", " ").replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
  const winnable = info.levels.filter((each) => !info.endless || each[info.goal_field]);
  const number = winnable.indexOf(info.levels[index]) + 1;
  return number > 0 ? `${info.endless ? "Puzzle" : "Level"} ${number}: ${name}` : name;
}

/** @param {string} seed */
function dailyTitle(seed) {
  if (seed === dailySeed()) return "Daily";
  const day = dayOf(seed);
  return day && `Daily of ${day.toUTCString().slice(5, 16).replace(/^0/, "")}`;
}

/** @param {number} count */
const shots = (count) => (count === 1 ? "1 shot" : `${count} shots`);

/** Says what earns so many stars, if the level has limits. @param {Game} game @param {number} stars */
function starAdvice(game, stars) {
  if (starPlaces(game)[3 - stars]) return "Keep the chain off the stars to win them";
  const most = shotLimits(game)[3 - stars];
  return most ? `Clear it in ${shots(most)} for ${stars === 2 ? "two" : "three"} stars` : "";
}

/** @param {number} ticks */
function duration(ticks) {
  const seconds = Math.floor(ticks / TICKS_PER_SECOND);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {Info} info @param {Level} level @param {string} seed */
const title = (info, level, seed) => [dailyTitle(seed), levelTitle(info, level)].filter(Boolean).join(" · ");

/** A published level that has been taken back is known only by its content. @param {Game} game */
const titleOf = ({ info, setup, level, seed }) =>
  title(info, levelIndex(info, setup.level) < 0 ? level : setup.level, seed);

/** @param {Game} game */
export function showTitle(game) {
  document.body.toggleAttribute("data-ranked", Boolean(rankedLevel(game)));
  for (const element of document.querySelectorAll(".which")) setText(element, titleOf(game));
  for (const element of document.querySelectorAll(".seed")) setText(element, `Seed ${game.seed}`);
  setText(find("#level-error"), "");
  const hasLevels = game.info.levels.length > 1;
  for (const button of document.querySelectorAll('[data-do="open-level"]')) setHidden(button, !hasLevels);
  setHidden(find('#pause [data-do="open-file"]'), hasLevels);
  find("#over details").removeAttribute("open");
}

/** @param {Game} game */
export const announceLevel = (game) => banner(titleOf(game), starAdvice(game, 3));

/** Names another player's game, which is being watched. @param {Info} info @param {string} level @param {string} seed */
export const showWatched = (info, level, seed) => setText(find(".hud .which"), title(info, level, seed));

/** @param {Game} game */
function describeStanding({ status, turns }) {
  return turns.length > 0
    ? `Score ${formatNumber(status.score)} after ${shots(turns.length)}.`
    : "No shot has landed yet.";
}

/** Asks whether a game in progress may be ended. @param {Game} game @returns {Promise<boolean>} */
export function confirmEnd(game) {
  const question = dialog("end");
  setText(find("#end-text"), `${describeStanding(game)} You can’t come back to it.`);
  question.returnValue = "";
  show("end");
  return new Promise((resolve) => {
    question.addEventListener("close", () => resolve(question.returnValue === "end"), { once: true });
  });
}

/** Keeps a resumed or handed-over game paused until the player is ready. @param {Game} game */
export function offerResume(game) {
  const { setup } = game;
  setText(find("#resume-title"), setup.sandbox ? "Your turn" : "Carry on?");
  const standing = describeStanding(game);
  setText(find("#resume-text"), setup.sandbox ? `${standing} This game is kept out of analytics.` : standing);
  show("resume");
}

/** @param {Game} game @param {number} oldBest */
export function showResult(game, oldBest) {
  const { status, turns, setup } = game;
  const best = bestShot(game);
  const stars = starsOf(game);
  find("#over").dataset.outcome = status.outcome;
  showStars(find("#over .stars"), stars);
  setText(find("#over-advice"), stars > 0 ? starAdvice(game, stars + 1) : "");
  setText(find("#over-title"), status.outcome === "won" ? "You win!" : "Game over");
  setText(find("#over-score"), formatNumber(status.score));
  let note = rankedLevel(game) ? `Best ${formatNumber(oldBest)}` : "";
  if (note && status.score > oldBest) note = "New best!";
  if (setup.beat) note = `${status.score > setup.beat ? "You beat" : "Your friend scored"} ${formatNumber(setup.beat)}`;
  setText(find("#over-note"), note);
  setText(find("#over-shots"), formatNumber(turns.length));
  setText(find("#over-best-shot"), best < 0 ? "–" : `+${formatNumber(pointsOf(game, best))}`);
  setText(find("#over-time"), duration(status.tick));
  find('[data-do="next"]').hidden = !nextLevel(game);
  show("over");
  offerUpdate();
}
