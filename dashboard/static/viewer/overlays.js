// Chooses the marks that each pane draws.

/** @import { Mark, Scene } from "../../../web/static/engine/types.js" */
/** @import { Moment } from "./playhead.js" */
/** @import { Frame, Highlight, Row } from "./types.js" */

/**
 * What the server noted about a tick. It is about the first pane's build.
 * @param {Highlight[]} highlights @param {Row | undefined} row @param {Frame} frame @param {Moment} moment
 */
export const notedMarks = (highlights, row, frame, { tick, turn }) => [
  ...((frame.marks && row?.marks) ?? []),
  ...highlights.flatMap((each) =>
    each.from <= tick && tick <= each.to && [0, turn].includes(each.turn) ? each.marks : [],
  ),
];

/** @param {Frame} frame @param {Mark[]} courses Of the shots in flight. @param {Mark[]} noted */
export function marksOf({ marks, violations }, courses, noted) {
  const own = marks ?? [];
  // A shot that goes as committed needs one set of marks, not two.
  const apart = (/** @type {Mark} */ mark) => !courses.some((course) => sameSpot(course, mark));
  const faults = noted.some(({ role }) => role === "fault") ? [] : (violations[0]?.marks ?? []);
  return [...courses, ...own.filter(apart), ...faults, ...noted];
}

/** @param {Mark} a @param {Mark} b */
function sameSpot(a, b) {
  const [p, q] = [a, b].map((mark) => mark.path?.at(-1) ?? mark);
  return a.role === b.role && p.x === q.x && p.y === q.y;
}

/**
 * Marks the discs and shapes of a scene that another build's scene lacks.
 * @param {Scene | null | undefined} scene @param {Scene | null | undefined} other
 * @returns {Mark[]}
 */
export function differingPieces(scene, other) {
  if (!scene || !other) return [];
  const shared = new Set(drawnIn(other).map(({ look }) => look));
  return drawnIn(scene)
    .filter(({ look }) => !shared.has(look))
    .map(({ x, y, radius, place }) => ({ role: "differs", x, y, radius, place, path: [], label: "" }));
}

/** Lists what a scene shows. Two things with the same `look` are drawn alike. @param {Scene} scene */
const drawnIn = ({ pieces, shapes = [] }) => [
  ...pieces
    .filter(({ radius }) => radius > 0)
    .map((piece) => ({ ...piece, look: `${piece.kind} ${piece.x} ${piece.y}` })),
  ...shapes.map((shape) => ({
    ...shape,
    radius: Math.max(Math.min(shape.width, shape.height), shape.text_size) / 2,
    place: [],
    look: JSON.stringify(shape),
  })),
];

/** Gives the mark that a zoomed pane keeps in view. @param {Mark[]} marks */
export const focusOf = (marks) =>
  ["followed", "spot", "fault", "landed", "path"]
    .map((role) => marks.findLast((mark) => mark.role === role))
    .find(Boolean);
