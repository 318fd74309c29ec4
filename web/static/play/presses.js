// Guards against click-through: a press that lands on a button which has only just appeared. While the body has
// data-settling, styles/menus.css turns off the dialogs' buttons.

import { find } from "../page/page.js";

/** Two presses within this time, and for taps this distance, are a double tap. */
const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 32;
/** A dialog that interrupts play offers its buttons once the player has stopped firing for this long. */
const QUIET_MS = 1000;

const { body } = document;
let timer = 0;

/**
 * Call it when buttons have appeared under the player's finger.
 * @param {"tap" | "play"} [after] What the next press may be left over from: a double tap, or the player's firing.
 */
export function ignorePresses(after = "tap") {
  clearTimeout(timer);
  body.dataset.settling = after;
  timer = setTimeout(
    () => {
      delete body.dataset.settling;
      if (after === "play")
        /** @type {HTMLElement | null} */ (document.querySelector("#over[open] .primary:not([hidden])"))?.focus();
    },
    after === "play" ? QUIET_MS : DOUBLE_TAP_MS,
  );
}

const observer = new MutationObserver((changes) => {
  const interrupted = changes.some(({ target }) => target instanceof Element && target.matches(".interrupts[open]"));
  ignorePresses(interrupted ? "play" : "tap");
});
for (const dialog of document.querySelectorAll("dialog")) observer.observe(dialog, { attributeFilter: ["open"] });

/** @param {Event} event */
const isFiring = (event) => !(event instanceof KeyboardEvent) || [" ", "Enter", "ArrowUp"].includes(event.key);

for (const type of ["pointerdown", "pointerup", "keydown"]) {
  addEventListener(type, (event) => body.dataset.settling === "play" && isFiring(event) && ignorePresses("play"), true);
}

/** The last press of a dialog's button. @type {MouseEvent | undefined} */
let menuClick;
addEventListener("click", (event) => {
  if (event.target instanceof Element && event.target.closest("dialog")) menuClick = event;
});

/** Whether an event is the second half of a double tap on a dialog's button. @param {Event} event */
function repeatsMenuClick(event) {
  if (!menuClick || event.timeStamp - menuClick.timeStamp > DOUBLE_TAP_MS) return false;
  // A click that comes from a key has no place on the screen.
  if (menuClick.detail === 0) return event instanceof KeyboardEvent && isFiring(event);
  if (!(event instanceof MouseEvent)) return false;
  return Math.hypot(event.clientX - menuClick.clientX, event.clientY - menuClick.clientY) < DOUBLE_TAP_PIXELS;
}

for (const type of ["pointerdown", "click", "keydown"]) {
  find("main").addEventListener(type, (event) => repeatsMenuClick(event) && event.stopPropagation(), true);
}
