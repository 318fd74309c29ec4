// A player's leaderboard entries on their way to the server. Each waits on the device until the server takes or refuses it.

/** @import { Recorder, Recording } from "../recorder.js" */

/** @typedef {{status: "entered" | "waiting" | "refused", cause?: string}} Answer */
/** Only a recording of this visit has a status. @typedef {Pick<Recording, "id" | "key"> & Partial<Pick<Recording, "status">>} Ended */
/** @typedef {{url: string, recording: string, key: string, name: string, made: number}} Waiting */

const PREFIX = "tidemark.entry.";
const MAX_AGE_MS = 30 * 24 * 60 * 60 * 1000;
const FIRST_RETRY_MS = 2000;
const LAST_RETRY_MS = 10 * 60 * 1000;
/** How long an entry waits for its game's upload before it is first sent. */
const UPLOAD_WAIT_MS = 4000;
const REQUEST_MS = 15000;
const MAX_NAME_CHARACTERS = 20;
const NAME_CHARACTER = /[\p{L}\p{M}\p{N}\p{So}\p{Emoji_Modifier} ._'’!?-]|\u200c|\u200d/u;

/** @param {string} typed */
const cleanName = (typed) => typed.normalize("NFKC").trim().replace(/\s+/g, " ");

/**
 * Says which rule a nickname breaks, if any. The server checks names too. Checking here tells an offline player at once,
 * while they can still choose another.
 * @param {string} typed
 */
export function checkName(typed) {
  const name = cleanName(typed);
  const characters = [...name];
  const bad = characters.find((character) => !NAME_CHARACTER.test(character));
  if (!name) return "type a name first";
  if (bad) return `a name cannot have “${bad}”; use letters, digits, emoji, spaces and simple punctuation`;
  if (/\p{M}{4}|[\u115f\u1160\u3164\uffa0]|\u034f/u.test(name))
    return "a name cannot have invisible characters or piles of accents";
  if (!/[\p{L}\p{N}\p{So}]/u.test(name)) return "a name needs a letter, a digit or an emoji";
  if (characters.length > MAX_NAME_CHARACTERS)
    return `a name can have ${MAX_NAME_CHARACTERS} characters, and this has ${characters.length}`;
}

/** @param {string} cause @returns {Answer} */
const refused = (cause) => ({ status: "refused", cause });

/** It dispatches "answer", whose detail is an Answer with its `recording`, when an entry that had to wait gets one. */
export class Entries extends EventTarget {
  #recorder;
  /** By recording. Storage has them too, unless it fails. @type {Map<string, Waiting>} */
  #waiting = new Map();
  #retryMs = FIRST_RETRY_MS;
  #timer = 0;

  /** It starts on whatever earlier visits left waiting. @param {Recorder} recorder */
  constructor(recorder) {
    super();
    this.#recorder = recorder;
    try {
      for (const [key, text] of Object.entries(localStorage)) {
        if (key.startsWith(PREFIX)) this.#waiting.set(key.slice(PREFIX.length), JSON.parse(text));
      }
    } catch {
      // Without storage, nothing was left.
    }
    addEventListener("online", () => this.#retryIn(FIRST_RETRY_MS));
    this.#retryIn(FIRST_RETRY_MS);
  }

  /** @param {URL} url The game's leaderboard route. @param {Recording} recording @param {string} typed A nickname. @returns {Promise<Answer>} */
  async enter(url, recording, typed) {
    if (recording.lines().every(({ type }) => type !== "end")) return refused("the game has not ended");
    return this.enterEnded(url, recording, typed);
  }

  /** Enters a game that is known to have ended, on this visit or an earlier one. @param {URL} url @param {Ended} recording @param {string} typed @returns {Promise<Answer>} */
  async enterEnded(url, recording, typed) {
    const cause = checkName(typed);
    if (cause) return refused(cause);
    const name = cleanName(typed);
    if (recording.status === "held" || !this.#recorder.uploads)
      return refused("a game that was played with uploads off cannot be entered");
    // The latest name stands on all of a player's entries, so one that arrives late must not bring back an old one.
    for (const entry of this.#waiting.values()) if (entry.url === url.href) this.#keep({ ...entry, name });
    const entry = { url: url.href, recording: recording.id, key: recording.key, name, made: Date.now() };
    this.#keep(entry);
    await this.#uploaded(recording);
    if (recording.status === "refused") return this.#finish(entry, refused("the server did not take this game"));
    const answer = await this.#send(entry);
    this.#retryIn(FIRST_RETRY_MS);
    return answer;
  }

  /** @param {Ended} recording */
  async #uploaded(recording) {
    const pause = 100;
    this.#recorder.flush();
    for (let ms = 0; ms < UPLOAD_WAIT_MS && navigator.onLine && recording.status === "queued"; ms += pause) {
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }

  /** @param {Waiting} entry */
  #keep(entry) {
    this.#waiting.set(entry.recording, entry);
    try {
      localStorage.setItem(PREFIX + entry.recording, JSON.stringify(entry));
    } catch {
      // It lasts as long as the page.
    }
  }

  /** @param {Waiting} entry @param {Answer} answer */
  #finish({ recording }, answer) {
    this.#waiting.delete(recording);
    try {
      localStorage.removeItem(PREFIX + recording);
    } catch {
      // It was never stored.
    }
    return answer;
  }

  /** Sending an entry twice does no harm, so tabs need not take turns. @param {Waiting} entry @returns {Promise<Answer>} */
  async #send(entry) {
    const { url, recording, key, name, made } = entry;
    if (Date.now() - made > MAX_AGE_MS) return this.#finish(entry, refused("it could not be sent within 30 days"));
    try {
      const response = await fetch(url, {
        method: "POST",
        headers: { "Content-Type": "application/json", "X-Recording-Key": key },
        body: JSON.stringify({ recording, name }),
        signal: AbortSignal.timeout(REQUEST_MS),
      });
      // An answer that is not the server's own, such as a hotel's sign-in page, has neither field.
      const { entries, error } = await response.json();
      if (response.ok && entries) return this.#finish(entry, { status: "entered" });
      if (error && [400, 403, 422].includes(response.status)) return this.#finish(entry, refused(error));
    } catch {
      // The server is out of reach.
    }
    return { status: "waiting" };
  }

  /** @param {number} ms */
  #retryIn(ms) {
    clearTimeout(this.#timer);
    this.#retryMs = ms;
    if (this.#waiting.size > 0) this.#timer = setTimeout(() => this.#retry(), ms);
  }

  async #retry() {
    if (!navigator.onLine) return;
    for (const entry of this.#waiting.values()) {
      const answer = await this.#send(entry);
      const detail = { ...answer, recording: entry.recording };
      if (answer.status !== "waiting") this.dispatchEvent(new CustomEvent("answer", { detail }));
    }
    this.#retryIn(Math.min(2 * this.#retryMs, LAST_RETRY_MS));
  }
}
