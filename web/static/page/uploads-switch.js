// The switch by which a player turns uploads off. Safari deletes a site's storage after a week without a visit, but not
// a cookie that the server has set, so "off" is also kept as one.

import { find, site } from "./page.js";

/** @import { Recorder } from "../recorder.js" */

const COOKIE = "tidemark_uploads=off";
/** The most that browsers allow. */
const COOKIE_SECONDS = 400 * 24 * 60 * 60;

/** Gives what a function reads, or null where the browser blocks it. @param {() => string | null} read */
function unlessBlocked(read) {
  try {
    return read();
  } catch {
    return null;
  }
}

const hasCookie = () =>
  Boolean(
    unlessBlocked(() => document.cookie)
      ?.split("; ")
      .includes(COOKIE),
  );
const storedChoice = () => unlessBlocked(() => localStorage.getItem("tidemark.uploads"));

/** @param {boolean} off */
function setCookie(off) {
  const cookie = `${COOKIE}; path=${site.base}; max-age=${off ? COOKIE_SECONDS : 0}; samesite=lax`;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP.
  unlessBlocked(() => (document.cookie = cookie));
  // The response sets the cookie from the server's side. Offline, the page's next check for an update does that.
  if (hasCookie()) fetch(`${site.base}version.json`, { cache: "no-store" }).catch(() => {});
}

/** Call it before the recorder has had time to send anything. @param {Recorder} recorder */
export function wireUploadsSwitch(recorder) {
  /** @type {HTMLInputElement} */
  const input = find("#uploads");
  function showChoice() {
    const off = !recorder.uploads;
    input.checked = !off;
    document.body.toggleAttribute("data-uploads-off", off);
    find("#uploads-forgotten").hidden = !off || hasCookie();
  }
  input.addEventListener("change", () => {
    recorder.uploads = input.checked;
    setCookie(!input.checked);
    showChoice();
  });
  for (const type of ["storage", "pageshow"]) addEventListener(type, showChoice);

  if (hasCookie() && storedChoice() === null) recorder.uploads = false;
  if (hasCookie() === recorder.uploads) setCookie(!recorder.uploads);
  showChoice();
}
