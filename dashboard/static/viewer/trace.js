// Follows a field or a piece through a game. It runs in the worker.

import { TICKS_PER_FRAME, TICKS_PER_SECOND } from "./types.js";

/** @import { Machine } from "../../../web/static/engine/machine.js" */
/** @import { Rerun } from "./rerun.js" */
/** @import { FieldPath, Sighting } from "./types.js" */

/** A piece stays in one place, or in one effect, for longer than this. */
const PIECE_STRIDE = 4 * TICKS_PER_FRAME;
/** A search goes back in stretches, since a game runs only forward. */
const STRETCH = 2 * TICKS_PER_SECOND;

/** @param {unknown} state @param {FieldPath} path @returns {unknown} */
const valueAt = (state, path) => path.reduce((value, name) => /** @type {any} */ (value)?.[name], state) ?? null;

/**
 * Gives each tick after one and up to another at which a reading differs from that of the tick before. It reads at
 * each stride, so it misses a change that is undone within one.
 * @param {(tick: number) => string} read @param {number} from @param {number} to @param {number} stride
 * @returns {Generator<number>}
 */
function* changes(read, from, to, stride) {
  for (let [tick, was] = [from, read(from)]; tick < to; ) {
    const next = Math.min(tick + stride, to);
    const is = read(next);
    if (is !== was && stride === 1) yield next;
    else if (is !== was) yield* changes(read, tick, next, Math.ceil(stride / TICKS_PER_FRAME));
    [tick, was] = [next, is];
  }
}

/**
 * As {@link changes}, from a tick back to the start.
 * @param {(tick: number) => string} read @param {number} from @param {number} stride
 */
function* changesBack(read, from, stride) {
  for (let to = from; to > 0; to -= STRETCH) yield* [...changes(read, Math.max(to - STRETCH, 0), to, stride)].reverse();
}

/**
 * Finds the nearest tick, other than the one given, in which a field changes, and the state of the tick before.
 * @param {Rerun} rerun @param {FieldPath} path @param {number} from @param {boolean} back
 */
export function findChange(rerun, path, from, back) {
  const read = (/** @type {number} */ tick) => JSON.stringify(valueAt(rerun.at(tick).state(), path));
  const [tick] = back ? changesBack(read, from - 1, TICKS_PER_FRAME) : changes(read, from, rerun.last, TICKS_PER_FRAME);
  return tick === undefined ? null : { tick, before: rerun.at(tick - 1).state() };
}

/** Gives a field's values at evenly spaced ticks, from the first to the last. @param {Rerun} rerun @param {FieldPath} path @param {number} count */
export const sample = (rerun, path, count) =>
  Array.from({ length: count }, (_, i) => valueAt(rerun.at(Math.round((i * rerun.last) / (count - 1))).state(), path));

/** @param {Machine} machine @param {number} id @returns {Omit<Sighting, "tick">} */
function look(machine, id) {
  const scene = machine.scene({ stage: false });
  const [piece, shot] = [scene?.pieces, scene?.shots].map((list) => list?.find((each) => each.id === id));
  const effect = scene?.effects?.find((each) => each.id === id && each.type !== "land");
  if (piece) return { as: "piece", kind: piece.kind, place: piece.place ?? [] };
  if (shot) return { as: "shot", kind: shot.kind, place: [] };
  return effect ? { as: effect.type, kind: effect.kind, place: [] } : { as: "gone", kind: -1, place: [] };
}

/**
 * Lists how a piece stands as it comes into the scene and after each change, until it leaves or the game ends.
 * @param {Rerun} rerun @param {number} id @param {number} seen A tick at which the scene has it.
 * @returns {Sighting[]}
 */
export function pieceHistory(rerun, id, seen) {
  const at = (/** @type {number} */ tick) => ({ tick, ...look(rerun.at(tick), id) });
  const [came = 0] = changesBack((tick) => String(at(tick).as === "gone"), seen, STRETCH / 4);
  const history = [at(came)];
  for (const tick of changes((each) => JSON.stringify(look(rerun.at(each), id)), came, rerun.last, PIECE_STRIDE)) {
    history.push(at(tick));
    if (history.at(-1)?.as !== "piece" && history.at(-1)?.as !== "shot") break;
  }
  return history;
}
