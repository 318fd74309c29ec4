// Finds a game's skin. A page loads only the one that it shows.

/** @import { Info } from "../../engine/types.js" */
/** @import { Skin } from "../types.js" */

/** @type {Map<string, () => Promise<{skin: Skin}>>} */
const SKINS = new Map([
  ["marshfall", () => import("./marshfall.js")],
  ["bubbletrouble", () => import("./bubbletrouble.js")],
  ["chimpchain", () => import("./chimpchain.js")],
  ["rail", () => import("./rail.js")],
]);

/** @type {(info: Info) => Promise<Skin>} */
export async function loadSkin(info) {
  const load = SKINS.get(info.name);
  return load ? (await load()).skin : (await import("./plain.js")).plainSkin(info);
}
