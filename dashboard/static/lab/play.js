// Goes from a draft's link on to the players' page.

import { handOff } from "../handoff.js";

const card = /** @type {HTMLElement} */ (document.getElementById("handoff"));
const { play = "", build, module, level = "" } = card.dataset;
try {
  const seed = String(crypto.getRandomValues(new Uint32Array(1))[0]);
  location.replace(handOff(play, { sandbox: "lab", seed, level: JSON.parse(level), build, module }));
} catch (error) {
  card.querySelector("p")?.replaceChildren(/** @type {Error} */ (error).message);
}
