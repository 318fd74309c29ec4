// The leaderboard's form, which enters the game just ended or else the level's best from before.

import { checkName } from "../host/entries.js";
import { entries } from "../page/entries.js";
import { dialog, find, formatNumber, sentence, setText, site } from "../page/page.js";
import { recorder } from "../page/recording.js";
import { dropFinished, finishedOn, readStored, saveFinished, writeStored } from "../page/storage.js";
import { isEnterable } from "./progress.js";

/** @import { Answer, Ended } from "../host/entries.js" */
/** @import { Game } from "./game.js" */

/**
 * A game that the form offers, and what came of entering it.
 * @typedef {object} Candidate
 * @property {string} level
 * @property {Ended} recording
 * @property {number} score
 * @property {Answer | {status: "sending", cause?: undefined}} [answer]
 */

/** @type {HTMLInputElement} */
const nickname = find("#nickname");

/** @param {Candidate} candidate */
const isTaken = ({ answer }) => answer?.status === "entered" || answer?.status === "waiting";

export class EntryForm {
  #url;
  #onEntered;
  /** By recording. @type {Map<string, Candidate>} */
  #candidates = new Map();
  /** @type {Candidate | undefined} */
  #shown;

  /** @param {URL} url The game's leaderboard route. @param {() => void} onEntered */
  constructor(url, onEntered) {
    this.#url = url;
    this.#onEntered = onEntered;
    find("#entry").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#enter();
    });
    entries.addEventListener("answer", (event) => {
      const { recording, ...answer } = /** @type {CustomEvent} */ (event).detail;
      const candidate = this.#candidates.get(recording);
      if (candidate) this.#keepAnswer(candidate, answer);
      if (!dialog("leaderboard").open) return;
      this.#show();
      onEntered();
    });
  }

  /** @param {string} level @param {Game} [game] The player's, if it is on that level. */
  offer(level, game) {
    const best = recorder.uploads ? finishedOn(site.game, level) : null;
    const latest = game && isEnterable(game) ? this.#candidate(level, game.recording, game.status.score) : undefined;
    const earlier = best && !best.entered ? this.#candidate(level, best, best.score) : undefined;
    this.#shown = latest && !isTaken(latest) ? latest : (earlier ?? latest);
    setText(find("#entry span"), this.#shown === latest ? "" : "best finished game of");
    let barred = "";
    if (game?.status.outcome && !latest) barred = "This game was played with uploads off, so it can’t be entered.";
    if (!recorder.uploads) barred = "Uploads are off. To enter a game, turn on “Upload my games” before you play it.";
    setText(find("#entry-barred"), barred);
    nickname.value ||= readStored("nickname") ?? "";
    this.#show();
  }

  /** @param {string} level @param {Ended} recording @param {number} score */
  #candidate(level, recording, score) {
    const candidate = this.#candidates.get(recording.id) ?? { level, recording, score };
    this.#candidates.set(recording.id, candidate);
    return candidate;
  }

  async #enter() {
    const candidate = this.#shown;
    if (!candidate || candidate.answer?.status === "sending") return;
    const name = nickname.value;
    const cause = checkName(name);
    if (cause) return setText(find("#entry-cause"), sentence(cause));
    candidate.answer = { status: "sending" };
    this.#show();
    this.#keepAnswer(candidate, await entries.enterEnded(this.#url, candidate.recording, name));
    this.#show();
    if (!isTaken(candidate)) return;
    writeStored("nickname", name);
    writeStored(`board.${site.game}`, candidate.level);
    find("#entry-status").focus();
    this.#onEntered();
  }

  /** A refused game makes way for the next one, even if that scores less. @param {Candidate} candidate @param {Answer} answer */
  #keepAnswer(candidate, answer) {
    const { level, recording, score } = candidate;
    candidate.answer = answer;
    if (answer.status === "refused") dropFinished(recording.id);
    else saveFinished(site.game, level, { id: recording.id, key: recording.key, score, entered: true });
  }

  #show() {
    const candidate = this.#shown;
    const { status, cause } = candidate?.answer ?? {};
    const score = formatNumber(candidate?.score ?? 0);
    const texts = {
      sending: "Checking your game…",
      entered: `Your ${score} is entered. A board shows your best.`,
      waiting: `Your ${score} is saved on this device. It will be entered when you are online.`,
      refused: "",
    };
    const earlier = readStored("refusal");
    if (earlier) writeStored("refusal", null);
    find("#entry").hidden = !candidate || isTaken(candidate);
    setText(find("#entry b"), score);
    setText(find("#entry-status"), status ? texts[status] : "");
    setText(
      find("#entry-cause"),
      cause ? sentence(cause) : earlier ? sentence(`an earlier entry was refused: ${earlier}`) : "",
    );
  }
}
