// Leaving the recording for another page: taking over, and comparing with another build.

import { handOff } from "../handoff.js";
import { one, say } from "./dom.js";

/** @import { Playhead } from "./playhead.js" */
/** @import { Data, Recording } from "./types.js" */

/**
 * Hands the game, as it stands at the playhead, to the player's page.
 * @param {Recording} recording @param {Data["panes"][0]} pane The one whose board is taken. @param {Playhead} playhead
 */
export function wireTakeOver({ id, seed, level, savedState, inputs }, { build, module }, playhead) {
  const button = document.getElementById("take-over");
  button?.addEventListener("click", () => {
    playhead.pause();
    const { tick } = playhead;
    const played = inputs.filter((input, i) => input.tick <= tick && i < playhead.inputs);
    const game = { sandbox: "takeover", parent: id, build, module, seed, level, savedState, inputs: played, tick };
    try {
      location.assign(handOff(button.dataset.play ?? "", game));
    } catch (error) {
      say(one(".trouble"), /** @type {Error} */ (error).message);
    }
  });
}

export function wireCompare() {
  /** @type {HTMLSelectElement | null} */
  const builds = document.querySelector("#compare select");
  builds?.addEventListener("change", () => builds.form?.requestSubmit());
}
