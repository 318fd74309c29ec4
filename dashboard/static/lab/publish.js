// The dialog that publishes the draft.

import { markField, request } from "../request.js";
import { onChecked } from "./checker.js";
import { draft } from "./draft.js";
import { byId, find, messageOf } from "./page.js";
import { saveOrAsk } from "./saving.js";

/** @import { Checked } from "./checker.js" */

const dialog = find("#publishing", HTMLDialogElement);
const form = find("#publishing form", HTMLFormElement);
const failure = find("#publishing .field-error", HTMLElement);
/** @param {string} name */
const input = (name) => find(`#publishing [name=${name}]`, HTMLInputElement);

/** Each level's version as this page first saw it. @type {Map<string | undefined, number>} */
const firstSeen = new Map();
onChecked(({ name, published }) => {
  if (published && !firstSeen.has(name)) firstSeen.set(name, published.version);
});

/** Says so if the tuner has found a value that the draft does not have. */
function noteUnusedValue() {
  const { path = "", value, title } = document.getElementById("use")?.dataset ?? {};
  byId("unused").hidden = !path || draft.get(path) === Number(value);
  byId("unused").textContent =
    `The tuner found ${title}, which is not in the draft. To publish it, cancel and choose Use.`;
}

/** @param {Checked} answer That of the draft as it is, which is sound. */
export async function offerToPublish({ name, published }) {
  const { text } = draft;
  if (!(await saveOrAsk())) return;
  const changed = published && published.version !== (firstSeen.get(name) ?? published.version);
  const warning = changed ? "Somebody has published or rolled back this level since you opened it. " : "";
  byId("standing").textContent = warning + (published?.note ?? "");
  byId("standing").className = changed ? "notice warn" : "";
  byId("differences").innerHTML = published?.differences ?? "";
  noteUnusedValue();
  input("level").value = text;
  input("seen").value = String(published?.version ?? 0);
  failure.hidden = true;
  if (!dialog.open) dialog.showModal();
}

input("share").addEventListener("input", () => {
  input("audience").checked = true;
});
// The share matters only to a trial, and the server says what is wrong with it.
form.noValidate = true;
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  try {
    if (!(await saveOrAsk())) return dialog.close();
    location.assign((await request(form.action, { method: "POST", body })).url);
    dialog.close();
  } catch (error) {
    markField(form, error);
    Object.assign(failure, { textContent: messageOf(error), hidden: false });
  }
});
