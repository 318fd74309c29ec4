// Short words for the canvas calls that all drawing is made of.

/** @import { Point } from "../engine/types.js" */
/** @import { Context, Ink } from "./types.js" */

export const TAU = 2 * Math.PI;
export const FONT = 'ui-rounded, system-ui, "Segoe UI", sans-serif';

/** @param {number} angle as the engine gives it, in ten-thousandths */
export const radians = (angle) => angle / 10000;

/** @type {(value: number, low?: number, high?: number) => number} */
export const clamp = (value, low = 0, high = 1) => Math.min(high, Math.max(low, value));

/**
 * Mixes white (above 0) or black (below 0) into a "#rrggbb" colour.
 * @type {(colour: string, light: number, alpha?: number) => string}
 */
export function shade(colour, light, alpha = 1) {
  const rgb = Number.parseInt(colour.slice(1, 7), 16);
  const mixed = (/** @type {number} */ value) => Math.round(value + (light > 0 ? 255 - value : value) * light);
  return `rgba(${mixed(rgb >> 16)},${mixed((rgb >> 8) & 255)},${mixed(rgb & 255)},${alpha})`;
}

/** @type {(gradient: CanvasGradient, colours: string[]) => CanvasGradient} */
function spread(gradient, colours) {
  for (const [i, colour] of colours.entries()) gradient.addColorStop(i / (colours.length - 1), colour);
  return gradient;
}

/** @type {(ctx: Context, x0: number, y0: number, x1: number, y1: number, ...colours: string[]) => CanvasGradient} */
export const linear = (ctx, x0, y0, x1, y1, ...colours) => spread(ctx.createLinearGradient(x0, y0, x1, y1), colours);

/** @type {(ctx: Context, x: number, y: number, inner: number, outer: number, ...colours: string[]) => CanvasGradient} */
export const radial = (ctx, x, y, inner, outer, ...colours) =>
  spread(ctx.createRadialGradient(x, y, inner, x, y, outer), colours);

/**
 * Readies a context that is new, or whose canvas has changed size.
 * @param {Context} ctx
 */
export function prime(ctx) {
  ctx.lineCap = ctx.lineJoin = "round";
  return ctx;
}

/**
 * Fills the current path, or the shape if one is given.
 * @type {(ctx: Context, ink: Ink, shape?: Path2D) => void}
 */
export function fill(ctx, ink, shape) {
  ctx.fillStyle = ink;
  if (shape) ctx.fill(shape);
  else ctx.fill();
}

/**
 * Strokes the current path, or the shape if one is given.
 * @type {(ctx: Context, ink: Ink, width: number, shape?: Path2D) => void}
 */
export function stroke(ctx, ink, width, shape) {
  ctx.strokeStyle = ink;
  ctx.lineWidth = width;
  if (shape) ctx.stroke(shape);
  else ctx.stroke();
}

/** @type {(ctx: Context, ink: Ink, x: number, y: number, rx: number, ry?: number, tilt?: number) => void} */
export function oval(ctx, ink, x, y, rx, ry = rx, tilt = 0) {
  ctx.beginPath();
  ctx.ellipse(x, y, rx, ry, tilt, 0, TAU);
  fill(ctx, ink);
}

/** @type {(ctx: Context, ink: Ink, x: number, y: number, radius: number, width: number) => void} */
export function ring(ctx, ink, x, y, radius, width) {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, TAU);
  stroke(ctx, ink, width);
}

/** @type {(ctx: Context, ink: Ink, x: number, y: number, width: number, height: number, corner?: number) => void} */
export function slab(ctx, ink, x, y, width, height, corner = 0) {
  ctx.beginPath();
  ctx.roundRect(x, y, width, height, corner);
  fill(ctx, ink);
}

/**
 * Makes the points the current path.
 * @type {(ctx: Context, points: Point[]) => void}
 */
export function trace(ctx, points) {
  ctx.beginPath();
  for (const { x, y } of points) ctx.lineTo(x, y);
}

/**
 * Runs paint with the origin at x, y, lengths in units of size, and turned.
 * @type {(ctx: Context, x: number, y: number, size: number, turn: number, paint: () => void) => void}
 */
export function placed(ctx, x, y, size, turn, paint) {
  ctx.save();
  const [cos, sin] = [size * Math.cos(turn), size * Math.sin(turn)];
  ctx.transform(cos, sin, -sin, cos, x, y);
  paint();
  ctx.restore();
}

/**
 * Like {@link placed} and quicker, for a paint that does not move or clip the context.
 * @type {(ctx: Context, x: number, y: number, size: number, turn: number, paint: () => void) => void}
 */
export function moved(ctx, x, y, size, turn, paint) {
  if (!(size > 0)) return;
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  ctx.transform(cos * size, sin * size, -sin * size, cos * size, x, y);
  paint();
  const [a, b] = [cos / size, sin / size];
  ctx.transform(a, -b, b, a, -a * x - b * y, b * x - a * y);
}

/**
 * Writes centred text with a dark edge. It is set large and scaled down, since
 * browsers round tiny font sizes.
 * @type {(ctx: Context, text: string, ink: Ink, x: number, y: number, size: number) => void}
 */
export function write(ctx, text, ink, x, y, size) {
  placed(ctx, x, y, size / 32, 0, () => {
    ctx.font = `800 32px ${FONT}`;
    ctx.textAlign = "center";
    ctx.textBaseline = "middle";
    ctx.lineWidth = 8;
    ctx.strokeStyle = "#0b1020";
    ctx.strokeText(text, 0, 1);
    ctx.fillStyle = ink;
    ctx.fillText(text, 0, 1);
  });
}

/**
 * Fills an SVG path, and gives it an edge if there is ink for one.
 * @type {(ctx: Context, ink: Ink, path: string, edge?: Ink, width?: number) => void}
 */
export function shape(ctx, ink, path, edge, width = 0.12) {
  const outline = new Path2D(path);
  if (edge) stroke(ctx, edge, width, outline);
  fill(ctx, ink, outline);
}

/** @type {(ctx: Context, ink: Ink, path: string, width: number) => void} */
export const line = (ctx, ink, path, width) => stroke(ctx, ink, width, new Path2D(path));

/**
 * An ellipse as an SVG path.
 * @type {(x: number, y: number, rx: number, ry?: number) => string}
 */
export const round = (x, y, rx, ry = rx) =>
  `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0`;

/**
 * Runs paint twice, the second time mirrored left to right.
 * @type {(ctx: Context, paint: () => void) => void}
 */
export function mirrored(ctx, paint) {
  for (let side = 0; side < 2; side++) {
    paint();
    ctx.scale(-1, 1);
  }
}
