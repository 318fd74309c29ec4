// What the skins of the track games share: measures, stars, and the warning at the end.

import { clamp, line, moved, oval, placed, ring, TAU } from "../brush.js";
import { perLayout } from "../layout.js";
import { glow } from "../scenery.js";

/** @import { Shooter, Stage } from "../../engine/types.js" */
/** @import { Track } from "../track.js" */
/** @import { Box, Context, Layout, Moment } from "../types.js" */

/** Bounds the decoration on a very long track of very small pieces. */
const MAX_STEPS = 3000;

/**
 * Frames the track and the shooter closely, so that pieces are as large as a
 * phone can show them.
 * @type {(stage: Stage, shooter: Shooter | null) => Box}
 */
export function trackBounds(stage, shooter) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  /** @type {(point: {x: number, y: number}, margin: number) => void} */
  const include = ({ x, y }, margin) => {
    box.left = Math.min(box.left, x - margin);
    box.top = Math.min(box.top, y - margin);
    box.right = Math.max(box.right, x + margin);
    box.bottom = Math.max(box.bottom, y + margin);
  };
  for (const { path, width } of stage.lines) {
    for (const point of path) include(point, width * 0.95);
    for (const end of [path[0], path[path.length - 1]]) include(end, width * 1.35);
  }
  if (shooter) include(shooter, shooter.radius * 6);
  // A page leaves room for a square, so a track that is nearly one becomes one.
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  const pad = width > height && width < 1.4 * height ? (width - height) / 2 : 0;
  return { ...box, top: box.top - pad, bottom: box.bottom + pad };
}

/**
 * The unit that scenery is measured in: a fixed share of the stage, whatever
 * the size of the level.
 * @type {(layout: Layout) => number}
 */
export const sceneryUnit = ({ stage: { min, max } }) => Math.max(max.x - min.x, max.y - min.y, 100) / 720;

/**
 * How much larger than its radius suggests the shooter can be drawn without
 * covering the track.
 * @type {(shooter: Shooter, layout: Layout) => number}
 */
export const shooterSize = (shooter, { track, room }) =>
  clamp((room - (track?.width ?? 0) * 1.1) / (3 * shooter.radius), 0.85, 1.5);

const nextPlace = perLayout((layout, /** @type {Shooter} */ shooter) => {
  const out = 3.2 * shooterSize(shooter, layout);
  const ways = [3, 5, 2, 6, 4, 1, 7, 0].map((eighth) => {
    const [x, y] = [out * Math.sin((eighth / 8) * TAU), -out * Math.cos((eighth / 8) * TAU)];
    const point = { x: shooter.x + x * shooter.radius, y: shooter.y + y * shooter.radius };
    return { x, y, clear: Math.min(4.5 * shooter.radius, layout.track?.distanceTo(point) ?? 0) };
  });
  return ways.reduce((best, way) => (way.clear > best.clear ? way : best));
});

/**
 * Where the next piece waits: on the shooter's rim, on the side furthest from
 * the track. It does not turn with the aim, or a mouse could never reach it.
 * @type {(shooter: Shooter, layout: Layout) => {x: number, y: number}}
 */
export const nextBeside = (shooter, layout) => nextPlace(layout, shooter);

/**
 * Draws the cup that holds the next piece, in the shooter's units.
 * @type {(ctx: Context, shooter: Shooter, layout: Layout, rim: string) => void}
 */
export function drawCup(ctx, shooter, layout, rim) {
  if (shooter.next < 0) return;
  const { x, y } = nextBeside(shooter, layout);
  oval(ctx, "#15121a", x, y, 1.25);
  ring(ctx, rim, x, y, 1.06, 0.2);
}

/**
 * Calls paint at even steps along the track, facing up it, in units of its width.
 * @type {(ctx: Context, track: Track, gap: number, paint: (step: number) => void) => void}
 */
export function along(ctx, track, gap, paint) {
  const steps = Math.min(MAX_STEPS, Math.ceil(track.length / (gap * track.width)));
  for (let step = 0; step <= steps; step++) {
    at(ctx, track, (track.length * step) / steps, () => paint(step));
  }
}

/** @type {(ctx: Context, track: Track, distance: number, paint: () => void) => void} */
export function at(ctx, track, distance, paint) {
  const { x, y, heading } = track.at(distance);
  placed(ctx, x, y, track.width, heading, paint);
}

/** @type {(ctx: Context, track: Track, distance: number, sprite: ImageBitmap, reach: number) => void} */
function stampAt(ctx, track, distance, sprite, reach) {
  const { x, y, heading } = track.at(distance);
  moved(ctx, x, y, track.width * reach, heading, () => ctx.drawImage(sprite, -1, -1, 2, 2));
}

/** @param {Context} ctx */
const redGlow = (ctx) => glow(ctx, "#ff2a1c", 0, 0, 3.5, 0.8);

/** @param {Context} ctx */
const arrow = (ctx) => line(ctx, "#ff5a3c", "M-.24 .12L0-.12L.24 .12", 0.18);

/**
 * Lights the end of the track in red as the chain nears it, with arrows that
 * run towards it.
 * @type {(ctx: Context, moment: Moment) => void}
 */
function drawAlarm(ctx, { layout: { track }, danger, clock, sprites }) {
  const alarm = clamp((danger - 0.6) / 0.3);
  if (!track || alarm === 0) return;
  ctx.globalAlpha = alarm * (0.8 + 0.2 * Math.sin(clock * 6));
  stampAt(ctx, track, track.length, sprites.get("alarm", track.width, 3.5, redGlow), 3.5);
  for (let i = 0; i < 8; i++) {
    const back = (i + 2 - ((clock * 2) % 1)) * track.width * 0.8;
    if (back > track.length) break;
    ctx.globalAlpha = alarm * (1 - i / 9);
    stampAt(ctx, track, track.length - back, sprites.get("arrow", track.width, 0.4, arrow), 0.4);
  }
  ctx.globalAlpha = 1;
}

/** It is hollow, so that it is not taken for a piece. @param {Context} ctx */
function star(ctx) {
  const outline = "M0-.38L.11-.13L.37-.11L.17 .07L.23 .33L0 .19L-.23 .33L-.17 .07L-.37-.11L-.11-.13Z";
  glow(ctx, "#ffd84d", 0, 0, 0.9, 0.7);
  line(ctx, "#fff3b8", outline, 0.07);
}

/**
 * Draws what lies on the track, under the pieces.
 * @type {(ctx: Context, moment: Moment) => void}
 */
export function drawTrackFloor(ctx, moment) {
  const {
    layout: { track },
    stars,
    sprites,
  } = moment;
  if (!track) return;
  drawAlarm(ctx, moment);
  for (const place of stars) {
    const { x, y } = track.at((track.length * place) / 100);
    moved(ctx, x, y, track.width, 0, () => sprites.stamp(ctx, "star", track.width, 0.9, star));
  }
}
