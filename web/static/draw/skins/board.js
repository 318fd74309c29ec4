// What the skins of the hex games share: the board's measures and its limit.

import { clamp, linear, stroke } from "../brush.js";
import { perLayout } from "../layout.js";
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

/** {@link boardBox} for what is drawn in every frame. */
export const boxOf = perLayout(({ stage }) => boardBox(stage));

const limitOf = perLayout((layout, /** @type {Context} */ ctx) => {
  const { left, right, bottom } = boxOf(layout);
  const top = bottom - 5 * UNIT;
  let dashes = "";
  for (let x = left + 3; x < right - 3; x += 17) dashes += `M${x} ${bottom}H${Math.min(x + 9, right - 3)}`;
  return {
    box: { left, top, right, bottom },
    red: linear(ctx, 0, top, 0, bottom, "#ff2a3c00", "#ff2a3c40", "#ff2a3c"),
    dashes: new Path2D(dashes),
  };
});

/**
 * Draws the line at which the game is lost. It reddens and throbs as the
 * pieces come near.
 * @type {(ctx: Context, moment: Moment, colour: string) => void}
 */
export function drawLimit(ctx, { layout, danger, clock }, colour) {
  const { box, red, dashes } = limitOf(layout, ctx);
  const alarm = clamp((danger - 0.62) / 0.3);
  if (alarm > 0) {
    ctx.globalAlpha = alarm * (0.75 + 0.15 * Math.sin(clock * 6));
    cover(ctx, red, box);
    ctx.globalAlpha = 1;
  }
  stroke(ctx, "#0b102066", 5, dashes);
  stroke(ctx, alarm > 0 ? "#ffe0d6" : colour, 2.5, dashes);
}
