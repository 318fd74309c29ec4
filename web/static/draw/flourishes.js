// How pops, sparks, streaks and floating points look. A combo has dozens of
// them in a frame, so each takes only a few calls to the canvas.

import { linear, moved, ring, shade, shape, TAU } from "./brush.js";
import { glow, scatter } from "./scenery.js";

/** @import { Sprites } from "./sprites.js" */
/** @import { Context } from "./types.js" */

/** @typedef {{kind: number, x: number, y: number, radius: number}} Disc */

const SPARK_PATTERNS = 6;
/** One for each frame of a burst's life. */
const SPARK_STEPS = 36;
/** Words are painted at the largest that they swell to. */
const MAX_SWELL = 1.25;

/** @type {(kind: number, radius: number, sprites: Sprites) => ImageBitmap} */
const flash = (kind, radius, sprites) =>
  sprites.get(`flash ${kind}`, radius, 1, (fresh) => {
    glow(fresh, sprites.skin.colour(kind), 0, 0, 1, 1);
    glow(fresh, "#ffffff", 0, 0, 0.7, 1);
  });

/** @type {(kind: number, radius: number, sprites: Sprites) => ImageBitmap} */
const tail = (kind, radius, sprites) =>
  sprites.get(`tail ${kind}`, radius, 1, (fresh) => {
    const colour = sprites.skin.colour(kind);
    shape(fresh, linear(fresh, 0, -1, 0, 1, shade(colour, 0.5, 0.8), shade(colour, 0.2, 0)), "M-.8-1L0 1L.8-1Z");
  });

/**
 * Paints what each kind's first shot and first pop would otherwise paint in the busiest of frames.
 * @type {(kinds: number, radius: number, sprites: Sprites) => void}
 */
export function paintAhead(kinds, radius, sprites) {
  for (let kind = 0; kind < kinds; kind++) {
    flash(kind, radius, sprites);
    tail(kind, radius, sprites);
  }
  // The first text loads the font.
  sprites.words("+", "#fff", radius);
}

/** @type {(ctx: Context, piece: Disc, done: number, sprites: Sprites) => void} */
export function drawPop(ctx, { kind, x, y, radius }, done, sprites) {
  ctx.globalAlpha = 1 - done * done;
  const reach = radius * (1.6 + done);
  ring(ctx, sprites.tints(kind).ring, x, y, radius * (0.8 + Math.sqrt(done)), radius * 0.3 * (1 - done));
  ctx.drawImage(flash(kind, radius, sprites), x - reach, y - reach, 2 * reach, 2 * reach);
  if (done < 0.6) sprites.piece(ctx, kind, x, y, radius, Math.max(0, 1 + 3 * done - 7.8 * done * done));
}

/** By pattern, then by step. @type {Path2D[]} */
const bursts = [];

/**
 * The sparks from a piece of radius 1 at the origin.
 * @type {(pattern: number, done: number) => Path2D}
 */
function burst(pattern, done) {
  const random = scatter(pattern + 1);
  const path = new Path2D();
  for (let i = 0; i < 7; i++) {
    const way = ((i + random()) / 7) * TAU;
    const far = (1.6 + 2.4 * random()) * (1 - (1 - done) ** 3);
    const arm = (0.25 + 0.3 * random()) * (1 - done * done);
    const [x, y] = [Math.cos(way) * far, Math.sin(way) * far + 2 * done * done];
    path.moveTo(x, y - arm);
    path.lineTo(x + arm * 0.6, y);
    path.lineTo(x, y + arm);
    path.lineTo(x - arm * 0.6, y);
  }
  return path;
}

/**
 * Draws the sparks that fly from a piece. Chance, from 0 to 1, picks their pattern.
 * @type {(ctx: Context, piece: Disc, chance: number, done: number, sprites: Sprites) => void}
 */
export function drawSparks(ctx, { kind, x, y, radius }, chance, done, sprites) {
  const [pattern, step] = [Math.floor(chance * SPARK_PATTERNS), Math.floor(done * SPARK_STEPS)];
  const i = pattern * SPARK_STEPS + step;
  bursts[i] ??= burst(pattern, step / SPARK_STEPS);
  ctx.globalAlpha = 1;
  ctx.fillStyle = sprites.tints(kind).spark;
  moved(ctx, x, y, radius, 0, () => ctx.fill(bursts[i]));
}

/**
 * Draws a tail downwards from the origin, in a context scaled to a shot's radius.
 * @type {(ctx: Context, kind: number, radius: number, length: number, sprites: Sprites) => void}
 */
export function drawStreak(ctx, kind, radius, length, sprites) {
  ctx.drawImage(tail(kind, radius, sprites), -1, 0, 2, length);
}

/** @type {(ctx: Context, text: string, ink: string, at: {x: number, y: number, size: number, swell: number}, sprites: Sprites) => void} */
export function drawWords(ctx, text, ink, { x, y, size, swell }, sprites) {
  const words = sprites.words(text, ink, size * MAX_SWELL);
  const zoom = swell / MAX_SWELL / sprites.scale;
  const [width, height] = [words.width * zoom, words.height * zoom];
  ctx.drawImage(words, x - width / 2, y - height / 2, width, height);
}
