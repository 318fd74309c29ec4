// The page's recorder, and the switch by which a player turns its uploads off.

import { createRecorder } from "../recorder.js";
import { find, site } from "./page.js";

export const recorder = createRecorder({
  url: new URL(`${site.base}api/v1/recordings`, location.href).href,
  lazyTurns: true,
});

/** @type {HTMLInputElement} */
const uploads = find("#uploads");
const showChoice = () => {
  uploads.checked = recorder.uploads;
};
uploads.addEventListener("change", () => {
  recorder.uploads = uploads.checked;
});
addEventListener("storage", showChoice);
showChoice();
