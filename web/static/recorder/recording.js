// The Recording that a game writes to: it makes the lines and hands them to the outbox.

import { checkLine, MAX_REPORT_CHARACTERS, MAX_TICK, refuse } from "./check.js";
import { errorLog } from "./errors.js";
import { deliveryStatus } from "./head.js";
import { toJSON } from "./json.js";
import { uploadsAllowed } from "./settings.js";
import { cutReport, MAX_CUTS, MOVES } from "./shorten.js";
import { UPLOAD_INTERVAL_MS } from "./uploader.js";

/** @import { Line, Recording } from "../recorder.js" */
/** @import { Entry, Outbox } from "./outbox.js" */
/** @import { Uploader } from "./uploader.js" */

const REFERENCE_DIGITS = 8;
/** Past this only reports are added, for which it leaves room in the outbox. */
const MAX_GAME_CHARACTERS = 15_000_000;
const MAX_STATE_CHARACTERS = 150_000;

/** A report or an error is kept whatever its tick is: 0 is raised to the last line's. @param {number} tick */
const usableTick = (tick) => (tick <= MAX_TICK ? Math.floor(Number(tick)) : 0);

/**
 * Gives a state as JSON can hold it, or undefined if it is too long. In one with a cycle or a BigInt, each object is
 * written only once.
 * @param {unknown} state
 */
function plainState(state) {
  for (const write of [JSON.stringify, (/** @type {unknown} */ value) => toJSON(value, Infinity)]) {
    try {
      const text = write(state ?? undefined);
      return text.length > MAX_STATE_CHARACTERS ? undefined : JSON.parse(text);
    } catch {
      // There is no state, or JSON cannot hold it this way.
    }
  }
}

/**
 * @param {Entry} entry A new or a resumed one.
 * @param {Outbox} outbox @param {Uploader} uploader @param {boolean} lazyTurns
 * @returns {Recording}
 */
export function openRecording(entry, outbox, uploader, lazyTurns) {
  /** @returns {Line[]} */
  const lines = () => entry.lines.map((line) => JSON.parse(line));
  const earlierLines = lines().slice(1);
  let lastTick = earlierLines.reduce((most, { tick }) => Math.max(most, tick || 0), 0);
  let turnCount = earlierLines.filter(({ type }) => type === "turn").length;
  const errors = errorLog((tick, fields) => addLine("error", tick, fields));
  entry.inPlay = true;

  /**
   * Adds a line, or throws and changes nothing.
   * @param {string} type @param {number} tick @param {object} [fields]
   * @param {boolean} [deferrable] A resumed game can do without the line, so it may wait for the next save.
   */
  function addLine(type, tick, fields, deferrable = false) {
    const { head } = entry;
    const line = JSON.stringify({ type, n: head.count, tick: Math.max(tick, lastTick), ...fields });
    const read = checkLine(line);
    if (read.n !== head.count || read.type === "start") refuse(`the recorder writes "n" and the start line`);
    if (MOVES.test(read.type) && (head.ended || read.tick < lastTick)) refuse("the game is over, or past that tick");
    if (head.size > MAX_GAME_CHARACTERS && read.type !== "report") return;

    const serverHadAll = head.have === head.count - 1;
    lastTick = Math.max(read.tick, lastTick);
    if (read.type === "report") head.reported = head.count;
    if (read.type === "turn") turnCount++;
    head.ended ||= read.type === "end";
    entry.lines.push(line);
    head.count = entry.lines.length;
    head.size += line.length;
    head.at = Date.now();
    outbox.entries.add(entry);

    if (deferrable && entry.savedCount > 0 && !document.hidden) {
      // Scheduling also announces that the status has gone from sent to queued.
      if (!uploader.scheduled || serverHadAll) uploader.schedule(UPLOAD_INTERVAL_MS);
    } else {
      head.held ||= !uploadsAllowed();
      outbox.save(entry);
      if (entry.inMemory) uploader.scheduleAfterSave(entry);
    }
  }

  return {
    get id() {
      return entry.head.id;
    },
    get key() {
      return entry.head.key;
    },
    get reference() {
      return entry.head.id.slice(0, REFERENCE_DIGITS);
    },
    get status() {
      return deliveryStatus(entry.head);
    },
    get stored() {
      return !entry.inMemory;
    },
    lines,
    add: (type, tick, fields) => addLine(type, tick, fields),
    pose: (tick, action, args = []) => addLine("input", tick, { action, args }, true),
    input: (tick, action, args = [], fields) => addLine("input", tick, { action, args, ...fields }),
    turn({ tick, piece = 0, landed, popped = 0, fallen = 0, score }, hash) {
      const turn = turnCount + 1;
      const fields = { turn, piece, landed: landed?.length ? landed : null, popped, fallen, score, hash };
      addLine("turn", tick, fields, lazyTurns);
    },
    end(tick, outcome, score, hash) {
      errors.flush();
      addLine("end", tick, { outcome, score, hash });
    },
    report(tick, report) {
      const { text, state, ...rest } = Object(report);
      // Spreading cuts between code points, and so never splits a surrogate pair.
      const shortText = [...`${text ?? ""}`].slice(0, MAX_REPORT_CHARACTERS).join("");
      for (let cuts = 0; cuts <= MAX_CUTS; cuts++) {
        try {
          const fields = cutReport({ text: shortText, state: plainState(state), ...rest }, cuts);
          return addLine("report", usableTick(tick), fields);
        } catch (error) {
          console.warn(error);
        }
      }
    },
    error: (tick, kind, thrown) => errors.add(usableTick(tick), kind, thrown),
  };
}
