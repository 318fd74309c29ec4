// Saves the draft on the server as it changes. Until the server has an edit, this browser keeps it.

import { draft } from "./draft.js";
import { byId, data, messageOf, settings } from "./page.js";
import { post } from "./server.js";

/** @import { Version } from "./page.js" */

const PAUSE_MS = 600;
const RETRY_MS = 5000;
const TEXT_KEY = `tidemark.draft.${settings.draft}`;
const BASE_KEY = `tidemark.draft-base.${settings.draft}`;

const tab = crypto.getRandomValues(new Uint32Array(2)).join("-");

/** The version that the edits are made from. Its text is null if that is not known. @type {{version: number, text: string | null}} */
let base = data.draft;
/** The version that somebody else has saved meanwhile. @type {Version | undefined} */
let theirs;
/** Whether the next save adds a version to the history, and does not merge with a recent one. */
let newStep = false;
let timer = 0;
let queue = Promise.resolve();

/** @param {Version} version */
const textOf = ({ text }) => text || data.original;
const isSaved = () => base.text !== null && draft.text === (base.text || data.original);

/** Gives the text to start from: this browser's unsaved edits, or else the server's draft. */
export function startingText() {
  try {
    const unsaved = localStorage.getItem(TEXT_KEY);
    if (unsaved === null || unsaved === textOf(data.draft)) return textOf(data.draft);
    const version = Number(localStorage.getItem(BASE_KEY));
    if (version !== base.version && base.text) base = { version, text: null };
    return unsaved;
  } catch {
    return textOf(data.draft);
  }
}

/** The text that this tab last put in storage. Another tab may have put its own there since. @type {string | undefined} */
let kept;

/** @returns {boolean} False if storage is refused or full. */
function keepLocally() {
  try {
    if (!isSaved()) {
      kept = draft.text;
      localStorage.setItem(TEXT_KEY, kept);
      localStorage.setItem(BASE_KEY, String(base.version));
    } else if ([kept, draft.text].includes(localStorage.getItem(TEXT_KEY) ?? "")) {
      for (const key of [TEXT_KEY, BASE_KEY]) localStorage.removeItem(key);
    }
    return true;
  } catch {
    return false;
  }
}

/** @param {string} [failure] */
function showState(failure) {
  const where = keepLocally() ? "kept in this browser" : "this browser cannot keep it: download it";
  let state = "Saving…";
  if (isSaved()) state = base.text ? "Draft saved" : "";
  else if (!data.canSave) state = `You cannot save drafts here; ${where}`;
  else if (theirs) state = `Not saved; ${where}`;
  else if (failure) state = `Not saved; ${where}. ${failure}`;
  byId("kept").textContent = state;
  byId("conflict").hidden = !theirs;
  if (!theirs) byId("choose-first").hidden = true;
}

/** An address that names a revision opens that revision. Once the page shows the draft, so should a reload. */
function showAsDraft() {
  document.getElementById("aside")?.closest(".notice")?.remove();
  const url = new URL(location.href);
  if (url.searchParams.has("draft") || !["revision", "recording"].some((name) => url.searchParams.has(name))) return;
  url.searchParams.set("draft", "1");
  history.replaceState(null, "", url);
}

async function saveNow() {
  if (isSaved() || theirs || !data.canSave) return;
  const query = { base: String(base.version), tab, ...(newStep && { step: "1" }) };
  try {
    const response = await post(settings.save, query, draft.text === data.original ? "" : draft.text || " ");
    /** @type {{draft: Version, conflict: boolean}} */
    const answer = await response.json();
    if (answer.conflict) theirs = answer.draft;
    else [base, newStep] = [answer.draft, false];
    if (!answer.conflict) showAsDraft();
    showState();
    byId("history").dispatchEvent(new Event("outdated"));
  } catch (error) {
    showState(messageOf(error));
    timer = setTimeout(save, RETRY_MS);
  }
}

/** Saves at once. It never rejects: a failure is shown on the page. */
export function save() {
  clearTimeout(timer);
  queue = queue.then(saveNow);
  return queue;
}

/** Saves before publishing. If there is a conflict, it points at that and gives false. */
export async function saveOrAsk() {
  await save();
  if (!theirs) return true;
  byId("choose-first").hidden = false;
  byId("conflict").scrollIntoView({ block: "center" });
  return false;
}

/** Replaces the whole draft, and leaves what it was in the history. @param {string} text */
export async function replaceAsStep(text) {
  await save();
  newStep = true;
  draft.replace(text);
}

draft.addEventListener("change", () => {
  showState();
  clearTimeout(timer);
  timer = setTimeout(save, PAUSE_MS);
});
document.addEventListener("visibilitychange", () => document.hidden && save());

/** @param {boolean} takeTheirs */
function resolve(takeTheirs) {
  if (!theirs) return;
  const text = textOf(theirs);
  [base, theirs] = [theirs, undefined];
  if (takeTheirs) draft.replace(text);
  showAsDraft();
  showState();
  save();
}
byId("take-theirs").addEventListener("click", () => resolve(true));
byId("keep-mine").addEventListener("click", () => resolve(false));
