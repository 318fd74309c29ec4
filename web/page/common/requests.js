// What a recording holds of a request's answer: its status, and its body only if the developer has listed it.

import { isListed } from "./privacy.js";
import { MAX_VALUE_CHARACTERS } from "./storage.js";

/** The keys under which bodies are observed begin so. */
export const ANSWER = "answer";

/** A path is listed for the page's own origin, and a whole address for any. @param {URL} url @param {string} origin */
export const isRecorded = (url, origin) =>
  isListed("url", url.origin + url.pathname) || (url.origin === origin && isListed("url", url.pathname));

/** Gives null for a body that is too long. @param {string} text */
export const withinLimit = (text) => (text.length > MAX_VALUE_CHARACTERS ? null : text);
