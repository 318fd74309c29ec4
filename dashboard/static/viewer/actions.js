// What can be done with the recording: taking over, sharing it and downloading it as a test.

import { handOff } from "../handoff.js";
import { all, one, say } from "./dom.js";

/** @import { Playhead } from "./playhead.js" */
/** @import { Recording } from "./types.js" */

/** Hands the game, as it stands at the playhead, to the player's page. @param {Recording} recording @param {Playhead} playhead */
export function wireTakeOver({ id, seed, level, inputs }, playhead) {
  const button = document.getElementById("take-over");
  button?.addEventListener("click", () => {
    playhead.pause();
    const { tick } = playhead;
    const played = inputs.filter((input) => input.tick <= tick);
    const game = { sandbox: "takeover", parent: id, seed, level, inputs: played, tick };
    try {
      location.assign(handOff(button.dataset.play ?? "", game));
    } catch (error) {
      say(one(".trouble"), /** @type {Error} */ (error).message);
    }
  });
}

export function wireDialogs() {
  for (const button of all("[data-copy]")) {
    button.addEventListener("click", async () => {
      /** @type {HTMLInputElement} */
      const field = one("input", button.parentElement ?? document);
      field.select();
      // Plain HTTP has no clipboard API.
      await (navigator.clipboard?.writeText(field.value) ?? Promise.reject()).catch(() => document.execCommand("copy"));
      button.textContent = "Copied";
    });
  }
  // Behind a proxy, only the browser knows the address that people use.
  for (const field of /** @type {HTMLInputElement[]} */ (all(".share-link"))) {
    field.value = new URL(field.defaultValue, location.href).href;
  }
  if (location.hash === "#share") {
    document.getElementById("share")?.showPopover();
    history.replaceState(null, "", location.pathname + location.search);
  }
  document
    .querySelector("#test form")
    ?.addEventListener("submit", (event) => downloadTest(/** @type {SubmitEvent} */ (event)));
}

/** Fetches the test, so that a refusal shows in the form and loses nothing typed. @param {SubmitEvent} event */
async function downloadTest(event) {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const status = one("[role=status]", form);
  const body = new FormData(form, event.submitter);
  say(status, "Writing the test…");
  try {
    const response = await (form.method === "post"
      ? fetch(form.action, { method: "POST", body })
      : fetch(`${form.action}?${new URLSearchParams(/** @type {any} */ (body))}`));
    if (!response.ok) {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      return say(status, page.querySelector("[role=alert]")?.textContent ?? `The server answered ${response.status}.`);
    }
    const download = /filename="?([^"]+)/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? "";
    Object.assign(document.createElement("a"), { download, href: URL.createObjectURL(await response.blob()) }).click();
    say(status, `Saved ${download}. Put it in the game’s folder and run go test.`);
  } catch {
    say(status, "The server cannot be reached. Try again.");
  }
}
