// Pictures that are painted once at the device's resolution and then stamped.

/** @import { Context, Skin } from "./types.js" */

/** How far a piece's ears and shadow may reach, in radii. */
export const PIECE_REACH = 1.35;

/** Bounds the memory that a scene with pieces of ever-changing sizes can take. */
const MAX_SPRITES = 600;
const MAX_SIDE = 2048;

/** @type {(width: number, height: number) => Context} */
export function blank(width, height) {
  const canvas = document.createElement("canvas");
  canvas.width = width;
  canvas.height = height;
  return /** @type {Context} */ (canvas.getContext("2d"));
}

export class Sprites {
  /** @type {Map<string, HTMLCanvasElement>} */
  #cache = new Map();

  /**
   * @param {Skin} skin
   * @param {number} scale device pixels to a scene pixel
   */
  constructor(skin, scale) {
    this.skin = skin;
    this.scale = scale;
  }

  /**
   * Returns the picture of that name and size, painting it if it is new.
   * @param {string} name
   * @param {number} unit scene pixels to one of paint's units
   * @param {number} reach how far paint goes from its origin, in its units
   * @param {(ctx: Context) => void} paint
   */
  get(name, unit, reach, paint) {
    const key = `${name} ${unit}`;
    let sprite = this.#cache.get(key);
    if (!sprite) {
      const side = Math.min(MAX_SIDE, Math.max(2, Math.ceil(2 * reach * unit * this.scale)));
      const ctx = blank(side, side);
      ctx.translate(side / 2, side / 2);
      ctx.scale(side / 2 / reach, side / 2 / reach);
      paint(ctx);
      if (this.#cache.size >= MAX_SPRITES) this.#cache.clear();
      sprite = ctx.canvas;
      this.#cache.set(key, sprite);
    }
    return sprite;
  }

  /**
   * Draws a picture at the origin, in a context already scaled to its units.
   * @type {(ctx: Context, name: string, unit: number, reach: number, paint: (ctx: Context) => void) => void}
   */
  stamp(ctx, name, unit, reach, paint) {
    ctx.drawImage(this.get(name, unit, reach, paint), -reach, -reach, 2 * reach, 2 * reach);
  }

  /**
   * Draws a piece, stretched by wide and tall.
   * @type {(ctx: Context, kind: number, x: number, y: number, radius: number, wide?: number, tall?: number) => void}
   */
  piece(ctx, kind, x, y, radius, wide = 1, tall = wide) {
    const sprite = this.get(`${kind}`, radius, PIECE_REACH, (fresh) => this.skin.piece(fresh, kind));
    const reach = radius * PIECE_REACH;
    ctx.drawImage(sprite, x - reach * wide, y - reach * tall, 2 * reach * wide, 2 * reach * tall);
  }
}
