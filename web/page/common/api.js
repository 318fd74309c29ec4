// window.tidemark: the optional calls. It divides a visit into games, in the same way in play and in a rerun.

import { given } from "./checks.js";
import { observe, TICKS_PER_MS, visit } from "./visit.js";

/** @import { Tidemark } from "../index.js" */

/**
 * @typedef {object} Game
 * @property {number} index Its place in the visit, from 0.
 * @property {number} began The time of its tick 0.
 * @property {number} turns
 * @property {number} score
 * @property {string} [level]
 * @property {number} [ended] The time of its end.
 */

/** @typedef {{type: "turn" | "end" | "level"} & Record<string, any>} Claim A line that a rerun checks. */

/**
 * What is done with the calls.
 * @typedef {object} Listener
 * @property {(game: Game) => void} begin A game follows the first.
 * @property {(game: Game, claim: Claim) => void} claim
 * @property {(type: "event" | "identify", fields: object) => void} tell
 * @property {(text: string, time?: number) => string} report Gives its reference.
 * @property {(on?: boolean) => boolean} uploads
 * @property {() => Promise<unknown>} levels Settles in a step of its own, with the published levels as JSON.
 */

const MAX_FACTS = 64;
const MAX_NAME_CHARACTERS = 64;

/** @param {Game} game @param {number} time */
export const tickOf = (game, time) => Math.max(Math.floor((time - game.began) * TICKS_PER_MS), 0);

/** Spreading cuts between code points. @param {unknown} text */
export const shortText = (text, most = MAX_NAME_CHARACTERS) => [...`${text ?? ""}`.trim()].slice(0, most).join("");

/** A fact is a whole number or a text. @param {unknown} facts */
function plainFacts(facts) {
  const entries = Object.entries(facts ?? {}).filter(([, value]) => value != null && !Number.isNaN(value));
  /** @param {any} value */
  const plain = (value) =>
    Number.isSafeInteger(Math.round(value)) && value === +value ? Math.round(value) : shortText(value);
  return Object.fromEntries(entries.slice(0, MAX_FACTS).map(([name, value]) => [shortText(name), plain(value)]));
}

/**
 * A call never throws, since a mistake in one must not stop the game.
 * @param {Game} game The first. @param {Listener} listener @returns {Tidemark}
 */
export function createAPI(game, listener) {
  /** @param {Claim} claim */
  const claim = (claim) => listener.claim(game, { ...claim, tick: tickOf(game, visit.now) });

  /** @param {number} began */
  function beginNext(began, level = game.level) {
    game = { index: game.index + 1, began, turns: 0, score: 0 };
    listener.begin(game);
    setLevel(level);
  }

  /** @param {string | undefined} name */
  function setLevel(name) {
    if (name === game.level) return;
    game.level = name;
    claim({ type: "level", name });
  }

  /** @param {string} outcome */
  function end(outcome) {
    game.ended = visit.now;
    claim({ type: "end", outcome, score: game.score });
  }

  /** @type {Tidemark} */
  const calls = {
    state(read) {
      if (typeof read !== "function") throw new TypeError("it takes a function that gives the state");
      given.state = read;
    },
    check(invariant) {
      if (typeof invariant !== "function") throw new TypeError("it takes a function");
      given.invariants.push(invariant);
    },
    level(given) {
      const name = shortText(given);
      if (!name) throw new TypeError("it takes the level's name");
      if (game.ended === undefined && game.turns > 0) end("quit");
      if (game.ended === undefined) setLevel(name);
      else beginNext(visit.now, name);
    },
    turn(turn) {
      if (game.ended !== undefined) beginNext(game.ended);
      const score = Math.round(Number(turn?.score ?? game.score));
      if (Number.isSafeInteger(score)) game.score = score;
      claim({ type: "turn", turn: ++game.turns, score: game.score, facts: plainFacts(turn?.facts) });
    },
    end(given) {
      const outcome = shortText(given).toLowerCase();
      if (!/^(won|lost|quit)$/.test(outcome)) throw new TypeError(`it takes "won", "lost" or "quit", not "${outcome}"`);
      if (game.ended === undefined) end(outcome);
    },
    levels: () => listener.levels().then((text) => JSON.parse(`${observe("levels", () => text)}`)),
    event: (name, properties) => listener.tell("event", { name: shortText(name), properties }),
    identify: (user) => listener.tell("identify", { user: `${user ?? ""}` }),
    report: (text) => observe("reference", () => listener.report(text)),
    uploads: (on) => observe("uploads", () => listener.uploads(on)),
  };

  const safely = Object.entries(calls).map(([name, call]) => [
    name,
    (/** @type {any[]} */ ...args) => {
      try {
        return call(...args);
      } catch (error) {
        console.warn(`tidemark.${name}:`, error);
      }
    },
  ]);
  return Object.fromEntries(safely);
}
