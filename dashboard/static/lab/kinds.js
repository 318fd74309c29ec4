// The kinds of piece that a field may hold, each with a picture in the game's own art.

import { draft } from "./draft.js";
import { data, make } from "./page.js";

/** @import { LevelField } from "../../../web/static/engine/types.js" */

const ICON_PIXELS = 64;

/** @type {[typeof import("../../../web/static/draw/skins/index.js"), typeof import("../../../web/static/draw/sprites.js")]} */
const [{ loadSkin }, { Sprites }] = await Promise.all([import(data.scripts.skins), import(data.scripts.sprites)]);
const sprites = new Sprites(await loadSkin(data.info), 1);

const icons = data.info.kinds.map((_, kind) => {
  const canvas = make("canvas", { width: ICON_PIXELS, height: ICON_PIXELS });
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  sprites.piece(ctx, kind, ICON_PIXELS / 2, ICON_PIXELS / 2, ICON_PIXELS * 0.4);
  return canvas.toDataURL();
});

/** @param {number} kind */
export const kindName = (kind) => data.info.kinds[kind]?.name || `kind ${kind}`;

/** Gives those that are in play. @param {LevelField} field */
export function kindsOf({ kind_count: path, cells }) {
  const count = path ? (draft.get(path) ?? data.info.level_fields.find((field) => field.path === path)?.default) : null;
  const kinds = (cells?.length ? cells : data.info.kinds).map((_, kind) => kind);
  return kinds.filter((kind) => typeof count !== "number" || kind < count || /\D/.test(cells?.[kind] ?? ""));
}

/** @param {number} kind @param {string} label @param {() => void} onclick */
export function kindButton(kind, label, onclick) {
  const face = icons[kind] ? make("img", { src: icons[kind], alt: "" }) : String(kind);
  return make("button", { type: "button", className: "kind", title: label, ariaLabel: label, onclick }, face);
}
