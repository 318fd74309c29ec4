// The sheet that shows the leaderboards of the level being played, enters the game just ended, and plays others' games.

import { Leaderboards } from "../host/leaderboards.js";
import { entries } from "../page/entries.js";
import { dailySeed } from "../page/links.js";
import { dialog, find, formatNumber, onCommand, sentence, setText, show, site } from "../page/page.js";
import { recorder, recordingsUrl } from "../page/recording.js";
import { readStored, writeStored } from "../page/storage.js";
import { rankedLevel } from "./progress.js";

/** @import { Answer } from "../host/entries.js" */
/** @import { Entry, Standings } from "../host/leaderboards.js" */
/** @import { Controller } from "./controller.js" */

const OUT_OF_REACH = "The leaderboard can’t be reached. Try again when you are online.";

const boards = new Leaderboards(recordingsUrl, site.game, recorder);
/** @type {HTMLInputElement} */
const nickname = find("#nickname");
/** @type {HTMLFormElement} */
const periods = find("#periods");
const period = /** @type {RadioNodeList} */ (periods.elements.namedItem("period"));

/** A plain Error has a message for the player. Any other kind is a network failure. @param {unknown} error */
const explain = (error) => (Object(error).name === "Error" ? sentence(error) : OUT_OF_REACH);

export class LeaderboardSheet {
  #controller;
  /** Of this page's games, by recording. @type {Map<string, Answer | {status: "sending", cause?: undefined}>} */
  #answers = new Map();
  /** Counts the reads, so that a slow one cannot replace a later one. */
  #reads = 0;

  /** @param {Controller} controller */
  constructor(controller) {
    this.#controller = controller;
    onCommand("leaderboard", () => this.open());
    onCommand("play-daily", () => controller.begin({ seed: dailySeed(), level: this.#level ?? null }));
    periods.addEventListener("change", () => this.#read());
    find("#entry").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#enter();
    });
    entries.addEventListener("answer", (event) => {
      const { recording, ...answer } = /** @type {CustomEvent} */ (event).detail;
      this.#answers.set(recording, answer);
      if (dialog("leaderboard").open) this.#refresh();
    });
  }

  get #level() {
    const { game } = this.#controller;
    return game && rankedLevel(game);
  }

  open() {
    if (!this.#level) return;
    period.value = this.#controller.game?.seed === dailySeed() ? "today" : "all";
    nickname.value ||= readStored("nickname") ?? "";
    this.#refresh();
    show("leaderboard");
  }

  #refresh() {
    this.#showEntry();
    return this.#read();
  }

  async #enter() {
    const { recording } = this.#controller.game ?? {};
    if (!recording || this.#answers.get(recording.id)?.status === "sending") return;
    this.#answers.set(recording.id, { status: "sending" });
    this.#showEntry();
    const name = nickname.value;
    const answer = await entries.enter(boards.url, recording, name);
    this.#answers.set(recording.id, answer);
    if (answer.status === "refused") return this.#showEntry();
    writeStored("nickname", name);
    find("#entry-status").focus();
    await this.#refresh();
    document.querySelector("#places .own")?.scrollIntoView({ block: "nearest" });
  }

  #showEntry() {
    const { game } = this.#controller;
    if (!game) return;
    const { status, cause } = this.#answers.get(game.recording.id) ?? {};
    const score = formatNumber(game.status.score);
    const texts = {
      sending: "Checking your game…",
      entered: `Your ${score} is entered. A board shows your best.`,
      waiting: `Your ${score} is saved on this device. It will be entered when you are online.`,
      refused: "",
    };
    const earlier = readStored("refusal");
    if (earlier) writeStored("refusal", null);
    find("#entry").hidden = !game.status.outcome || status === "entered" || status === "waiting";
    setText(find("#entry b"), score);
    setText(find("#entry-status"), status ? texts[status] : "");
    setText(
      find("#entry-cause"),
      cause ? sentence(cause) : earlier ? sentence(`an earlier entry was refused: ${earlier}`) : "",
    );
  }

  async #read() {
    const read = ++this.#reads;
    const seed = { today: dailySeed(), yesterday: dailySeed(-1) }[period.value];
    find('[data-do="play-daily"]').hidden = period.value !== "today" || this.#controller.game?.seed === seed;
    find("#places").replaceChildren();
    setText(find("#places-note"), "Loading…");
    const standings = await boards.read({ level: this.#level, seed }).catch(explain);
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
      const replay = await boards.replay(id);
      if (dialog("leaderboard").open) await this.#controller.watchEntry(replay, () => show("leaderboard"));
    } catch (error) {
      setText(find("#entry-cause"), explain(error));
      find("#entry-cause").scrollIntoView({ block: "nearest" });
    }
  }
}
