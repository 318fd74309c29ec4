// Lays an upright track on its side, a quarter turn anticlockwise, so that it fills a wide screen. The scene is rotated
// and the canvas is not, so pieces, light and words stay upright.

import { ANGLE_PER_RADIAN } from "../engine/types.js";

/** @import { Point, Scene, Stage } from "../engine/types.js" */

const QUARTER_TURN = (ANGLE_PER_RADIAN * Math.PI) / 2;
/** Anything nearer to a square than this gains too little from being rotated. */
const MIN_ASPECT = 1.15;

/** @type {(stage: Stage, canvas: Point) => boolean} */
export const suitsSideways = ({ min, max, lines }, canvas) =>
  canvas.x > MIN_ASPECT * canvas.y && max.y - min.y > MIN_ASPECT * (max.x - min.x) && lines[0]?.role === "track";

/**
 * Rotates a point, with its angle and its path if it has them.
 * @template {Point & {angle?: number, path?: Point[]}} T
 * @param {T} thing
 * @returns {T}
 */
export function rotate(thing) {
  const rotated = { ...thing, x: thing.y, y: -thing.x };
  if (thing.angle !== undefined) rotated.angle = thing.angle - QUARTER_TURN;
  if (thing.path) rotated.path = thing.path.map(rotate);
  return rotated;
}

/** @type {(point: Point) => Point} */
export const rotateBack = ({ x, y }) => ({ x: -y, y: x });

/** @type {(scene: Scene) => Scene} */
export const rotateScene = (scene) => ({
  ...scene,
  pieces: scene.pieces.map(rotate),
  shots: scene.shots.map(rotate),
  effects: scene.effects.map(rotate),
  shooter: scene.shooter && rotate(scene.shooter),
  guide: scene.guide && rotate(scene.guide),
});

/** @type {WeakMap<Stage, Stage>} */
const stages = new WeakMap();

/** Gives the same object for the same stage, by which the renderer knows to keep its backdrop. @param {Stage} stage */
export function rotateStage(stage) {
  const { min, max, lines } = stage;
  const rotated = stages.get(stage) ?? {
    ...stage,
    min: { x: min.y, y: -max.x },
    max: { x: max.y, y: -min.x },
    lines: lines.map((line) => ({ ...line, path: line.path.map(rotate) })),
  };
  stages.set(stage, rotated);
  return rotated;
}
