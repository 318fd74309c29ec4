// Writes a visit as recordings, one for each game.
//
// Lines wait in order until the step that made them is over, and then follow the steps that led to them. Steps wait
// until there is a reason to send them: the player has played, and the game is not over.

import { errorLog } from "../../static/recorder/errors.js";
import { setUploadsAllowed, uploadsAllowed } from "../../static/recorder/settings.js";
import { describeThrown } from "../../static/recorder/thrown.js";
import { shortText, tickOf } from "../common/api.js";
import { digest, firstViolation, given } from "../common/checks.js";
import { queueTask, setInterval } from "../common/native.js";
import { scrub } from "../common/privacy.js";
import { outside, visit } from "../common/visit.js";
import { addCheck, addNote, addStep, cut, journal } from "./journal.js";
import { openOutbox } from "./outbox.js";
import { isParsing } from "./schedule.js";

/** @import { Game, Listener } from "../common/api.js" */
/** @import { Page } from "../common/own.js" */

const CHECK_INTERVAL_MS = 1000;
const CHECKS_PER_LINE = 2;
const MAX_MESSAGES_PER_LINE = 4;
const MAX_REPORT_CHARACTERS = 2000;
const MAX_VISIT_MS = 3 * 60 * 60 * 1000;
const MAX_VISIT_CHARACTERS = 12_000_000;
const REFERENCE_DIGITS = 8;
/** A longer payload goes in parts of this length, each of which fits a line however it is escaped. */
const PART = /.{1,40000}/gsu;
/** In a stack: a call in this script, and the query of an address. */
const OWN_FRAME = /\n?.*\/tidemark\.js:\d.*/g;
const QUERY = /(:\/\/[^\s?#]+)[?#][^\s:)]*/g;

/** @param {string} url @param {{page: Page}} start The first game's start line. @param {Game} first */
export function createWriter(url, start, first) {
  const outbox = openOutbox(url);
  /** @type {{to: ReturnType<typeof open>, type: string, time: number, fields: object}[]} */
  const lines = [];
  /** @type {{time: number, until: number, fields: object, messages: number[]}[]} */
  const steps = [];
  /** When the game has written to the console, since the last steps were cut. @type {number[]} */
  const messages = [];
  let current = open(first, start.page);
  let [played, hasState] = [false, false];
  let [checkedStep, characters, checks] = [-1, 0, 0];

  /** @param {Game} game @param {object} page */
  function open(game, page) {
    const recording = outbox.begin({ ...start, page });
    return { game, recording, violated: false, errors: errorLog((_, fields) => addLine("error", { ...fields })) };
  }

  /** @param {string} type @param {object} fields */
  function addLine(type, fields, time = visit.now) {
    // Past its limits a visit has only reports and errors, at its last step.
    if (journal.open || /report|error/.test(type)) {
      lines.push({ to: current, type, fields, time: journal.open ? time : journal.time });
    }
    played ||= /turn|end|report|error/.test(type);
    if (/end|report/.test(type)) queueTask(checkAndFlush);
  }

  /** @param {"script" | "invariant"} kind @param {unknown} thrown */
  function addError(kind, thrown) {
    outside(() => {
      const { message, stack } = describeThrown(thrown);
      const error = { message: scrub(message), stack: scrub(stack.replace(OWN_FRAME, "").replace(QUERY, "$1")) };
      current.errors.add(0, kind, error);
    });
  }

  function check() {
    const state = digest();
    if (given.state && !hasState) addNote("state", "");
    hasState = Boolean(given.state);
    addCheck(state);
    const violation = firstViolation();
    if (violation && !current.violated) addError("invariant", violation);
    current.violated ||= violation !== "";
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
    const parts = JSON.stringify(payload).match(PART) ?? [];
    for (const [index, part] of parts.entries()) {
      const fields = parts.length > 1 ? { from: payload.from, part, more: index < parts.length - 1 } : payload;
      steps.push({ time, until: journal.time, fields, messages: messages.splice(0) });
      characters += part.length;
    }
    journal.open &&= characters < MAX_VISIT_CHARACTERS && visit.now - first.began < MAX_VISIT_MS;
  }

  function checkAndFlush() {
    checkBetweenSteps();
    cutSteps();
    if (!played || (lines.length === 0 && current.game.ended !== undefined)) return;
    // A rerun has the steps of the games before, but not of those after.
    const { game, recording } = lines[0]?.to ?? current;
    for (const { time, until, fields, messages } of steps.splice(0)) {
      const ticks = { until: tickOf(game, until), console: messages[0] && messages.map((at) => tickOf(game, at)) };
      recording.add("steps", tickOf(game, time), { ...ticks, ...fields });
    }
    for (const { to, type, time, fields } of lines.splice(0)) to.recording.add(type, tickOf(to.game, time), fields);
  }

  setInterval(() => (++checks % CHECKS_PER_LINE ? checkBetweenSteps() : checkAndFlush()), CHECK_INTERVAL_MS);

  /** @type {Omit<Listener, "levels">} */
  const listener = {
    begin(game) {
      if (!journal.open) return;
      current.errors.flush();
      current = open(game, { version: start.page.version, began: game.began, after: current.recording.id() });
    },
    claim: (_, { type, ...fields }) => addLine(type, { ...fields, hash: type === "level" ? undefined : check() }),
    // The game may change its properties before the line is written.
    tell(type, fields) {
      // The visit's later games are that user's too.
      if (type === "identify") Object.assign(start, fields);
      addLine(type, JSON.parse(JSON.stringify(fields)));
    },
    report(text, time) {
      addLine("report", { text: shortText(text, MAX_REPORT_CHARACTERS) }, time);
      return current.recording.id().slice(0, REFERENCE_DIGITS);
    },
    uploads(on) {
      if (on !== undefined) {
        setUploadsAllowed(on);
        outbox.rescan();
      }
      return uploadsAllowed();
    },
  };

  return {
    listener,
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
