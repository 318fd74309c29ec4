// The dialog that downloads the recording as a test.

import { markField, request } from "../request.js";
import { one, say } from "./dom.js";

/** @typedef {(body: FormData) => Promise<void>} Check It throws a `Refusal` if the form is not to be sent. */

/** @param {() => number} turnInView It is NaN until the first frame. @param {Check} [check] */
export function wireTestDialog(turnInView, check) {
  /** @type {HTMLFormElement | null} */
  const form = document.querySelector("#test form");
  if (!form) return;
  /** @type {HTMLInputElement} */
  const turn = one("[name=turn]", form);
  let lastInView = turn.value;
  // A turn that was typed stays until another comes into view.
  one("#test").addEventListener("beforetoggle", ({ newState }) => {
    const inView = Math.max(1, turnInView());
    if (newState !== "open" || Number.isNaN(inView) || String(inView) === lastInView) return;
    turn.value = lastInView = String(inView);
    markField(form);
    say(one("[role=status]", form), "");
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    await download(form, new FormData(form, event.submitter), check);
    form.ariaBusy = null;
  });
}

/** @param {HTMLFormElement} form @param {FormData} body @param {Check} [check] */
async function download(form, body, check) {
  const status = one("[role=status]", form);
  say(status, "Writing the test…");
  status.className = "";
  markField(form);
  try {
    await check?.(body);
    const response = await (form.method === "post"
      ? request(form.action, { method: "POST", body })
      : request(`${form.action}?${new URLSearchParams(/** @type {any} */ (body))}`));
    const name = /filename="?([^"]+)/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? "";
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { download: name, href }).click();
    const result = decodeURIComponent(response.headers.get("X-Test-Result") ?? "");
    say(status, `Saved ${name}. ${result} ${form.dataset.next}`);
  } catch (error) {
    say(status, /** @type {Error} */ (error).message);
    status.className = "field-error";
    markField(form, error)?.focus();
  }
}
