// Marshfall: creatures ride up a creek on the tide, towards a wooden cannon.

import { clamp, fill, line, linear, oval, placed, radians, ring, shape, slab, stroke } from "../brush.js";
import { perLayout } from "../layout.js";
import { boardBounds, boxOf, drawLimit, UNIT } from "./board.js";
import { CREATURES } from "./creatures.js";
import { drawMarsh } from "./marsh.js";

/** @import { Context, Moment, Skin } from "../types.js" */

const NEXT = { x: -3.3, y: 0.7 };

/** @param {number} kind */
const creature = (kind) => CREATURES[kind] ?? CREATURES[0];

const sea = perLayout((_, /** @type {Context} */ ctx) =>
  linear(ctx, 0, -9 * UNIT, 0, 0, "#0f3d78", "#145a9c", "#35a8d8e6"),
);

/**
 * The sea reaches as far as the creatures do. It creeps on as the next tide
 * nears, and its waves grow.
 * @type {(ctx: Context, moment: Moment) => void}
 */
function drawTide(ctx, { layout, scene, front, clock }) {
  const { left, top, right, bottom } = boxOf(layout);
  const gauge = scene.gauges.find(({ name }) => name === "tide");
  const due = gauge?.max ? clamp(1 - gauge.value / gauge.max) : 0;
  const reach = Math.min(bottom, Math.max(top, front) + UNIT * (0.7 + 1.2 * due * due));
  const swell = 2.5 + 2.5 * due ** 4;
  const step = (right - left) / Math.ceil((right - left) / (2 * UNIT));
  ctx.translate(0, reach);
  for (const wave of [1, 0]) {
    const [quick, slow] = [clock * (1.6 - 2.8 * wave), 2 * wave - clock];
    ctx.beginPath();
    for (let x = left, lead = 0; x < right + 1; x += step) {
      const y = wave * 11 + swell * (Math.sin(x / 17 + quick) + 0.6 * Math.sin(x / 41 + slow));
      const rise = (swell * (Math.cos(x / 17 + quick) / 17 + (0.6 * Math.cos(x / 41 + slow)) / 41) * step) / 3;
      if (x === left) ctx.moveTo(x, y);
      else ctx.bezierCurveTo(x - (2 * step) / 3, lead, x - step / 3, y - rise, x, y);
      lead = y + rise;
    }
    if (wave === 0) stroke(ctx, "#c9f6ff55", 13);
    stroke(ctx, wave ? "#e6fdff66" : "#f2feff", wave ? 2 : 5);
  }
  ctx.lineTo(right, top - reach);
  ctx.lineTo(left, top - reach);
  fill(ctx, sea(layout, ctx));
  ctx.translate(0, -reach);
}

/** @param {Context} ctx */
function stump(ctx) {
  oval(ctx, "#06261c55", 0, 0.75, 2.2, 1.35);
  shape(ctx, "#6b4226", "M-1.85 .1V.7A1.85 1.25 0 0 0 1.85 .7V.1Z", "#2a1a12", 0.14);
  oval(ctx, "#dcb070", 0, 0.1, 1.85, 1.3);
  stroke(ctx, "#4a2c19", 0.1);
  line(ctx, "#a97b45", "M-1.5 .1a1.5 1.02 0 1 0 3 0a1.5 1.02 0 1 0-3 0", 0.06);
}

/** @param {Context} ctx */
function cannon(ctx) {
  const wood = linear(ctx, -0.9, 0, 0.9, 0, "#6b4226", "#d9a262", "#a06c3a", "#54351f");
  shape(ctx, wood, "M-.95 0L-.72-2.2H.72L.95 0Z", "#2a1a12", 0.16);
  line(ctx, "#54351f88", "M-.3-1L-.25-2.2M.3-1L.25-2.2", 0.05);
  slab(ctx, linear(ctx, -0.9, 0, 0.9, 0, "#a5761c", "#ffe58a", "#d9a62e", "#8a5f14"), -0.9, -2.45, 1.8, 0.45, 0.18);
  stroke(ctx, "#2a1a12", 0.08);
  oval(ctx, "#123c4d", 0, 0, 1.24);
  ring(ctx, "#2a1a12", 0, 0, 1.24, 0.36);
  ring(ctx, "#e8bb4a", 0, 0, 1.24, 0.2);
}

/** @type {Skin} */
export const skin = {
  colour: (kind) => creature(kind).colour,
  next: () => NEXT,
  bounds: boardBounds,
  backdrop: drawMarsh,

  piece(ctx, kind) {
    const { colour, paint } = creature(kind);
    oval(ctx, "#04182e44", 0, 0.3, 0.95, 0.78);
    paint(ctx, colour);
  },

  under(ctx, moment) {
    drawTide(ctx, moment);
    drawLimit(ctx, moment, "#fff3c4");
  },

  shooter(ctx, shooter, { sprites, recoil }) {
    placed(ctx, NEXT.x, NEXT.y + 0.2, 0.55, 0, () => sprites.stamp(ctx, "stump", shooter.radius, 2.4, stump));
    sprites.stamp(ctx, "stump", shooter.radius, 2.4, stump);
    ctx.rotate(radians(shooter.angle));
    ctx.translate(0, 0.3 * recoil);
    sprites.stamp(ctx, "cannon", shooter.radius, 2.7, cannon);
  },
};
