// Compares a rerun with its recording, and says in words where they differ.

import { tickOf } from "../common/api.js";
import { CHECK_DIGITS, digest, FIELD_DIGITS, firstViolation } from "../common/checks.js";
import { visit } from "../common/visit.js";

/** @import { Claim, Game } from "../common/api.js" */
/** @import { Digest } from "../common/checks.js" */
/** @import { Step } from "./steps.js" */

/**
 * @typedef {object} Finding
 * @property {number} step
 * @property {number} tick
 * @property {number} turn The one that had just been played, or else the one to come.
 * @property {string} cause An invariant's name, or the field that differs.
 * @property {string} what
 * @property {{field: string, want: string, got: string}[]} [differences]
 */

const MAX_VALUE_CHARACTERS = 80;
const MAX_ERRORS = 20;

/** @param {string} text */
const clip = (text) => (text.length > MAX_VALUE_CHARACTERS ? `${text.slice(0, MAX_VALUE_CHARACTERS)}…` : text);

export class Findings {
  /** The first difference of any kind. @type {Finding | undefined} */
  divergence;
  /** The first difference other than a field that one side's state lacks. @type {Finding | undefined} */
  visible;
  /** @type {Finding | undefined} */
  broken;
  /** An earlier game of the visit went differently. */
  earlier = false;
  /** What the game threw and did not catch. @type {Finding[]} */
  errors = [];
  /** The turn, end and level lines that the rerun gives. @type {Claim[]} */
  lines = [];
  /** @type {{withheld: string[], unowned: string[]}} */
  notes = { withheld: [], unowned: [] };

  #subject;
  #claims;
  #lastLineStep;
  /** @type {Step | undefined} */
  #step;
  #turns = 0;
  /** The place in the visit of the game that is being played. */
  #playing = 0;

  /**
   * @param {Game} subject The game under test. @param {Claim[]} claims Its recorded lines, in order.
   * @param {number} lastLineStep The lines of this step and later ones may not have been sent.
   */
  constructor(subject, claims, lastLineStep) {
    this.#subject = subject;
    this.#claims = [...claims];
    this.#lastLineStep = lastLineStep;
  }

  /** @param {Step} step */
  enter(step) {
    this.#step = step;
  }

  /** @param {Game} game */
  begin(game) {
    this.#playing = game.index;
  }

  /** Whether this moment is of the game under test. One that begins with a turn has the time since the last one's end. */
  get #isOwn() {
    const { index, began } = this.#subject;
    return this.#playing === index || (this.#playing < index && visit.now > began);
  }

  /** @param {string} cause @param {string} what @returns {Finding} */
  #here(cause, what, turn = this.#turns + 1) {
    return { step: visit.step, tick: tickOf(this.#subject, visit.now), turn, cause, what };
  }

  /** @param {Finding} finding */
  #differ(finding, isVisible = true) {
    this.divergence ??= finding;
    if (isVisible) this.visible ??= finding;
  }

  /** @param {"withheld" | "unowned"} kind @param {string} what */
  note(kind, what) {
    if (!this.notes[kind].includes(what) && this.notes[kind].length < MAX_ERRORS) this.notes[kind].push(what);
  }

  /** @param {string} message */
  addError(message) {
    const isNew = !this.errors.some(({ what }) => what === message);
    if (this.#isOwn && isNew && this.errors.length < MAX_ERRORS) this.errors.push(this.#here("error", message));
  }

  /** Checks the state and the invariants where the recorder did. @param {number} [turn] */
  check(turn) {
    const own = this.#isOwn;
    const [state, recorded] = [digest(), this.#step?.checks?.shift()];
    const violation = firstViolation();
    if (violation && own)
      this.broken ??= this.#here(
        violation.split(": ")[0],
        `the invariant ${violation.replace(": ", " fails: ")}`,
        turn,
      );
    if (recorded && recorded.hash !== state.hash.slice(0, CHECK_DIGITS)) {
      if (own) this.#differInState(recorded, state, turn);
      else this.earlier ||= this.#playing < this.#subject.index;
    }
    return state.hash;
  }

  /** @param {NonNullable<Step["checks"]>[0]} recorded @param {Digest} state @param {number} [turn] */
  #differInState(recorded, state, turn) {
    /** @param {{fields: string, names: string[]}} of @param {string} name */
    const hashOf = ({ fields, names }, name) => fields.substr(names.indexOf(name) * FIELD_DIGITS, FIELD_DIGITS);
    const wrong = state.names.filter(
      (name) => recorded.names.includes(name) && hashOf(recorded, name) !== hashOf(state, name),
    );
    const differences = wrong.map((field) => ({
      field,
      want: "another value",
      got: clip(state.values[state.names.indexOf(field)]),
    }));
    const [first] = differences;
    if (first) {
      const others = wrong.length > 1 ? `; so ${wrong.length > 2 ? "do" : "does"} ${wrong.slice(1).join(", ")}` : "";
      const what = `the rerun’s “${first.field}” is ${first.got}, which differs from the player’s${others}`;
      this.#differ({ ...this.#here(first.field, what, turn), differences });
    } else if (`${recorded.names}` === `${state.names}`) {
      this.#differ(this.#here("state", "the rerun’s state differs from the player’s", turn));
    } else {
      this.#differ(
        this.#here(
          "fields",
          `the player’s state had the fields ${recorded.names.join(", ")}; the rerun’s has ${state.names.join(", ")}`,
          turn,
        ),
        false,
      );
    }
  }

  /** Takes a line that the rerun gives. @param {Game} game @param {Claim} line */
  claim(game, line) {
    const own = game.index === this.#subject.index;
    if (own) this.#compare(line);
    if (line.type === "level") return;
    const hash = this.check(line.turn);
    if (own) Object.assign(line, { hash });
  }

  /** @param {Claim} line */
  #compare(line) {
    this.lines.push(line);
    this.#turns = line.turn ?? this.#turns;
    const claim = this.#claims.shift();
    if (!claim && visit.step >= this.#lastLineStep) return;
    if (claim?.type !== line.type) {
      const what = `the rerun has ${describe(line)} where the player’s game ${claim ? `has ${describe(claim)}` : "goes on"}`;
      return this.#differ(this.#here(line.type, what, line.turn));
    }
    const [want, got] = [fieldsOf(claim), fieldsOf(line)];
    const differences = Object.keys({ ...want, ...got })
      .map((field) => ({ field, want: JSON.stringify(want[field] ?? null), got: JSON.stringify(got[field] ?? null) }))
      .filter(({ want, got }) => want !== got);
    const [first] = differences;
    if (first) {
      const what = `the player’s “${first.field}” was ${first.want}; the rerun’s is ${first.got}`;
      this.#differ({ ...this.#here(first.field, what, line.turn), differences });
    }
  }

  /** Notes a recorded line that the rerun has passed without giving. @param {boolean} atEnd */
  requireClaims(atEnd) {
    const [claim] = this.#claims;
    if (claim && (atEnd || claim.tick < tickOf(this.#subject, visit.now))) {
      const what = `the player’s game has ${describe(claim)} at tick ${claim.tick}, and the rerun does not`;
      this.#differ({ ...this.#here(claim.type, what, claim.turn), tick: claim.tick });
    }
  }
}

/** @param {Claim} line */
const describe = ({ type, turn, name, outcome }) =>
  ({ turn: `turn ${turn}`, level: `the level “${name}”`, end: `its end (${outcome})` })[type];

/** In the order in which a difference is best explained. @param {Claim} line @returns {Record<string, unknown>} */
const fieldsOf = ({ name, outcome, facts, score, turn, tick }) => ({
  level: name,
  outcome,
  ...Object.fromEntries(Object.entries(facts ?? {}).map(([fact, value]) => [`facts.${fact}`, value])),
  score,
  turn,
  tick,
});
