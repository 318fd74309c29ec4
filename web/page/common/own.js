// Takes over all that works in the same way in play and in a rerun.

import { ownChance } from "./chance.js";
import { ownClock } from "./clock.js";
import { ownEnvironment } from "./environment.js";
import { maths } from "./maths.js";
import { replace, wrapMethod } from "./patch.js";
import { ownStorage } from "./storage.js";
import { nameOf, observe, visit } from "./visit.js";

/**
 * The start line's "page". A game after the visit's first has only `version`, `began` and `after`.
 * @typedef {object} Page
 * @property {number} version Of the steps' form and of all that the script decides.
 * @property {number} began The visit's clock at tick 0.
 * @property {string} [after] The recording of the game before.
 * @property {number} epoch
 * @property {string} root The address of the build's folder.
 * @property {string} path The page's own, within that folder.
 * @property {string} query The parameters and the fragment that were listed.
 * @property {string} zone
 * @property {string} locale
 * @property {string[]} features
 * @property {typeof import("./privacy.js").listed} listed
 */

export const PAGE_VERSION = 1;

/** @param {string} seed @param {Page} page */
export function ownPage(seed, { began, epoch }) {
  visit.now = began;
  ownClock(epoch);
  ownChance(seed);
  for (const [name, own] of Object.entries(maths)) replace(Math, name, own);
  ownEnvironment();
  ownStorage();
  addEventListener("click", runLinkInTimer);
  // A game that was refused WebGL, and drew in another way, is refused it again.
  wrapMethod(HTMLCanvasElement.prototype, "getContext", (real, self, args) => {
    const open = () => real.apply(self, args);
    return args[0] === "2d" || observe(`${nameOf(self, "canvas")}.${args[0]}`, () => open() !== null) ? open() : null;
  });
}

/** The browser would run a "javascript:" link at a moment of its own choosing. @param {any} event */
function runLinkInTimer(event) {
  const [, code] = /^javascript:(.*)/is.exec(event.target.closest?.("a")?.href) ?? [];
  if (!code || event.defaultPrevented) return;
  const script = Object.assign(document.createElement("script"), { text: decodeURIComponent(code) });
  event.preventDefault();
  window.setTimeout(() => document.head.appendChild(script).remove());
}
