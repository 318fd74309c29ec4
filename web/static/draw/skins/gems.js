// Chimp Chain's twelve gems. Each is cut from an outline of its own: a flat
// table in the middle, and a facet for each edge, lit by the way it faces.

import { fill, linear, shade, shape, stroke, TAU, trace } from "../brush.js";
import { kindColour } from "../palette.js";

/** @import { Point } from "../../engine/types.js" */
/** @import { Context } from "../types.js" */

/**
 * Corners round the origin, clockwise from the top.
 * @type {(corners: number, radius: (corner: number) => number, turn?: number) => Point[]}
 */
const polar = (corners, radius, turn = 0) =>
  Array.from({ length: corners }, (_, i) => {
    const angle = ((i + turn) / corners) * TAU;
    return { x: radius(i) * Math.sin(angle), y: -radius(i) * Math.cos(angle) };
  });

/** @type {(...xy: number[]) => Point[]} */
const points = (...xy) => xy.flatMap((x, i) => (i % 2 ? [] : [{ x, y: xy[i + 1] }]));

/**
 * Completes the right half of an outline, given from top to bottom.
 * @type {(...xy: number[]) => Point[]}
 */
function symmetric(...xy) {
  const half = points(...xy);
  return [
    ...half,
    ...half
      .filter(({ x }) => x > 0)
      .map(({ x, y }) => ({ x: -x, y }))
      .reverse(),
  ];
}

const OUTLINES = [
  polar(14, () => 0.93), // circle
  symmetric(0, -1.02, 1.02, 0.76), // triangle
  symmetric(0.7, -0.8, 0.8, -0.7, 0.8, 0.7, 0.7, 0.8), // square
  symmetric(0, -1.1, 0.84, 0, 0, 1.1), // diamond
  polar(5, () => 1.02), // pentagon
  symmetric(0.55, -0.72, 1.03, 0, 0.55, 0.72), // hexagon
  polar(10, (i) => (i % 2 ? 0.54 : 1.1)), // star
  symmetric(0, -0.48, 0.25, -0.82, 0.62, -0.86, 0.94, -0.58, 0.98, -0.16, 0.68, 0.38, 0, 0.98), // heart
  symmetric(0, -1.12, 0.56, -0.3, 0.75, 0.2, 0.66, 0.62, 0.3, 0.94), // drop
  symmetric(0.37, -0.97, 0.37, -0.37, 0.97, -0.37, 0.97, 0.37, 0.37, 0.37, 0.37, 0.97), // cross
  points(
    0.66,
    -0.86,
    0.24,
    -0.52,
    0.08,
    -0.05,
    0.34,
    0.34,
    0.98,
    0.4,
    0.56,
    0.86,
    -0.04,
    0.98,
    -0.62,
    0.74,
    -0.94,
    0.2,
    -0.86,
    -0.42,
    -0.44,
    -0.88,
    0.1,
    -1,
  ), // crescent
  polar(18, (i) => [1.03, 0.94, 0.74, 0.42, 0.74, 0.94][i % 6]), // clover
];

const CRESCENT = 10;
const CRESCENT_TABLE = points(
  0.1,
  -0.78,
  -0.1,
  -0.52,
  -0.2,
  0,
  0.14,
  0.52,
  0.5,
  0.6,
  0.36,
  0.68,
  -0.02,
  0.72,
  -0.44,
  0.54,
  -0.66,
  0.14,
  -0.6,
  -0.32,
  -0.32,
  -0.66,
  -0.05,
  -0.76,
);

/** @type {(ctx: Context, kind: number) => void} */
export function drawGem(ctx, kind) {
  const colour = kindColour(kind);
  const outline = OUTLINES[kind % OUTLINES.length];
  const table = kind === CRESCENT ? CRESCENT_TABLE : outline.map(({ x, y }) => ({ x: x * 0.6, y: y * 0.6 }));
  trace(ctx, outline);
  ctx.closePath();
  // The pale edge lifts a dark gem off the tunnel's floor, and the dark one parts it from its neighbours.
  stroke(ctx, "#120b08", 0.26);
  stroke(ctx, shade(colour, 0.7), 0.13);
  fill(ctx, colour);
  for (const [i, from] of outline.entries()) {
    const j = (i + 1) % outline.length;
    const to = outline[j];
    // Light comes from the upper left.
    const facing = Math.cos(Math.atan2(to.y - from.y, to.x - from.x) + 0.6);
    trace(ctx, [from, to, table[j], table[i]]);
    fill(ctx, shade(colour, facing * (facing > 0 ? 0.5 : 0.36) + (i % 2 ? 0.05 : -0.05)));
  }
  trace(ctx, table);
  ctx.closePath();
  fill(ctx, linear(ctx, -0.4, -0.5, 0.4, 0.5, shade(colour, 0.28), colour, colour, colour));
  stroke(ctx, "#ffffff66", 0.035);
  const { x, y } = table.reduce((best, corner) => (corner.x + corner.y < best.x + best.y ? corner : best));
  shape(ctx, "#fff", `M${x} ${y - 0.26}q.03 .23 .26 .26q-.23 .03-.26 .26q-.03-.23-.26-.26q.23-.03 .26-.26`);
}
