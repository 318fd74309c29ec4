// A player's copy of the levels that are published for a game. It is kept on the device, so it works offline.

import { playerId } from "../recorder.js";

/** @import { Info, Level } from "../engine/types.js" */
/** @import { Recorder } from "../recorder.js" */

/** @typedef {{name: string, revision: string, trial: boolean, level: Record<string, unknown>}} Offer */

/** How long a game waits for the server before it starts from the last copy. */
const WAIT_MS = 1500;

/** @param {string} a @param {string} b */
const sameName = (a, b) => a.trim().toLowerCase() === b.trim().toLowerCase();

export class PublishedLevels {
  /** @type {Offer[]} */
  #offers = [];
  /** Those that this page has had and that have been rolled back since. @type {Offer[]} */
  #withdrawn = [];
  #url;
  #build;
  #recorder;

  /**
   * @param {string | URL} recordingsUrl The route that takes recordings, beside which is that of levels.
   * @param {{game: string, build: string}} of @param {Recorder} recorder
   */
  constructor(recordingsUrl, { game, build }, recorder) {
    this.#url = new URL(`levels/${encodeURIComponent(game)}`, new URL(recordingsUrl, location.href));
    this.#build = build;
    this.#recorder = recorder;
    try {
      const copy = JSON.parse(localStorage.getItem(this.#key) ?? "{}");
      // Another build's copy may have levels that this one cannot load.
      if (copy.build === build) this.#offers = copy.levels;
    } catch {
      // Without storage there is no copy.
    }
  }

  get #key() {
    return `tidemark.levels.${this.#url.href}`;
  }

  /** Asks the server, and waits a little for its answer. A late one counts from the next game. It never fails. */
  async refresh() {
    if (!navigator.onLine) return;
    await Promise.race([this.#fetch().catch(() => {}), new Promise((resolve) => setTimeout(resolve, WAIT_MS))]);
  }

  async #fetch() {
    const build = this.#build;
    // A player who has turned uploads off sends no id, and so is in no trial.
    const query = new URLSearchParams({ build, player: this.#recorder.uploads ? playerId() : "" });
    const { levels } = await (await fetch(`${this.#url}?${query}`)).json();
    if (!Array.isArray(levels)) return;
    const gone = this.#offers.filter(({ name }) => !levels.some((offer) => sameName(offer.name, name)));
    [this.#offers, this.#withdrawn] = [levels, [...this.#withdrawn, ...gone]];
    if (levels.length > 0) localStorage.setItem(this.#key, JSON.stringify({ build, levels }));
    else localStorage.removeItem(this.#key);
  }

  /** Gives the published revision of a level, if it has one. @param {string} name */
  #find(name) {
    return this.#offers.find((offer) => sameName(offer.name, name));
  }

  /**
   * Gives the published revision of a setup's level, if it has one. A level that is given as an object never has.
   * @param {Level | undefined} level @param {Info["levels"]} own The build's levels.
   */
  offerFor(level, own) {
    const name = level ?? this.merge(own)[0]?.name;
    return typeof name === "string" ? this.#find(name) : undefined;
  }

  /** Whether a level has been rolled back since this page loaded, and the build has none of that name. @param {Level | undefined} level @param {Info["levels"]} own */
  isGone(level, own) {
    const isNamed = (/** @type {{name: string}} */ { name }) => typeof level === "string" && sameName(name, level);
    return this.#withdrawn.some(isNamed) && !this.merge(own).some(isNamed);
  }

  /** Gives a build's levels in their published revisions, and then the new ones. @param {Info["levels"]} own @returns {Info["levels"]} */
  merge(own) {
    const added = this.#offers.filter((offer) => !own.some(({ name }) => sameName(offer.name, name)));
    return [
      ...own.map((level) => ({ ...(this.#find(level.name)?.level ?? level), name: level.name })),
      ...added.map(({ name, level }) => ({ ...level, name })),
    ];
  }
}
