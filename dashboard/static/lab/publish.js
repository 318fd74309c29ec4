// The dialog that publishes the draft.

import { markField, request } from "../request.js";
import { onChecked } from "./checker.js";
import { draft } from "./draft.js";
import { byId, find, messageOf } from "./page.js";
import { save } from "./saving.js";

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

/** @param {Checked} answer That of the draft as it is, which is sound. */
export function offerToPublish({ name, published }) {
  const changed = published && published.version !== (firstSeen.get(name) ?? published.version);
  const warning = changed ? "Somebody has published or rolled back this level since you opened it. " : "";
  byId("standing").textContent = warning + (published?.note ?? "");
  byId("standing").className = changed ? "notice warn" : "";
  input("level").value = draft.text;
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
    await save();
    location.assign((await request(form.action, { method: "POST", body })).url);
    dialog.close();
  } catch (error) {
    markField(form, error);
    Object.assign(failure, { textContent: messageOf(error), hidden: false });
  }
});
