// Washes, glows and repeatable scatter, which backdrops are built from.

import { oval, radial, shade, slab } from "./brush.js";

/** @import { Box, Context, Ink } from "./types.js" */

/**
 * Numbers from 0 to 1 that are the same on every run, so that scenery is.
 * @param {number} seed
 */
export function scatter(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x45d9f3b);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x45d9f3b) >>> 0) / 2 ** 32;
  };
}

/** @type {(ctx: Context, colour: string, x: number, y: number, radius: number, alpha: number) => void} */
export function glow(ctx, colour, x, y, radius, alpha) {
  const stops = [1, 0.45, 0.14, 0].map((share) => shade(colour, 0, alpha * share));
  oval(ctx, radial(ctx, x, y, 0, radius, ...stops), x, y, radius);
}

/** @type {(ctx: Context, ink: Ink, box: Box) => void} */
export function cover(ctx, ink, { left, top, right, bottom }) {
  ctx.fillStyle = ink;
  ctx.fillRect(left, top, right - left, bottom - top);
}

/**
 * Calls paint once in each square of a grid over a box, at a scattered point.
 * A square's numbers depend on its place alone, so scenery stays put when the
 * canvas changes size.
 * @type {(box: Box, gap: number, seed: number, paint: (x: number, y: number, random: () => number) => void) => void}
 */
export function strew({ left, top, right, bottom }, gap, seed, paint) {
  for (let row = Math.floor(top / gap) - 1; row * gap < bottom + gap; row++) {
    for (let column = Math.floor(left / gap) - 1; column * gap < right + gap; column++) {
      const random = scatter(seed * 7919 + row * 104729 + column * 1299709);
      paint((column + random()) * gap, (row + random()) * gap, random);
    }
  }
}

/**
 * Darkens the view towards its corners.
 * @type {(ctx: Context, colour: string, view: Box, alpha: number) => void}
 */
export function vignette(ctx, colour, { left, top, right, bottom }, alpha) {
  ctx.save();
  ctx.translate((left + right) / 2, (top + bottom) / 2);
  ctx.scale((right - left) / 2, (bottom - top) / 2);
  slab(ctx, radial(ctx, 0, 0, 0.6, 1.45, shade(colour, 0, 0), shade(colour, 0, alpha)), -1, -1, 2, 2);
  ctx.restore();
}
