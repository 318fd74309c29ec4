// Keeps marks on the pieces of a chain. A mark says where a thing happened, but a chain moves before and after that, so
// at any other tick the same spot holds another piece. It runs in the worker.

/** @import { Mark, Piece, Scene, Turn } from "../../../web/static/engine/types.js" */

/** The id of the piece that each mark is about. @typedef {Map<Mark, number>} Anchors */

/** A cell has two numbers and stays put. @param {Mark} mark */
const inChain = (mark) => mark.place?.length === 1;

/**
 * Finds the pieces that a turn pops, among those that burst in each tick of a pop, and the head as the turn settles.
 * @param {Turn} turn @param {number[]} popTicks @param {(tick: number) => Scene | null} sceneAt
 * @returns {Anchors}
 */
export function findAnchors(turn, popTicks, sceneAt) {
  /** @type {Anchors} */
  const anchors = new Map();
  const marks = (turn.marks ?? []).filter(inChain);
  /** @param {string} role @param {Piece[]} pieces */
  const match = (role, pieces) => {
    for (const { id, x, y } of pieces) {
      if ([...anchors.values()].includes(id)) continue;
      const mark = marks.find((each) => each.role === role && each.x === x && each.y === y && !anchors.has(each));
      if (mark) anchors.set(mark, id);
    }
  };
  if (marks.some(({ role }) => role === "popped")) {
    for (const tick of popTicks)
      match("popped", sceneAt(tick)?.effects?.filter(({ type, progress }) => type === "pop" && !progress) ?? []);
  }
  if (marks.some(({ role }) => role === "head")) match("head", sceneAt(turn.tick)?.pieces ?? []);
  return anchors;
}

/**
 * Moves each mark to its piece. Once the piece has gone from the scene, so does the mark.
 * @param {Mark[]} marks @param {Anchors} anchors @param {Scene | null} scene
 * @returns {Mark[]}
 */
export function follow(marks, anchors, scene) {
  if (anchors.size === 0 || !scene) return marks;
  const pieces = [scene.pieces, scene.shots, scene.effects].flatMap((list) => list ?? []);
  return marks.flatMap((mark) => {
    if (!anchors.has(mark)) return [mark];
    const piece = pieces.find(({ id }) => id === anchors.get(mark));
    return piece ? [{ ...mark, x: piece.x, y: piece.y }] : [];
  });
}
