// A scene's pieces are most of what a page decodes, so a module may give them as one flat list of whole numbers.

/** @import { Piece } from "./types.js" */

/** @param {number[]} numbers @returns {Piece[]} */
export function unflatten(numbers) {
  const pieces = [];
  for (let at = 0; at < numbers.length; ) {
    const end = at + 8 + numbers[at + 7];
    if (!(end >= at + 8 && end <= numbers.length)) throw new RangeError(`flat_pieces is cut off at number ${at}`);
    pieces.push({
      id: numbers[at],
      kind: numbers[at + 1],
      x: numbers[at + 2] / 100,
      y: numbers[at + 3] / 100,
      radius: numbers[at + 4] / 100,
      angle: numbers[at + 5],
      distance: numbers[at + 6] / 100,
      place: numbers.slice(at + 8, end),
    });
    at = end;
  }
  return pieces;
}
