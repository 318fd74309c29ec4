// Lets pieces glide to new places. Each piece is drawn at its true place plus
// a lag that dies away. Only a jump adds to the lag, so steady creep is shown
// exactly.

import { radians } from "./brush.js";

/** @import { Piece, Scene } from "../engine/types.js" */
/** @import { Track } from "./track.js" */
/** @import { Pose } from "./types.js" */

/**
 * @typedef {object} Trail
 * @property {Piece} piece as last seen
 * @property {boolean} flying
 * @property {number} speed along the track in pixels a tick, or NaN until known
 * @property {number} along the lag along the track
 * @property {number} dx the lag across the scene
 * @property {number} dy
 */

/** The times in which a lag falls to a third. A chain is heavier than one piece. */
const LAG_SECONDS = 0.07;
const CHAIN_LAG_SECONDS = 0.11;

/** @type {(piece: Piece) => Pose} */
export const restPose = ({ id, kind, x, y, radius, angle, distance }) => ({
  id,
  kind,
  x,
  y,
  radius,
  heading: radians(angle),
  distance,
});

export class Easing {
  /** @type {Map<number, Trail>} */
  #trails = new Map();
  #tick = 0;

  /**
   * Returns where to draw each of the scene's pieces.
   * @param {Scene} scene
   * @param {Track | null} track
   * @param {number} tick
   * @param {number} seconds since the last call
   */
  follow(scene, track, tick, seconds) {
    const before = this.#trails;
    const ticks = tick - this.#tick;
    const keep = Math.exp(-seconds / LAG_SECONDS);
    const stayed = scene.pieces.filter(({ id }) => before.get(id)?.flying === false).length;
    const resting = [...before.values()].filter(({ flying }) => !flying).length;
    // A chain jumps only when it gains or loses a piece. Any other movement,
    // however fast or sudden, is the chain rolling.
    const changed = stayed !== scene.pieces.length || stayed !== resting;
    this.#trails = new Map();
    this.#tick = tick;

    let drop = 0;
    const trails = scene.pieces.map((piece) => {
      const trail = before.get(piece.id) ?? fresh(piece, false);
      const { x, y, distance } = trail.piece;
      trail.along *= Math.exp(-seconds / CHAIN_LAG_SECONDS);
      trail.dx *= keep;
      trail.dy *= keep;
      if (track && !trail.flying) {
        const jump = piece.distance - distance - trail.speed * ticks;
        if (changed && Math.abs(jump) > piece.radius) trail.along -= jump;
        else if (ticks > 0 && before.has(piece.id)) trail.speed = (piece.distance - distance) / ticks;
      } else if (track || !trail.flying) {
        trail.dx += x - piece.x;
        trail.dy += y - piece.y;
        if (!track) drop = Math.min(drop, y - piece.y);
      }
      trail.piece = piece;
      trail.flying = false;
      this.#trails.set(piece.id, trail);
      return trail;
    });
    // A new row slides in with the rows that it pushed down, and a board that
    // is filled afresh comes down as one.
    if (!track && resting > 0 && stayed === 0) drop = -Math.max(...scene.pieces.map(({ y, radius }) => y + radius));
    for (const trail of trails) if (!before.has(trail.piece.id)) trail.dy = drop;
    for (const shot of scene.shots) this.#trails.set(shot.id, fresh(shot, true));
    return trails.map((trail) => lagged(trail, track));
  }
}

/** @type {(piece: Piece, flying: boolean) => Trail} */
const fresh = (piece, flying) => ({ piece, flying, speed: Number.NaN, along: 0, dx: 0, dy: 0 });

/** @type {(trail: Trail, track: Track | null) => Pose} */
function lagged({ piece, along, dx, dy }, track) {
  const pose = restPose(piece);
  if (track && Math.abs(along) > 0.05) {
    pose.distance += along;
    Object.assign(pose, track.at(pose.distance));
  }
  pose.x += dx;
  pose.y += dy;
  return pose;
}
