// The plain ways to get a frame's pieces and their poses, to set the tuned ones against.

import { Easing } from "/static/draw/easing.js";
import { scatter } from "/static/draw/scenery.js";
import { Track } from "/static/draw/track.js";
import { loadMachine } from "/static/engine/machine.js";

/** It looks every piece up by its id, and works every pose out, in every frame. */
function plainEasing(track) {
  let before = new Map();
  return ({ pieces, shots }, ticks, seconds) => {
    const stayed = pieces.filter(({ id }) => before.get(id)?.flying === false).length;
    const onlyFed = pieces.every(({ id }, i) => i < stayed || !before.has(id));
    const resting = [...before.values()].filter(({ flying }) => !flying).length;
    const fresh = (piece, flying) => ({ piece, flying, speed: Number.NaN, along: 0, dx: 0, dy: 0 });
    let drop = 0;
    const trails = pieces.map((piece) => {
      const trail = before.get(piece.id) ?? fresh(piece, false);
      const was = trail.piece;
      trail.along *= Math.exp(-seconds / 0.11);
      trail.dx *= Math.exp(-seconds / 0.07);
      trail.dy *= Math.exp(-seconds / 0.07);
      if (track && !trail.flying) {
        const jump = piece.distance - was.distance - trail.speed * ticks;
        if ((stayed !== resting || !onlyFed) && Math.abs(jump) > piece.radius) trail.along -= jump;
        else if (ticks > 0 && before.has(piece.id)) trail.speed = (piece.distance - was.distance) / ticks;
      } else if (track || !trail.flying) {
        trail.dx += was.x - piece.x;
        trail.dy += was.y - piece.y;
        if (!track) drop = Math.min(drop, was.y - piece.y);
      }
      return Object.assign(trail, { piece, flying: false });
    });
    if (!track && resting > 0 && stayed === 0) drop = -Math.max(...pieces.map(({ y, radius }) => y + radius));
    for (const trail of trails) if (!before.has(trail.piece.id)) trail.dy = drop;
    before = new Map([...trails, ...shots.map((shot) => fresh(shot, true))].map((trail) => [trail.piece.id, trail]));
    return trails.map(({ piece, along, dx, dy }) => {
      const { x, y } = Math.abs(along) > 0.05 ? track.at(piece.distance + along) : piece;
      return { x: x + dx, y: y + dy };
    });
  };
}

const spell = (value) =>
  JSON.stringify(value, (_, v) => (v?.constructor === Object ? Object.fromEntries(Object.entries(v).sort()) : v));

/** Plays random games on two machines, of which one is asked for its pieces in full. */
export async function playBothWays(name, frames) {
  const [tuned, plain] = await Promise.all([loadMachine("/engine.wasm"), loadMachine("/engine.wasm")]);
  const both = (call) => call(tuned) && call(plain);
  const random = scatter(5);
  const found = { differing: 0, shared: 0, pops: 0, farthest: 0 };
  for (let seed = 1, left = frames; left > 0; seed++) {
    let { status } = both((machine) => machine.start(name, String(seed)));
    const line = plain.scene({ stage: true }).stage.lines.find(({ role }) => role === "track");
    const track = line ? new Track(line.path) : null;
    const [easing, ease] = [new Easing(), plainEasing(track)];
    for (let last, tick = 0; !status.outcome && left-- > 0; tick = status.tick) {
      const moves = random() < 0.04 ? plain.moves().sort((a, b) => b.worth - a.worth) : [];
      for (const { action, args } of moves[Math.floor(random() ** 3 * moves.length)]?.inputs ?? []) {
        both((machine) => machine.input(action, args));
      }
      const to = tick + Math.floor(random() * 12);
      const progress = both((machine) => machine.advance(to));
      status = progress.status;
      found.pops += progress.events.filter(({ type }) => type === "pop").length;

      const [got, want] = [tuned.scene(), plain.scene({ flat: false, kept: false })];
      found.differing += spell(got) !== spell(want);
      found.shared += got.pieces === last;
      last = got.pieces;
      const seconds = (status.tick - tick) / 240;
      const poses = ease(want, status.tick - tick, seconds);
      for (const [i, { x, y }] of easing.follow(got, track, status.tick, seconds).entries()) {
        // A board that is not sliding is drawn unclipped, so its pieces must be in their places.
        for (const place of track || easing.sliding ? [poses[i]] : [poses[i], want.pieces[i]]) {
          found.farthest = Math.max(found.farthest, Math.hypot(x - place.x, y - place.y));
        }
      }
    }
  }
  return found;
}
