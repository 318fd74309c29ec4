// Balls that roll: the markings turn with the distance travelled, and the light
// on them stays where it is.

import { oval, TAU } from "../brush.js";
import { kindColour } from "../palette.js";
import { drawGloss, drawSymbol } from "./spheres.js";

/** @import { Sprites } from "../sprites.js" */
/** @import { Context, Pose } from "../types.js" */

/** A ball carries its symbol this many times round, so that one always shows. */
const FACES = 4;
const ROLL_STEPS = 16;

/** Sprites' names, made once so that a frame builds no strings. */
const NAMES = Array.from({ length: 12 * ROLL_STEPS }, (_, i) => `ball ${i}`);

/**
 * Paints a ball that has rolled upwards by a share of the way from one face to
 * the next.
 * @type {(ctx: Context, kind: number, share: number) => void}
 */
function rolled(ctx, kind, share) {
  oval(ctx, kindColour(kind), 0, 0, 0.97);
  ctx.clip();
  for (let face = -2; face < 2; face++) {
    const angle = ((face + share) / FACES) * TAU;
    const facing = Math.cos(angle);
    if (facing <= 0.05) continue;
    ctx.save();
    ctx.translate(0, -0.8 * Math.sin(angle));
    ctx.scale(0.5, 0.5 * facing);
    drawSymbol(ctx, kind);
    ctx.restore();
  }
}

/** @type {(ctx: Context, poses: Pose[], sprites: Sprites) => void} */
export function drawRolling(ctx, poses, sprites) {
  // One transform a ball costs far less than saving and restoring the context.
  const { a: scale, e: left, f: top } = ctx.getTransform();
  for (const { kind, x, y, radius, heading, distance } of poses) {
    const faces = (distance / radius / TAU) * FACES;
    const step = Math.floor((faces - Math.floor(faces)) * ROLL_STEPS);
    const ball = sprites.get(NAMES[kind * ROLL_STEPS + step], radius, 1, (fresh) =>
      rolled(fresh, kind, step / ROLL_STEPS),
    );
    const cos = Math.cos(heading) * scale;
    const sin = Math.sin(heading) * scale;
    ctx.setTransform(cos, sin, -sin, cos, left + x * scale, top + y * scale);
    ctx.drawImage(ball, -radius, -radius, 2 * radius, 2 * radius);
  }
  ctx.setTransform(scale, 0, 0, scale, left, top);
  for (const { x, y, radius } of poses) {
    ctx.drawImage(sprites.get("gloss", radius, 1, drawGloss), x - radius, y - radius, 2 * radius, 2 * radius);
  }
}
