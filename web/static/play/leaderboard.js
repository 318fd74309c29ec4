// The sheet that shows each level's leaderboards, and plays others' games.

import { Leaderboards } from "../host/leaderboards.js";
import { dailySeed, playLink } from "../page/links.js";
import { dialog, find, formatNumber, onCommand, sentence, setText, show, site } from "../page/page.js";
import { recorder, recordingsUrl } from "../page/recording.js";
import { EntryForm } from "./entry-form.js";
import { levelTitle } from "./menus.js";
import { rankedLevel } from "./progress.js";

/** @import { Entry, Standings } from "../host/leaderboards.js" */
/** @import { Controller } from "./controller.js" */

const OUT_OF_REACH = "The leaderboard can’t be reached. Try again when you are online.";

const boards = new Leaderboards(recordingsUrl, site.game, recorder);
/** @type {HTMLSelectElement} */
const level = find("#board-level");
/** @type {HTMLFormElement} */
const periods = find("#periods");
const period = /** @type {RadioNodeList} */ (periods.elements.namedItem("period"));

/** A plain Error has a message for the player. Any other kind is a network failure. @param {unknown} error */
const explain = (error) => (Object(error).name === "Error" ? sentence(error) : OUT_OF_REACH);

export class LeaderboardSheet {
  #controller;
  #form = new EntryForm(boards.url, async () => {
    await this.#read();
    document.querySelector("#places .own")?.scrollIntoView({ block: "nearest" });
  });
  /** Counts the reads, so that a slow one cannot replace a later one. */
  #reads = 0;

  /** @param {Controller} controller */
  constructor(controller) {
    this.#controller = controller;
    onCommand("leaderboard", () => this.open());
    onCommand("play-daily", () => {
      const setup = { seed: dailySeed(), level: level.value };
      // Loading the page resumes a daily game that is waiting.
      if (this.#fromHome) location.replace(playLink(site.game, setup));
      else controller.begin(setup);
    });
    level.addEventListener("change", () => this.#showLevel());
    periods.addEventListener("change", () => this.#read());
    dialog("leaderboard").addEventListener("close", () => {
      const madeWay = document.body.dataset.mode === "rewatch" || dialog("fault").open;
      if (this.#fromHome && !madeWay) location.replace(site.base);
    });
  }

  get #fromHome() {
    return this.#controller.game?.setup.backdrop;
  }

  open() {
    const { game } = this.#controller;
    const name = game && rankedLevel(game);
    if (!name) return;
    const { info, seed } = game;
    level.replaceChildren(...info.levels.map(({ name }) => new Option(levelTitle(info, name), name)));
    level.value = name;
    level.hidden = info.levels.length < 2;
    period.value = seed === dailySeed() ? "today" : "all";
    this.#showLevel();
    show("leaderboard");
  }

  /** The player's game, if it is on the chosen level. */
  get #game() {
    const { game } = this.#controller;
    return game && rankedLevel(game) === level.value ? game : undefined;
  }

  #showLevel() {
    this.#form.offer(level.value, this.#game);
    this.#read();
  }

  async #read() {
    const read = ++this.#reads;
    const seed = { today: dailySeed(), yesterday: dailySeed(-1) }[period.value];
    find('[data-do="play-daily"]').hidden = period.value !== "today" || this.#game?.seed === seed;
    find("#places").replaceChildren();
    setText(find("#places-note"), "Loading…");
    const standings = await boards.read({ level: level.value, seed }).catch(explain);
    if (read !== this.#reads) return;
    if (typeof standings === "string") setText(find("#places-note"), standings);
    else this.#list(standings);
  }

  /** @param {Standings} standings */
  #list({ entries: top, around, players }) {
    const below = around.filter(({ id }) => !top.some((entry) => entry.id === id));
    const rows = [...top, ...below].map((entry) => this.#row(entry));
    rows[top.length]?.classList.toggle("after-gap", below.length === around.length);
    find("#places").replaceChildren(...rows);
    const count = players === 1 ? "1 player." : `${formatNumber(players)} players.`;
    const held = top.some(({ watchable }) => !watchable) ? " Today’s daily games can be watched tomorrow." : "";
    setText(find("#places-note"), players > 0 ? count + held : "Nobody is on this board yet.");
  }

  /** @param {Entry} entry */
  #row({ id, place, name, score, watchable, own }) {
    const row = find("li", document.importNode(/** @type {HTMLTemplateElement} */ (find("#place")).content, true));
    row.classList.toggle("own", own);
    row.dataset.place = String(place);
    setText(find("b", row), formatNumber(place));
    setText(find("bdi", row), name);
    find("small", row).hidden = !own;
    setText(find("data", row), formatNumber(score));
    const watch = find("button", row);
    watch.toggleAttribute("disabled", !watchable);
    watch.setAttribute("aria-label", `Watch the game of ${name}`);
    watch.onclick = () => this.#watch(id);
    return row;
  }

  /** @param {number} id An entry's. */
  async #watch(id) {
    try {
      const name = level.value;
      const replay = await boards.replay(id);
      if (dialog("leaderboard").open) await this.#controller.watchEntry(replay, name, () => show("leaderboard"));
    } catch (error) {
      setText(find("#entry-cause"), explain(error));
      find("#entry-cause").scrollIntoView({ block: "nearest" });
    }
  }
}
