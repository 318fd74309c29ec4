// Has the server check the draft whenever it changes, and says what it found.

import { markField } from "../request.js";
import { draft } from "./draft.js";
import { byId, data, find, messageOf, settings } from "./page.js";
import { post } from "./server.js";

/** @import { Scene, Status } from "../../../web/static/engine/types.js" */

/** @typedef {{line: number, column: number, field: string, message: string}} Fault */
/**
 * @typedef {object} Checked
 * @property {Fault} [fault]
 * @property {string} [warning]
 * @property {object} [level] Only a sound one is given.
 * @property {string} [name]
 * @property {number} seconds
 * @property {Scene} [scene]
 * @property {Status} [status]
 * @property {Record<string, any>} [state]
 * @property {string} [figures]
 * @property {{version: number, note: string, differences: string}} [published]
 * @property {{fields: {path: string, title: string}[], likeliest: string}} [tunable]
 */

const TYPING_PAUSE_MS = 150;

export const seconds = find("#seconds", HTMLInputElement);
export const seed = find("[name=seed]", HTMLInputElement);

/** @type {((answer: Checked, isCurrent: boolean) => void)[]} */
const listeners = [];
// Until the slider is moved, the server picks a moment that has something to show.
let momentChosen = false;
let outdated = false;
let timer = 0;
/** @type {Promise<Checked | undefined> | undefined} */
let running;

/** @param {(answer: Checked, isCurrent: boolean) => void} listener An answer is not current if the draft has changed since. */
export const onChecked = (listener) => listeners.push(listener);

/** Checks the draft as it now is. One request is made at a time, so a drag is shown as fast as the server answers. */
export function check() {
  clearTimeout(timer);
  outdated = true;
  byId("verdict").ariaBusy = "true";
  running ??= catchUp().finally(() => {
    running = undefined;
    byId("verdict").ariaBusy = "false";
  });
  return running;
}

async function catchUp() {
  let answer;
  while (outdated) {
    outdated = false;
    answer = await ask();
  }
  return answer;
}

async function ask() {
  const { text } = draft;
  const query = {
    scene: "1",
    seed: seed.value,
    ...(data.art && { state: "1" }),
    ...(momentChosen && { seconds: seconds.value }),
  };
  /** @type {Checked} */
  let answer;
  try {
    answer = await (await post(settings.check, query, text)).json();
    showAtField();
  } catch (error) {
    if (showAtField(error)) return;
    answer = { fault: { line: 0, column: 0, field: "", message: messageOf(error) }, seconds: 0 };
  }
  const isCurrent = text === draft.text && !outdated;
  if (isCurrent) showVerdict(answer);
  for (const listener of listeners) listener(answer, isCurrent);
  return answer;
}

/** Shows an error under the picture's controls if it is about one of them, and says whether it is. @param {unknown} [error] */
function showAtField(error) {
  const marked = markField(find(".showing", HTMLElement), error) !== null;
  byId("knob-error").textContent = marked ? messageOf(error) : "";
  byId("knob-error").hidden = !marked;
  return marked;
}

/** @param {Checked} answer */
function showVerdict({ fault, warning, seconds: moment, figures = "" }) {
  let [tone, message] = warning ? ["warn", `No errors, but ${warning}.`] : ["good", "No errors."];
  if (fault) [tone, message] = ["bad", [fault.field, fault.message].filter(Boolean).join(": ")];
  byId("verdict").className = `notice ${tone}`;
  byId("message").textContent = message;
  byId("place").hidden = !fault?.line;
  byId("place").textContent = `Line ${fault?.line}`;
  byId("figures").textContent = figures && `${figures}.`;
  if (!fault) seconds.value = byId("elapsed").textContent = String(moment);
}

function checkSoon() {
  clearTimeout(timer);
  timer = setTimeout(check, TYPING_PAUSE_MS);
}

draft.addEventListener("change", () => (document.activeElement?.id === "text" ? checkSoon() : check()));
seed.addEventListener("input", checkSoon);
seconds.addEventListener("input", () => {
  momentChosen = true;
  byId("elapsed").textContent = seconds.value;
  check();
});
byId("shuffle").addEventListener("click", () => {
  seed.value = String(Math.floor(Math.random() * 1e6));
  check();
});
