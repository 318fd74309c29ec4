// The aim guide: a dotted course, and a ghost of the piece where it would land.

import { fill, placed, ring, shade, stroke, TAU, trace } from "./brush.js";
import { Track } from "./track.js";

/** @import { Course, Piece, Point } from "../engine/types.js" */
/** @import { Context, Moment, Skin } from "./types.js" */

const MAX_DOTS = 160;

/** @type {(ctx: Context, skin: Skin, moment: Moment) => void} */
export function drawGuide(ctx, skin, { scene, sprites, layout, clock }) {
  const { guide, shooter, pieces } = scene;
  if (!guide || guide.path.length < 2) return;
  const radius = pieces[0]?.radius ?? shooter?.radius ?? 8 * layout.hair;
  const lands = guide.place.length > 0;
  const course = new Track(guide.path);
  const dot = Math.max(radius * 0.17, 2.2 * layout.hair);
  const gap = dot * 4.6;

  // On a chain the ghost stands off, so that it does not hide what it will hit.
  let stop = course.length;
  /** @type {(point: Point) => boolean} */
  const covers = ({ x, y }) => pieces.some((piece) => Math.hypot(piece.x - x, piece.y - y) < 1.9 * radius);
  const chain = lands ? layout.track : null;
  while (chain && stop > course.length - 4 * radius && covers(course.at(stop))) stop -= radius / 8;

  ctx.beginPath();
  const last = Math.min(stop - (lands ? radius : 0), MAX_DOTS * gap);
  for (let distance = radius * 2 + ((clock * 1.5) % 1) * gap; distance < last; distance += gap) {
    const { x, y } = course.at(distance);
    ctx.moveTo(x + dot, y);
    ctx.arc(x, y, dot, 0, TAU);
  }
  ctx.globalAlpha = lands ? 1 : 0.7;
  stroke(ctx, "#0b102099", dot * 0.8);
  fill(ctx, shade(shooter ? skin.colour(shooter.loaded) : "#ffffff", 0.5));
  ctx.globalAlpha = 1;
  if (!lands) return;

  if (chain) drawSeam(ctx, chain, pieces, guide, dot);
  const { x, y } = chain ? course.at(stop) : guide;
  if (shooter) {
    ctx.globalAlpha = 0.62;
    sprites.piece(ctx, shooter.loaded, x, y, radius, 0.78);
    ctx.globalAlpha = 1;
  }
  ring(ctx, "#0b102088", x, y, radius * 0.96, dot * 1.2);
  ctx.setLineDash([(radius * 0.96 * TAU) / 16]);
  ctx.lineDashOffset = -clock * radius;
  stroke(ctx, "#fff", dot * 0.6);
  ctx.setLineDash([]);
  ctx.lineDashOffset = 0;
}

/**
 * Draws a bar across the chain where the shot would go in.
 * @type {(ctx: Context, track: Track, pieces: Piece[], guide: Course, width: number) => void}
 */
function drawSeam(ctx, track, pieces, guide, width) {
  const [slot] = guide.place;
  const away = (/** @type {Point} */ { x, y }) => Math.hypot(x - guide.x, y - guide.y);
  const [beside] = pieces
    .filter(({ place }) => place[0] === slot || place[0] === slot - 1)
    .sort((a, b) => away(a) - away(b));
  if (!beside) return;
  const { radius, distance, place } = beside;
  const { x, y, heading } = track.at(distance + (place[0] === slot ? radius : -radius));
  placed(ctx, x, y, 1, heading, () => {
    trace(ctx, [
      { x: -1.15 * radius, y: 0 },
      { x: 1.15 * radius, y: 0 },
    ]);
    stroke(ctx, "#0b1020", width * 1.7);
    stroke(ctx, "#fff", width * 0.9);
  });
}
