// The level lab: opens the draft, and wires up what can be done with it.

import { handOff } from "../handoff.js";
import "./board.js";
import { BotJob } from "./bots.js";
import { check, onChecked, seed } from "./checker.js";
import { draft } from "./draft.js";
import "./fields.js";
import { openCarriedFile } from "./files.js";
import "./handles.js";
import { byId, data, find, messageOf, settings, showTrouble } from "./page.js";
import { offerToPublish } from "./publish.js";
import { replaceAsStep, save, startingText } from "./saving.js";
import { showLastTab, showTab } from "./tabs.js";
import { TextEditor } from "./text-editor.js";
import "./tunable.js";

/** @import { Checked } from "./checker.js" */

/** Typing after a longer pause is another step to undo. */
const TYPING_STEP_MS = 1000;

const area = find("#text", HTMLTextAreaElement);
const editor = new TextEditor(area, byId("lines"));
let typing = { at: 0 };

area.addEventListener("input", ({ timeStamp }) => {
  if (timeStamp - typing.at > TYPING_STEP_MS) typing = { at: 0 };
  typing.at = timeStamp;
  draft.replace(editor.text, typing);
});
draft.addEventListener("change", () => {
  if (editor.text !== draft.text) editor.text = draft.text;
  find("#undo", HTMLButtonElement).disabled = !draft.canUndo;
  find("#redo", HTMLButtonElement).disabled = !draft.canRedo;
  find("#revert", HTMLButtonElement).disabled = draft.text === data.original;
  showTrouble("");
});
onChecked(({ fault }, isCurrent) => isCurrent && editor.mark(fault));

document.addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  // Other controls, such as the seed, are no part of the draft and keep the browser's own undo.
  const elsewhere = event.target instanceof Element && event.target.matches(":is(input, textarea):not(.editing *)");
  if (!(event.ctrlKey || event.metaKey) || elsewhere || document.querySelector("dialog[open]")) return;
  if (key === "y" || (key === "z" && event.shiftKey)) draft.redo();
  else if (key === "z") draft.undo();
  else if (key === "enter") runPlaytest();
  else return;
  event.preventDefault();
});

/** Runs an action on a sound level, or else points at what is wrong. @param {(answer: Checked) => void} action */
async function withLevel(action) {
  const answer = await check();
  if (answer?.level) return action(answer);
  if (seed.ariaInvalid) return seed.focus();
  byId("verdict").scrollIntoView({ block: "nearest" });
  if (!byId("json").hidden) editor.goToFault();
}

/** @param {object} game */
function play(game) {
  try {
    const page = handOff(settings.play, { ...game, sandbox: "lab", build: settings.build, module: settings.module });
    if (!window.open(page)) location.assign(page);
  } catch (error) {
    showTrouble(messageOf(error));
  }
}

/** @param {string} id A form's, which the page may lack. @param {() => void} action */
function onSubmit(id, action) {
  document.getElementById(id)?.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

const playtest = new BotJob(settings.playtest, { form: "plan", results: "results", progress: "progress" });
const runPlaytest = () => withLevel(() => playtest.run("The bots are playing…"));
onSubmit("plan", runPlaytest);
byId("results").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.handoff) play(JSON.parse(target.dataset.handoff));
});

if (document.getElementById("goal")) {
  const tuning = new BotJob(settings.tune, { form: "goal", results: "tuned", progress: "tuning" });
  onSubmit("goal", () => withLevel(() => tuning.run("The bots are searching, which takes up to half a minute…")));
  byId("tuned").addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    tuning.follow(() => draft.set(target.dataset.path ?? "", Number(target.dataset.value)));
    target.textContent = "It is in the draft";
  });
}

document.getElementById("link")?.addEventListener("click", async (event) => {
  event.preventDefault();
  const { href } = find("#link", HTMLAnchorElement);
  save();
  try {
    await navigator.clipboard.writeText(href);
    byId("kept").textContent = "The link is copied";
  } catch {
    // Over plain HTTP there is no Clipboard API.
    prompt("Copy this link:", href);
  }
});

const buttons = {
  play: () => withLevel(({ level }) => play({ level, seed: seed.value.trim() || "1" })),
  publish: () => withLevel(offerToPublish),
  new: () => find("#naming", HTMLDialogElement).showModal(),
  revert: () => replaceAsStep(data.original),
  undo: () => draft.undo(),
  redo: () => draft.redo(),
  place: () => {
    showTab("json");
    editor.goToFault();
  },
};
for (const [id, action] of Object.entries(buttons)) document.getElementById(id)?.addEventListener("click", action);
for (const closer of document.querySelectorAll("[data-closes]"))
  closer.addEventListener("click", () => closer.closest("dialog")?.close());

draft.open(startingText());
openCarriedFile();
showLastTab();
