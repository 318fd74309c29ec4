// Puts lines into the recorder's outbox. The script makes every line itself and resumes nothing, so it goes without
// the recorder's checks and the rest of its API.

import { describeClient } from "../../static/recorder/client.js";
import { OutboxDatabase } from "../../static/recorder/database.js";
import { newEntry, Outbox } from "../../static/recorder/outbox.js";
import { playerId, randomId, uploadsAllowed } from "../../static/recorder/settings.js";
import { Uploader } from "../../static/recorder/uploader.js";
import { listen } from "../common/native.js";
import { outside } from "../common/visit.js";

/** @typedef {{id: () => string, add: (type: string, tick: number, fields: object) => void}} Recording */

/** The bundler gives the outbox's modules this in place of the recorder's check of a line. */
export const checkLine = JSON.parse;

/** @param {string} url Of the route that takes recordings. */
export function openOutbox(url) {
  /** @type {Outbox} */
  const outbox = new Outbox(new OutboxDatabase(url), (entry) => uploader.scheduleAfterSave(entry));
  const uploader = new Uploader(url, outbox, () => {});
  const rescan = () => outbox.scan().then(() => uploader.flush());
  listen(window, "online", rescan);
  listen(document, "visibilitychange", () => outside(() => (document.hidden ? uploader.flush() : rescan())));
  rescan();

  /** Begins a recording. Nothing is stored before its first line. @param {object} start @returns {Recording} */
  function begin(start) {
    const id = randomId();
    const line = { type: "start", format: 1, id, player: playerId(), client: outside(describeClient), ...start };
    const entry = newEntry(id, JSON.stringify(line));
    entry.inPlay = true;
    return {
      id: () => entry.head.id,
      add(type, tick, fields) {
        const { head } = entry;
        const text = JSON.stringify({ type, n: head.count, tick, ...fields });
        if (type === "report") head.reported = head.count;
        head.ended ||= type === "end";
        head.held ||= !uploadsAllowed();
        head.count = entry.lines.push(text);
        head.size += text.length;
        head.at = Date.now();
        outbox.entries.add(entry);
        outbox.save(entry);
        if (entry.inMemory) uploader.scheduleAfterSave(entry);
      },
    };
  }

  return { begin, rescan };
}
