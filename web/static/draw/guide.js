// The aim guide: a dotted course, and a ghost of the piece where it would land.

import { fill, ring, shade, stroke, TAU } from "./brush.js";
import { Track } from "./track.js";

/** @import { Context, Moment, Skin } from "./types.js" */

const MAX_DOTS = 160;

/** @type {(ctx: Context, skin: Skin, moment: Moment) => void} */
export function drawGuide(ctx, skin, { scene, sprites, layout, clock }) {
  const { guide, shooter } = scene;
  if (!guide || guide.path.length < 2) return;
  const radius = scene.pieces[0]?.radius ?? shooter?.radius ?? 8 * layout.hair;
  const colour = shooter ? skin.colour(shooter.loaded) : "#ffffff";
  const lands = guide.place.length > 0;
  const course = new Track(guide.path);
  const dot = Math.max(radius * 0.17, 2.2 * layout.hair);
  const gap = dot * 5;
  const first = radius * 2 + ((clock * 1.5) % 1) * gap;
  const last = Math.min(course.length - (lands ? radius * 0.9 : 0), MAX_DOTS * gap);

  ctx.beginPath();
  for (let distance = first; distance < last; distance += gap) {
    const { x, y } = course.at(distance);
    ctx.moveTo(x + dot, y);
    ctx.arc(x, y, dot, 0, TAU);
  }
  ctx.globalAlpha = lands ? 1 : 0.5;
  stroke(ctx, "#0b102099", dot * 0.8);
  fill(ctx, shade(colour, 0.45));
  ctx.globalAlpha = 1;
  if (!lands) return;

  const { x, y } = guide;
  if (shooter) {
    ctx.globalAlpha = 0.5;
    sprites.piece(ctx, shooter.loaded, x, y, radius, 0.8);
    ctx.globalAlpha = 1;
  }
  ring(ctx, "#0b102088", x, y, radius * 0.96, dot * 1.4);
  ctx.setLineDash([(radius * 0.96 * TAU) / 16]);
  ctx.lineDashOffset = -clock * radius;
  stroke(ctx, "#fff", dot * 0.7);
  ctx.setLineDash([]);
}
