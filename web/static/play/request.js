// Reads which game the player asks for: from the address, the dashboard's handoff or a level file.

import { EngineRefusal, parseSeed } from "../engine/machine.js";
import { site } from "../page/page.js";

/** @import { Level } from "../engine/types.js" */
/** @import { Setup } from "./game.js" */

// A recording's start line holds the whole level.
const MAX_LEVEL_BYTES = 64 * 1024;
const MAX_FILE_BYTES = 16 * MAX_LEVEL_BYTES;

/**
 * @returns {Setup} The seed is empty if none was asked for.
 * @throws {EngineRefusal}
 */
export function readAddress() {
  const query = new URLSearchParams(location.search);
  const fragment = new URLSearchParams(location.hash.slice(1));
  const handoff = fragment.get("handoff");
  if (handoff) return readHandoff(handoff);
  const seed = query.get("seed")?.trim();
  const level = (query.get("level") ?? fragment.get("level"))?.trim() || null;
  const beat = Number(query.get("beat"));
  return {
    seed: seed ? parseSeed(seed) : "",
    level: level && /^[[{]/.test(level) ? parseLevel(level) : level,
    beat: Number.isSafeInteger(beat) && beat > 0 ? beat : 0,
  };
}

/** Makes this page play on the build that a handed-over game names. Call it before the module is fetched. */
export function adoptHandoffBuild() {
  const { build, module } = takeHandoff(new URLSearchParams(location.hash.slice(1)).get("handoff") ?? "") ?? {};
  // No release has these pages with that build, so a fault met here must not count against one.
  if (build && module && build !== site.build) Object.assign(site, { build, moduleUrl: module, release: "" });
}

/** @param {string} name @returns {any} Undefined if this browser does not hold it. */
function takeHandoff(name) {
  const key = `tidemark.handoff.${name}`;
  let handoff;
  try {
    // Moving it to this tab's own storage lets a reload work and leaves nothing behind.
    const text = localStorage.getItem(key) ?? sessionStorage.getItem(key) ?? "";
    handoff = JSON.parse(text);
    sessionStorage.setItem(key, text);
    localStorage.removeItem(key);
  } catch {
    // If it was read but cannot be moved, it stays where it is.
  }
  return handoff;
}

/** @param {string} name @returns {Setup} */
function readHandoff(name) {
  const handoff = takeHandoff(name);
  if (!handoff) throw new EngineRefusal("this browser does not hold that handed-over game; open it from the dashboard");
  const { sandbox, parent, seed, level = null, savedState, inputs, tick = 0 } = handoff;
  /** @type {any[]} */
  const given = inputs ?? [];
  if (!Array.isArray(given) || ![tick, ...given.map((input) => input?.tick)].every(Number.isSafeInteger)) {
    throw new EngineRefusal("the handed-over game is damaged; open it again from the dashboard");
  }
  return {
    sandbox: sandbox || "takeover",
    parent: parent || undefined,
    seed: parseSeed(String(seed)),
    level,
    savedState,
    inputs: given.map(({ tick, action, args }) => ({ tick, action, args: args ?? [] })),
    tick,
  };
}

// Each of these matches a string first, so that what is inside one is passed over.
const COMMENTS = /("(?:\\.|[^"\\])*"?)|\/\/[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$)/g;
const TRAILING_COMMAS = /("(?:\\.|[^"\\])*"?)|,(?=\s*[\]}])/g;

/** Turns a typed level's comments and trailing commas into spaces, so that errors keep their places. @param {string} text */
function plainJSON(text) {
  /** @param {string} match @param {string | undefined} string */
  const blank = (match, string) => string ?? match.replace(/\S/g, " ");
  return text.replace(COMMENTS, blank).replace(TRAILING_COMMAS, blank);
}

/** @param {string} text @returns {Level} */
function parseLevel(text) {
  let level;
  try {
    level = JSON.parse(plainJSON(text));
  } catch (error) {
    throw new EngineRefusal(`the level is not JSON: ${/** @type {Error} */ (error).message}`);
  }
  if (Array.isArray(level) && level.length === 1) [level] = level;
  if (!level || typeof level !== "object" || Array.isArray(level)) {
    throw new EngineRefusal("a level must be one JSON object");
  }
  if (new Blob([JSON.stringify(level)]).size > MAX_LEVEL_BYTES) throw tooLarge();
  return level;
}

const tooLarge = () => new EngineRefusal(`the level is over the limit of ${MAX_LEVEL_BYTES / 1024} KB`);

/**
 * Reads a level as editors save it: UTF-8 or UTF-16, with or without a byte-order mark, or gzipped.
 * @param {Blob} file
 * @throws {EngineRefusal}
 */
export async function readLevelFile(file) {
  const magic = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const gzipped = magic[0] === 0x1f && magic[1] === 0x8b;
  const reader = (gzipped ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream()).getReader();
  const chunks = [];
  for (let size = 0, part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > MAX_FILE_BYTES) throw tooLarge();
    chunks.push(part.value);
  }
  const bytes = new Uint8Array(await new Blob(chunks).arrayBuffer());
  let encoding = "utf-8";
  if (bytes[0] === 0xff || bytes[1] === 0) encoding = "utf-16le";
  if (bytes[0] === 0xfe || bytes[0] === 0) encoding = "utf-16be";
  return parseLevel(new TextDecoder(encoding).decode(bytes));
}
