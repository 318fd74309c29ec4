// Draws the pieces: at rest, in flight, in the shooter, popping and falling.

import { placed, radians, ring, shade } from "./brush.js";

/** @import { Effect, Shooter } from "../engine/types.js" */
/** @import { Sprites } from "./sprites.js" */
/** @import { Context, Layout, Moment, Pose, Skin } from "./types.js" */

/** The next piece's size beside the loaded one's. */
const NEXT_SIZE = 0.74;

/**
 * @param {Context} ctx
 * @param {Pose[]} poses
 * @param {Sprites} sprites
 * @param {{id: number, squash: number}[]} squashes how much wider and flatter than round a few pieces are
 */
export function drawPieces(ctx, poses, sprites, squashes) {
  const { rolling } = sprites.skin;
  const round = squashes.length > 0 ? poses.filter((pose) => squashes.every(({ id }) => id !== pose.id)) : poses;
  if (rolling) rolling(ctx, round, sprites);
  else for (const { kind, x, y, radius } of round) sprites.piece(ctx, kind, x, y, radius);
  for (const { id, squash } of squashes) {
    const pose = poses.find((each) => each.id === id);
    if (pose) sprites.piece(ctx, pose.kind, pose.x, pose.y, pose.radius, 1 + squash, 1 - squash);
  }
}

/**
 * Clips the context while a new row slides in, so that it comes from under the
 * ceiling. It says whether it has, and so must be restored.
 * @type {(ctx: Context, poses: Pose[], layout: Layout) => boolean}
 */
export function hideAboveStage(ctx, poses, { stage, view }) {
  const top = stage.min.y;
  if (poses.every(({ y, radius }) => y > top + 0.9 * radius)) return false;
  ctx.save();
  ctx.beginPath();
  ctx.rect(view.left, top, view.right - view.left, view.bottom - top);
  ctx.clip();
  return true;
}

/**
 * Shows a pop or a fall by its progress alone, with little movement.
 * @type {(ctx: Context, effect: Effect, sprites: Sprites) => void}
 */
export function drawStillEffect(ctx, { type, kind, x, y, radius, progress }, sprites) {
  const done = progress / 100;
  ctx.globalAlpha = 0.85 * (1 - done);
  if (type === "fall") {
    sprites.piece(ctx, kind, x, y + 3 * radius * done * done, radius);
  } else if (type === "pop") {
    sprites.piece(ctx, kind, x, y, radius, 0.8 - 0.4 * done);
    ring(ctx, shade(sprites.skin.colour(kind), 0.4), x, y, radius * (0.95 + 0.3 * done), radius * 0.14);
  }
  ctx.globalAlpha = 1;
}

/** @type {(skin: Skin, shooter: Shooter, layout: Layout) => {x: number, y: number}} */
export function nextPlace(skin, shooter, layout) {
  const { x, y } = skin.next(shooter, layout);
  return { x: shooter.x + x * shooter.radius, y: shooter.y + y * shooter.radius };
}

/**
 * @param {Context} ctx
 * @param {Shooter} shooter
 * @param {Moment} moment
 * @param {{load: number, swap: number}} feel each 1 just after it happened, dying away to 0
 */
export function drawShooter(ctx, shooter, moment, { load, swap }) {
  const { sprites, recoil } = moment;
  const { skin } = sprites;
  const { x, y, radius, loaded, next } = shooter;
  placed(ctx, x, y, radius, 0, () => skin.shooter(ctx, shooter, moment));
  if (moment.outcome) return;

  const aim = radians(shooter.angle);
  const out = -0.3 * radius * recoil;
  const held = { x: x + Math.sin(aim) * out, y: y - Math.cos(aim) * out };
  const waiting = nextPlace(skin, shooter, moment.layout);
  const dx = waiting.x - held.x;
  const dy = waiting.y - held.y;
  const way = next < 0 ? 0 : Math.max(load, swap);
  if (next >= 0) sprites.piece(ctx, next, waiting.x - dx * swap, waiting.y - dy * swap, radius, NEXT_SIZE * (1 - load));
  if (loaded >= 0) sprites.piece(ctx, loaded, held.x + dx * way, held.y + dy * way, radius, 1 - (1 - NEXT_SIZE) * way);
}
