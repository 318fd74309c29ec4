// The recordings that this page is writing or sending, and their copies on the device.

import { hasUnsentReport, isDisposable, isQueued, NO_LINE } from "./head.js";
import { randomId } from "./settings.js";

/** @import { Start } from "../recorder.js" */
/** @import { OutboxDatabase } from "./database.js" */
/** @import { Head } from "./head.js" */

/**
 * A recording in this page's memory.
 * @typedef {object} Entry
 * @property {Head} head A fork replaces it.
 * @property {string[]} lines The JSON text of each.
 * @property {number} savedCount How many of them are saved.
 * @property {boolean} [saving] A write is under way, and will be followed by another if lines are added meanwhile.
 * @property {boolean} [inMemory] The last write failed.
 * @property {boolean} [inPlay] This page adds lines to it. Otherwise another page left it unsent.
 * @property {boolean} [forkedByServer] It has forked because the server had other lines. That is done only once.
 * @property {number} [maxUploadCharacters] Set while uploads are being halved to find a refused line.
 * @property {number} [cuts] How often the next line has been refused, and so how it is shortened.
 * @property {number} [failures] How many of its uploads in a row have had no answer.
 */

const MAX_OUTBOX_CHARACTERS = 16_000_000;
const MAX_RECORDINGS = 200;

/** @param {string} id @param {string} startLine @returns {Entry} */
export function newEntry(id, startLine) {
  const head = {
    id,
    key: randomId(),
    at: Date.now(),
    size: startLine.length,
    count: 1,
    have: NO_LINE,
    reported: NO_LINE,
  };
  return { head, lines: [startLine], savedCount: 0 };
}

/** @param {Entry} entry */
export const hasUnsavedLines = (entry) => entry.savedCount < entry.head.count;

/**
 * Only saved lines go, so that a resumed game never contradicts the server. While storage fails, all do.
 * @param {Entry} entry
 */
export const readyCount = (entry) => (entry.inMemory ? entry.head.count : entry.savedCount);

/** @param {Head} head */
const worth = (head) => Number(isQueued(head)) + Number(hasUnsentReport(head));

export class Outbox {
  /** In the order in which they are offered to the uploader. @type {Set<Entry>} */
  entries = new Set();
  #onSaved;

  /** @param {OutboxDatabase} database @param {(entry: Entry) => void} onSaved */
  constructor(database, onSaved) {
    this.database = database;
    this.#onSaved = onSaved;
  }

  /**
   * Saves an entry's unsaved lines, however many saves have failed before. It returns at once if that is being done
   * already.
   * @param {Entry} entry
   */
  async save(entry) {
    if (entry.saving) return;
    entry.saving = true;
    const { inMemory } = entry;
    // Yielding lets the lines that one task adds share a transaction.
    await undefined;
    while (hasUnsavedLines(entry)) {
      const head = { ...entry.head };
      const outcome = await this.database.append(head, entry.lines, entry.savedCount);
      entry.inMemory = outcome === "failed";
      if (entry.inMemory) break;
      // The uploader may have forked it during the write.
      if (head.id !== entry.head.id) continue;
      if (outcome === "conflict") this.fork(entry);
      else entry.savedCount = head.count;
    }
    entry.saving = false;
    // One more failure is no news, and would only bring on the next try.
    if (!(inMemory && entry.inMemory)) this.#onSaved(entry);
  }

  /** Gives a recording a new id, because its old one has other lines on the device or the server. @param {Entry} entry */
  fork(entry) {
    const id = randomId();
    entry.lines[0] = JSON.stringify({ ...JSON.parse(entry.lines[0]), id, parent: entry.head.id });
    entry.head = { ...entry.head, id, key: randomId(), have: NO_LINE, refused: false };
    entry.savedCount = 0;
    this.save(entry);
  }

  /**
   * Loads the recordings that other pages left unsent, and deletes those that are done with. Over its limits, the
   * outbox drops first those with nothing to send, last those with a report, and otherwise the oldest.
   */
  async scan() {
    const stored = await this.database.readHeads();
    const heads = [...stored.filter(({ id }) => !this.#find(id)), ...Array.from(this.entries, ({ head }) => head)];
    heads.sort((a, b) => worth(b) - worth(a) || b.at - a.at);
    let characters = 0;
    for (const [rank, head] of heads.entries()) {
      characters += head.size;
      const loaded = this.#find(head.id);
      if (isDisposable(head) || characters > MAX_OUTBOX_CHARACTERS || rank >= MAX_RECORDINGS) {
        if (loaded) this.entries.delete(loaded);
        this.database.delete(head.id);
      } else if (isQueued(head) && !loaded) {
        const entry = await load(this.database, head);
        // Another scan may have loaded it meanwhile.
        if (entry && !this.#find(head.id)) this.entries.add(entry);
      }
    }
  }

  /** @param {string} id */
  #find(id) {
    return [...this.entries].find(({ head }) => head.id === id);
  }
}

/** @param {OutboxDatabase} database @param {Head} head @returns {Promise<Entry | undefined>} */
async function load(database, head) {
  const lines = (await database.readLines(head.id)).slice(0, head.count);
  const count = lines.length;
  if (count > 0) return { head: { ...head, count }, lines, savedCount: count };
}

/**
 * Loads the newest unfinished recording whose start line matches.
 * @param {OutboxDatabase} database @param {(start: Start) => boolean} matches
 */
export async function findUnfinished(database, matches) {
  const unfinished = (await database.readHeads()).filter((head) => !head.ended);
  for (const head of unfinished.sort((a, b) => b.at - a.at)) {
    const [startLine] = await database.readLines(head.id, 1);
    if (!startLine || !matches(JSON.parse(startLine))) continue;
    const entry = await load(database, head);
    if (entry) return entry;
  }
}
