// Opens a level from a file, and saves the draft as one.

import { check } from "./checker.js";
import { draft } from "./draft.js";
import { byId, data, find, make, messageOf, settings, showTrouble } from "./page.js";
import { replaceAsStep } from "./saving.js";
import { post } from "./server.js";
import { readLevel } from "./source.js";

const file = find("#file", HTMLInputElement);

const CARRIED = "tidemark.lab.file";
const MAX_NAME_CHARACTERS = 64;

/** @param {string} text */
const nameIn = (text) => `${/** @type {{name?: unknown}} */ (readLevel(text))?.name ?? ""}`.trim();

/** A file of another level goes to that level's page, since it would replace this one's draft. @param {string} text */
function carryToItsLevel(text) {
  const level = nameIn(text);
  const isThis = level.toLowerCase() === nameIn(data.original).toLowerCase();
  if (!data.canSave || isThis || !/^[^[{]/.test(level) || level.length > MAX_NAME_CHARACTERS) return false;
  try {
    sessionStorage.setItem(CARRIED, text);
  } catch {
    throw new Error(
      `It is the level “${level}”, and this browser refuses the storage that carries it there. Open or begin that level, and then open the file.`,
    );
  }
  location.search = `${new URLSearchParams({ game: settings.game, build: settings.build, level, from: "" })}`;
  return true;
}

/** Takes in a file that was opened on another level's page. */
export function openCarriedFile() {
  try {
    const text = sessionStorage.getItem(CARRIED);
    sessionStorage.removeItem(CARRIED);
    if (text) replaceAsStep(text);
  } catch {
    // A browser that refuses storage has carried nothing.
  }
}

/** @param {File | undefined} chosen */
async function openFile(chosen) {
  if (!chosen) return;
  try {
    // One byte past the limit is enough for the server to refuse it.
    const head = chosen.slice(0, Number(file.dataset.limit) + 1);
    /** @type {{text?: string}} */
    const answer = await (await post(settings.check, { file: "1" }, head)).json();
    if (!answer.text?.trim()) throw new Error("The file is empty.");
    if (!carryToItsLevel(answer.text)) await replaceAsStep(answer.text);
  } catch (error) {
    showTrouble(`${chosen.name} was not opened. ${messageOf(error)}`);
  }
  file.value = "";
}

async function download() {
  const name = (await check())?.name || settings.game;
  const href = URL.createObjectURL(new Blob([draft.text], { type: "application/json" }));
  make("a", {
    href,
    download: `${name.replace(/[^\p{L}\p{N}_]+/gu, "-").replace(/^-|-$/g, "") || "level"}.json`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

byId("open").addEventListener("click", () => file.click());
byId("download").addEventListener("click", download);
file.addEventListener("change", () => openFile(file.files?.[0]));
document.addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  if (event.dataTransfer?.files.length) event.preventDefault();
  openFile(event.dataTransfer?.files[0]);
});
