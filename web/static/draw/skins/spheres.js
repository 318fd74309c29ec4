// Glossy spheres and the eight symbols that tell them apart without colour.

import { linear, oval, radial, round, shade, shape } from "../brush.js";
import { kindColour } from "../palette.js";

/** @import { Context } from "../types.js" */

/** Dot, ring, triangle, square, cross, star, diamond and moon, of radius 1. */
const SYMBOLS = [
  round(0, 0, 0.58),
  `${round(0, 0, 0.92)}M-.48 0a.48 .48 0 1 1 .96 0a.48 .48 0 1 1-.96 0`,
  "M0-1L.95 .68H-.95Z",
  "M-.72-.72H.72V.72H-.72Z",
  "M-.28-.95H.28V-.28H.95V.28H.28V.95H-.28V.28H-.95V-.28H-.28Z",
  "M0-1.08L.29-.37L1.04-.31L.47 .18L.64 .92L0 .52L-.64 .92L-.47 .18L-1.04-.31L-.29-.37Z",
  "M0-1.08L.76 0L0 1.08L-.76 0Z",
  "M.3-.92A.95 .95 0 1 0 .86 .48A.8 .8 0 0 1 .3-.92Z",
];

/** The kinds too pale to carry a white symbol. */
const PALE = [2, 6, 7];

/** @type {(ctx: Context, kind: number) => void} */
export function drawSymbol(ctx, kind) {
  const dark = shade(kindColour(kind), -0.62);
  const path = SYMBOLS[kind % SYMBOLS.length];
  if (PALE.includes(kind)) shape(ctx, dark, path, dark, 0.08);
  else shape(ctx, "#fff", path, shade(kindColour(kind), -0.4), 0.26);
}

/**
 * Lights whatever is painted in the circle of radius 1 as a sphere.
 * @param {Context} ctx
 */
export function drawGloss(ctx) {
  oval(ctx, radial(ctx, -0.25, -0.32, 0, 1.4, "#ffffff55", "#ffffff00", "#14052e30", "#14052ea0"), 0, 0, 0.97);
  shape(
    ctx,
    linear(ctx, 0, 0.5, 0, 0.92, "#ffffff00", "#ffffff70"),
    "M-.66 .58A.88 .88 0 0 0 .8 .36A1.1 1.1 0 0 1-.66 .58",
  );
  oval(ctx, linear(ctx, -0.5, -0.8, -0.25, -0.4, "#fffffff0", "#ffffff30"), -0.36, -0.6, 0.33, 0.17, -0.55);
}

/** @type {(ctx: Context, kind: number) => void} */
export function drawSphere(ctx, kind) {
  oval(ctx, "#0a031c55", 0.03, 0.1, 0.98);
  oval(ctx, kindColour(kind), 0, 0, 0.97);
  ctx.scale(0.48, 0.48);
  drawSymbol(ctx, kind);
  ctx.scale(1 / 0.48, 1 / 0.48);
  drawGloss(ctx);
}
