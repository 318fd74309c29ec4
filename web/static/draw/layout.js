// Fits a stage into a canvas.

import { Track } from "./track.js";

/** @import { Scene, Shooter, Stage } from "../engine/types.js" */
/** @import { Box, Context, Layout, Skin } from "./types.js" */

/** @type {(stage: Stage, margin?: number) => Box} */
export const stageBox = ({ min, max }, margin = 0) => ({
  left: min.x - margin,
  top: min.y - margin,
  right: max.x + margin,
  bottom: max.y + margin,
});

/**
 * Centres the stage, as large as it will go.
 * @param {Skin} skin
 * @param {Stage} stage
 * @param {Shooter | null} shooter
 * @param {{width: number, height: number, ratio: number}} canvas in device pixels
 * @param {{side: number, foot: number}} [clear] CSS pixels to leave at each side and at the bottom
 * @returns {Layout}
 */
export function fit(skin, stage, shooter, { width, height, ratio }, { side, foot } = { side: 0, foot: 0 }) {
  const box = skin.bounds?.(stage, shooter) ?? stageBox(stage);
  const [across, down] = [Math.max(width / 2, width - 2 * side * ratio), Math.max(height / 2, height - foot * ratio)];
  const scale = Math.min(across / Math.max(1, box.right - box.left), down / Math.max(1, box.bottom - box.top));
  const left = (box.left + box.right - width / scale) / 2;
  const top = (box.top + box.bottom - down / scale) / 2;
  const line = stage.lines.find(({ role, path }) => role === "track" && path.length > 1);
  const track = line ? new Track(line.path, line.width) : null;
  return {
    stage,
    shooter,
    scale,
    hair: ratio / scale,
    view: { left, top, right: left + width / scale, bottom: top + height / scale },
    track,
    room: track && shooter ? track.distanceTo(shooter) : Infinity,
  };
}

/**
 * Wraps a function so that it is called once for each layout, not for each frame.
 * @type {<T, A extends unknown[]>(make: (layout: Layout, ...args: A) => T) => (layout: Layout, ...args: A) => T}
 */
export function perLayout(make) {
  const made = new WeakMap();
  return (layout, ...args) => made.get(layout) ?? made.set(layout, make(layout, ...args)).get(layout);
}

/**
 * Makes a context that covers the canvas draw in scene pixels.
 * @type {(ctx: Context, layout: Layout) => void}
 */
export const enter = (ctx, { scale, view }) =>
  ctx.setTransform(scale, 0, 0, scale, -view.left * scale, -view.top * scale);

/**
 * A stage that frames a scene which came without one.
 * @param {Scene} scene
 * @returns {Stage}
 */
export function stageRound({ pieces, shooter, shapes = [] }) {
  const things = shooter ? [...pieces, shooter] : pieces;
  const xs = things.flatMap(({ x, radius }) => [x - radius, x + radius]);
  const ys = things.flatMap(({ y, radius }) => [y - radius, y + radius]);
  for (const { x, y, width, height } of shapes) {
    xs.push(x - width / 2, x + width / 2);
    ys.push(y - height / 2, y + height / 2);
  }
  return {
    min: { x: Math.min(0, ...xs), y: Math.min(0, ...ys) },
    max: { x: Math.max(1, ...xs), y: Math.max(1, ...ys) },
    lines: [],
    cells: [],
    text: [],
  };
}
