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

/** A lag too small to see, in scene pixels. */
const AT_REST = 0.02;

export class Easing {
  /** Of the last scene's pieces, in their order. @type {Trail[]} */
  #trails = [];
  /** @type {Piece[]} */
  #shots = [];
  #tick = 0;
  /** A board's pieces and their poses, once none of them lags. @type {{pieces: Piece[], poses: Pose[]} | null} */
  #still = null;
  /** Whether a board's pieces are on their way to their places. */
  sliding = false;

  /**
   * Returns where to draw each of the scene's pieces.
   * @param {Scene} scene
   * @param {Track | null} track
   * @param {number} tick
   * @param {number} seconds since the last call
   */
  follow({ pieces, shots }, track, tick, seconds) {
    const [ticks, flying] = [tick - this.#tick, this.#shots];
    [this.#tick, this.#shots] = [tick, shots];
    if (pieces === this.#still?.pieces) return this.#still.poses;

    const before = this.#trails;
    const same = pieces.length === before.length && pieces.every(({ id }, i) => id === before[i].piece.id);
    const known = same ? before : trailsOf(pieces, before, flying);
    const stayed = same ? pieces.length : known.filter((trail) => trail?.flying === false).length;
    // A chain jumps only when it loses a piece or takes a shot. Any other movement,
    // however fast or sudden, is the chain rolling, and so is a piece fed to its tail.
    const changed = stayed !== before.length || known.slice(stayed).some(Boolean);
    const [keep, keepAlong] = [Math.exp(-seconds / LAG_SECONDS), Math.exp(-seconds / CHAIN_LAG_SECONDS)];

    let drop = 0;
    this.#trails = pieces.map((piece, i) => {
      const trail = known[i] ?? fresh(piece, false);
      const { x, y, distance } = trail.piece;
      trail.along *= keepAlong;
      trail.dx *= keep;
      trail.dy *= keep;
      if (track && !trail.flying) {
        const jump = piece.distance - distance - trail.speed * ticks;
        if (changed && Math.abs(jump) > piece.radius) trail.along -= jump;
        else if (ticks > 0 && known[i]) trail.speed = (piece.distance - distance) / ticks;
      } else if (track || !trail.flying) {
        trail.dx += x - piece.x;
        trail.dy += y - piece.y;
        if (!track) drop = Math.min(drop, y - piece.y);
      }
      trail.piece = piece;
      trail.flying = false;
      return trail;
    });
    // A new row slides in with the rows that it pushed down, and a board that
    // is filled afresh comes down as one.
    if (!track && before.length > 0 && stayed === 0) drop = -Math.max(...pieces.map(({ y, radius }) => y + radius));
    if (!same) for (const [i, trail] of this.#trails.entries()) if (!known[i]) trail.dy = drop;

    const poses = this.#trails.map((trail) => lagged(trail, track));
    const still = !track && this.#trails.every(({ dx, dy }) => Math.abs(dx) + Math.abs(dy) < AT_REST);
    this.#still = still ? { pieces, poses } : null;
    this.sliding = !track && !still;
    return poses;
  }
}

/**
 * Finds each piece's trail, if it was at rest or in flight a frame ago.
 * @type {(pieces: Piece[], resting: Trail[], shots: Piece[]) => (Trail | undefined)[]}
 */
function trailsOf(pieces, resting, shots) {
  /** @type {Map<number, Trail>} */
  const byId = new Map();
  for (const trail of resting) byId.set(trail.piece.id, trail);
  for (const shot of shots) byId.set(shot.id, fresh(shot, true));
  return pieces.map(({ id }) => byId.get(id));
}

/** @type {(piece: Piece, flying: boolean) => Trail} */
const fresh = (piece, flying) => ({ piece, flying, speed: Number.NaN, along: 0, dx: 0, dy: 0 });

/** @type {(trail: Trail, track: Track | null) => Pose} */
function lagged({ piece, along, dx, dy }, track) {
  const pose = restPose(piece);
  if (track && Math.abs(along) > 0.05) {
    pose.distance += along;
    ({ x: pose.x, y: pose.y, heading: pose.heading } = track.at(pose.distance));
  }
  pose.x += dx;
  pose.y += dy;
  return pose;
}
