// The form that runs forward or back until a condition holds. The server works the condition out.

import { markField, request } from "../request.js";
import { one, say } from "./dom.js";
import { clock } from "./transport.js";

/** @param {import("./playhead.js").Playhead} playhead */
export function wireUntil(playhead) {
  /** @type {HTMLFormElement | null} */
  const form = document.querySelector("#until");
  form?.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    const status = one("[role=status]", form);
    status.className = "muted";
    say(status, "Running…");
    markField(form);
    playhead.pause();
    await playhead.shown;
    const body = new FormData(form, event.submitter);
    try {
      const response = await (form.method === "post"
        ? request(form.action, { method: "POST", body })
        : request(`${form.action}?${new URLSearchParams(/** @type {any} */ (body))}`));
      /** @type {{tick: number, turn?: number} | null} */
      const stop = await response.json();
      if (stop) await playhead.seek(stop.tick, stop.turn);
      const where =
        stop && (stop.turn ? `It holds for turn ${stop.turn}.` : `It comes to hold at ${clock(stop.tick)}.`);
      say(status, where ?? `It does not come to hold ${body.has("back") ? "before" : "after"} this frame.`);
    } catch (error) {
      status.className = "field-error";
      say(status, /** @type {Error} */ (error).message);
      markField(form, error)?.focus();
    }
    form.ariaBusy = null;
  });
}
