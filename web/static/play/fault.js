// Tells the player that something has gone wrong, and offers a way on.

import { closeDialogs, find, sentence, show, write } from "../page/page.js";
import { recorder } from "../page/recording.js";

/** @import { Violation } from "../engine/types.js" */
/** @import { Recording } from "../recorder.js" */

export class BrokenInvariant extends Error {
  name = "BrokenInvariant";

  /** The message names the invariant, which groups the problem. A player is told the rest. @param {Violation} violation */
  constructor({ invariant, message }) {
    super(`${invariant}: ${message}`);
    this.plainly = message;
  }
}

/** @type {Record<string, [title: string, advice: string]>} */
const WORDING = {
  request: ["That game can’t be started", "Check the link, or start a new game."],
  load: ["The game couldn’t load", "Check your connection and try again."],
  script: ["Something went wrong", "You can try to carry on, or start again."],
  panic: ["The game has crashed", "Sorry about that. It wasn’t your fault."],
  invariant: ["The game broke its own rules", "Sorry about that. It wasn’t your fault."],
};

/**
 * @param {"request" | "load" | "script" | "panic" | "invariant"} kind
 * @param {unknown} error
 * @param {Recording} [recording] The one that holds the error's line.
 */
export function showFault(kind, error, recording) {
  const [title, advice] = WORDING[kind];
  closeDialogs();
  write(find("#fault-title"), title);
  write(find("#fault-cause"), sentence(error instanceof BrokenInvariant ? error.plainly : error));
  write(find("#fault-advice"), advice);
  const told = recording && recorder.uploads;
  write(find("#fault-reference"), told ? `This reports itself. Reference ${recording.reference}.` : "");
  find("#fault").dataset.kind = kind;
  find("#loading").hidden = true;
  show("fault");
}
