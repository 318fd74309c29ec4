// Writes a visit as recordings, one for each game.
//
// Lines wait in order until the step that made them is over, and then follow the steps that led to them. Steps wait
// until there is a reason to send them: the player has played, and the game is not over.

import { TYPES } from "../../static/recorder/check.js";
import { describeThrown } from "../../static/recorder/thrown.js";
import { tickOf } from "../shared/api.js";
import { digest, firstViolation, given } from "../shared/checks.js";
import { performanceNow, queueTask, setInterval } from "../shared/native.js";
import { scrub } from "../shared/privacy.js";
import { outside, visit } from "../shared/visit.js";
import { addCheck, addNote, addStep, cut, journal } from "./journal.js";
import { isParsing } from "./schedule.js";

/** @import { Recorder, Recording, Start } from "../../static/recorder.js" */
/** @import { Game, Listener } from "../shared/api.js" */
/** @import { Page } from "../shared/own.js" */

const CHECK_INTERVAL_MS = 1000;
const CHECKS_PER_LINE = 2;
const MAX_MESSAGES_PER_LINE = 4;
const MAX_VISIT_MS = 3 * 60 * 60 * 1000;
const MAX_VISIT_CHARACTERS = 12_000_000;
/** A longer payload goes in parts of this length, each of which fits a line however it is escaped. */
const PART_CHARACTERS = 40_000;
/** In a stack: a call in this script, and the query of an address. */
const OWN_FRAME = /\n?.*\/tidemark\.js:\d.*/g;
const QUERY = /(:\/\/[^\s?#]+)[?#][^\s:)]*/g;

/** @param {Recorder} recorder @param {Start & {page: Page}} start @param {Game} first */
export function createWriter(recorder, start, first) {
  for (const type of ["steps", "level", "identify"]) TYPES[type] = [{}];

  /** @param {Game} game @param {object} page */
  const open = (game, page) => ({ game, recording: outside(() => recorder.start({ ...start, ...{ page } })) });
  let current = open(first, start.page);
  /** @type {{to: typeof current, write: (recording: Recording, tick: number) => void, time: number}[]} */
  const lines = [];
  /** @type {{time: number, until: number, fields: object, messages?: number[]}[]} */
  const steps = [];
  /** When the game has written to the console, since the last steps were cut. @type {number[]} */
  const messages = [];
  let [played, violated, hasState] = [false, false, false];
  let [checkedStep, characters, checks] = [-1, 0, 0];

  /** @param {(typeof lines)[0]["write"]} write @param {"now" | "soon" | "later"} when Later is once the player has played. */
  function addLine(write, when) {
    lines.push({ to: current, write, time: visit.now });
    played ||= when !== "later";
    if (when === "now") queueTask(checkAndFlush);
  }

  /** @param {"script" | "invariant"} kind @param {unknown} thrown */
  function addError(kind, thrown) {
    const { message, stack } = outside(() => describeThrown(thrown));
    const error = { message: scrub(message), stack: scrub(stack.replace(OWN_FRAME, "").replace(QUERY, "$1")) };
    addLine((recording, tick) => recording.error(tick, kind, error), "soon");
  }

  function check() {
    const state = digest();
    if (given.state && !hasState) addNote("state", "");
    hasState = Boolean(given.state);
    addCheck(state);
    const violation = firstViolation();
    if (violation && !violated) addError("invariant", violation);
    violated ||= violation !== "";
    return state.hash;
  }

  function checkBetweenSteps() {
    if (!journal.open || isParsing() || checkedStep === visit.step) return;
    addStep(visit.now, ["check"]);
    checkedStep = visit.step;
    check();
  }

  function cutSteps() {
    const [time, payload] = [journal.since, cut()];
    if (!payload) return;
    const text = JSON.stringify(payload);
    const [{ from, count }, until] = [payload, journal.time];
    if (text.length <= PART_CHARACTERS) steps.push({ time, until, fields: payload, messages: messages.splice(0) });
    else {
      // Spreading cuts between code points.
      for (const rest = [...text]; rest.length > 0; ) {
        steps.push({
          time,
          until,
          fields: { from, count, part: rest.splice(0, PART_CHARACTERS).join(""), more: rest.length > 0 },
        });
      }
    }
    characters += text.length;
    journal.open &&= characters < MAX_VISIT_CHARACTERS && performanceNow() - first.began < MAX_VISIT_MS;
  }

  function flush() {
    cutSteps();
    if (!played || (lines.length === 0 && current.game.ended !== undefined)) return;
    // A rerun has the steps of the games before, but not of those after.
    const { game, recording } = lines[0]?.to ?? current;
    outside(() => {
      for (const { time, until, fields, messages } of steps.splice(0)) {
        const ticks = { until: tickOf(game, until), console: messages?.[0] && messages.map((at) => tickOf(game, at)) };
        write(() => recording.add("steps", tickOf(game, time), { ...ticks, ...fields }));
      }
      for (const line of lines.splice(0)) write(() => line.write(line.to.recording, tickOf(line.to.game, line.time)));
    });
  }

  /** @param {() => void} work */
  function write(work) {
    try {
      work();
    } catch (error) {
      console.warn(error);
    }
  }

  function checkAndFlush() {
    checkBetweenSteps();
    flush();
  }

  setInterval(() => (++checks % CHECKS_PER_LINE ? checkBetweenSteps() : checkAndFlush()), CHECK_INTERVAL_MS);

  /** @param {string} text @param {number} time */
  function report(text, time = visit.now) {
    const tick = tickOf(current.game, time);
    addLine((recording) => recording.report(tick, { text, ...{ tick } }), "now");
    return current.recording.reference;
  }

  /** @type {Listener} */
  const listener = {
    begin(game) {
      if (!journal.open) return;
      current = open(game, { version: start.page.version, began: game.began, after: current.recording.id });
      violated = false;
    },
    claim(_, { type, tick, ...fields }) {
      if (!journal.open) return;
      const hash = type === "level" ? undefined : check();
      const when = /** @type {const} */ ({ level: "later", turn: "soon", end: "now" })[type];
      addLine(
        (recording) =>
          type === "end"
            ? recording.end(tick, fields.outcome, fields.score, hash)
            : recording.add(type, tick, { ...fields, hash }),
        when,
      );
    },
    tell(type, fields) {
      // The game may change its properties before the line is written.
      const copy = JSON.parse(JSON.stringify(fields));
      addLine((recording, tick) => recording.add(type, tick, copy), "later");
    },
    report,
    uploads(on) {
      if (on !== undefined) recorder.uploads = Boolean(on);
      return recorder.uploads;
    },
  };

  return {
    listener,
    report,
    addError,
    checkAndFlush,
    noteMessage() {
      if (messages.length < MAX_MESSAGES_PER_LINE && messages.at(-1) !== visit.now) messages.push(visit.now);
    },
    notePlay() {
      played = true;
    },
  };
}
