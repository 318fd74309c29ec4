// The aim guide: a dotted course, and a ghost of the piece where it would land.

import { moved, ring, stroke, TAU, trace } from "./brush.js";
import { Track } from "./track.js";

/** @import { Course, Piece, Point } from "../engine/types.js" */
/** @import { Context, Moment } from "./types.js" */

const MAX_DOTS = 160;

/** @type {(ctx: Context, moment: Moment) => void} */
export function drawGuide(ctx, { scene, sprites, layout, clock }) {
  const { guide, shooter, pieces } = scene;
  if (!guide || guide.path.length < 2) return;
  const radius = pieces[0]?.radius ?? shooter?.radius ?? 8 * layout.hair;
  const lands = guide.place.length > 0;
  const course = new Track(guide.path);
  const dot = Math.max(radius * 0.17, 2.2 * layout.hair);
  const gap = dot * 4.6;

  // On a chain the ghost stands off, so that it does not hide what it will hit.
  let stop = course.length;
  const chain = lands ? layout.track : null;
  if (chain) {
    /** @type {(a: Point, b: Point, radii: number) => boolean} */
    const within = (a, b, radii) => (a.x - b.x) ** 2 + (a.y - b.y) ** 2 < (radii * radius) ** 2;
    const end = course.at(stop);
    const near = pieces.filter((piece) => within(piece, end, 6));
    const covers = (/** @type {Point} */ ghost) => near.some((piece) => within(piece, ghost, 1.9));
    while (stop > course.length - 4 * radius && covers(course.at(stop))) stop -= radius / 8;
  }

  // A dash of no length, with round ends, is a dot.
  trace(
    ctx,
    course.between(radius * 2 + ((clock * 1.5) % 1) * gap, Math.min(stop - (lands ? radius : 0), MAX_DOTS * gap)),
  );
  ctx.globalAlpha = lands ? 1 : 0.7;
  ctx.setLineDash([gap / 1000, gap - gap / 1000]);
  stroke(ctx, "#0b102099", dot * 2.8);
  stroke(ctx, shooter ? sprites.tints(shooter.loaded).guide : "#fff", dot * 2);
  ctx.setLineDash([]);
  ctx.globalAlpha = 1;
  if (!lands) return;

  if (chain) drawSeam(ctx, chain, pieces, guide, dot);
  const { x, y } = chain ? course.at(stop) : guide;
  if (shooter) {
    ctx.globalAlpha = 0.62;
    sprites.piece(ctx, shooter.loaded, x, y, radius, 0.78);
    ctx.globalAlpha = 1;
  }
  const halo = (/** @type {Context} */ fresh) => {
    ring(fresh, "#0b102088", 0, 0, radius * 0.96, dot * 1.2);
    fresh.setLineDash([(radius * 0.96 * TAU) / 16]);
    stroke(fresh, "#fff", dot * 0.6);
  };
  moved(ctx, x, y, 1, clock, () => sprites.stamp(ctx, `halo ${radius}`, 1, radius + dot, halo));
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
  moved(ctx, x, y, 1, heading, () => {
    trace(ctx, [
      { x: -1.15 * radius, y: 0 },
      { x: 1.15 * radius, y: 0 },
    ]);
    stroke(ctx, "#0b1020", width * 1.7);
    stroke(ctx, "#fff", width * 0.9);
  });
}
