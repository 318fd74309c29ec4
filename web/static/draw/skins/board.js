// What the skins of the hex games share: the board's measures and its limit.

import { clamp, linear, shade, stroke, trace } from "../brush.js";
import { cover } from "../scenery.js";

/** @import { Shooter, Stage } from "../../engine/types.js" */
/** @import { Box, Context, Moment } from "../types.js" */

/** The radius of a piece on a hex board, which scenery is measured in. */
export const UNIT = 17;

/**
 * The box between the walls, from the ceiling down to the limit.
 * @type {(stage: Stage) => Box}
 */
export function boardBox({ lines, min, max }) {
  const walls = lines.filter(({ role }) => role === "wall").flatMap(({ path }) => path);
  const xs = (walls.length > 0 ? walls : [min, max]).map(({ x }) => x);
  const bottom = lines.find(({ role }) => role === "limit")?.path[0].y ?? max.y;
  return {
    left: Math.min(...xs),
    right: Math.max(...xs),
    top: walls.length > 0 ? Math.min(...walls.map(({ y }) => y)) : min.y,
    bottom,
  };
}

/**
 * Leaves room for the walls and the shooter's mounting.
 * @type {(stage: Stage, shooter: Shooter | null) => Box}
 */
export function boardBounds(stage, shooter) {
  const { left, top, right } = boardBox(stage);
  const bottom = Math.max(stage.max.y, (shooter?.y ?? 0) + 2.3 * UNIT);
  return { left: left - 9, top: top - 10, right: right + 9, bottom };
}

/**
 * Draws the line at which the game is lost. It reddens and throbs as the
 * pieces come near.
 * @type {(ctx: Context, moment: Moment, colour: string) => void}
 */
export function drawLimit(ctx, { layout, danger, clock }, colour) {
  const { left, right, bottom } = boardBox(layout.stage);
  const alarm = clamp((danger - 0.62) / 0.3);
  if (alarm > 0) {
    const top = bottom - 5 * UNIT;
    const strength = alarm * (0.75 + 0.15 * Math.sin(clock * 6));
    const red = linear(
      ctx,
      0,
      top,
      0,
      bottom,
      "#ff2a3c00",
      shade("#ff2a3c", 0, strength / 4),
      shade("#ff2a3c", 0, strength),
    );
    cover(ctx, red, { left, top, right, bottom });
  }
  trace(ctx, [
    { x: left + 3, y: bottom },
    { x: right - 3, y: bottom },
  ]);
  ctx.setLineDash([9, 8]);
  stroke(ctx, "#0b102066", 5);
  stroke(ctx, alarm > 0 ? "#ffe0d6" : colour, 2.5);
  ctx.setLineDash([]);
}
