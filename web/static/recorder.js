// Tidemark's recorder. recorder.d.ts documents its API, and docs/recorder.md its outbox. The server bundles this file
// and the folder recorder/ into one module.

import { checkLine, refuse } from "./recorder/check.js";
import { describeClient } from "./recorder/client.js";
import { OutboxDatabase } from "./recorder/database.js";
import { findUnfinished, newEntry, Outbox } from "./recorder/outbox.js";
import { openRecording } from "./recorder/recording.js";
import { playerId, randomId, setUploadsAllowed, uploadsAllowed } from "./recorder/settings.js";
import { Uploader } from "./recorder/uploader.js";

export { captureErrors } from "./recorder/capture.js";
export { capture } from "./recorder/picture.js";
export { playerId };

/** @import * as API from "./recorder.js" */

const RECORDING_FORMAT = 1;

/** @type {typeof API.createRecorder} */
export function createRecorder({ url = new URL("api/v1/recordings", import.meta.url).href, lazyTurns = false } = {}) {
  const recorder = /** @type {API.Recorder} */ (new EventTarget());
  /** @type {Outbox} */
  const outbox = new Outbox(new OutboxDatabase(url), (entry) => uploader.scheduleAfterSave(entry));
  const uploader = new Uploader(url, outbox, () => recorder.dispatchEvent(new Event("change")));

  async function rescan() {
    await outbox.scan();
    uploader.schedule(0);
  }

  addEventListener("online", () => rescan().then(() => uploader.flush()));
  document.addEventListener("visibilitychange", () => (document.hidden ? uploader.flush() : rescan()));
  rescan();

  Object.defineProperty(recorder, "uploads", {
    get: uploadsAllowed,
    set(allowed) {
      setUploadsAllowed(allowed);
      rescan();
    },
  });
  recorder.flush = () => uploader.flush();
  recorder.start = (start) => {
    const id = randomId();
    const line = JSON.stringify({
      type: "start",
      format: RECORDING_FORMAT,
      id,
      player: playerId(),
      client: describeClient(),
      ...start,
    });
    if (checkLine(line).type !== "start") refuse(`"type" must be start`);
    rescan();
    return openRecording(newEntry(id, line), outbox, uploader, lazyTurns);
  };
  recorder.resume = async (matches) => {
    const entry = await findUnfinished(outbox.database, matches);
    return entry && openRecording(entry, outbox, uploader, lazyTurns);
  };
  return recorder;
}
