// The viewer's overlays. Each role has a form of its own as well as a colour,
// and every line has a dark edge, so that marks read on any skin.

import { clamp, FONT, oval, placed, slab, stroke, trace, write } from "./brush.js";
import { markColour } from "./palette.js";
import { Track } from "./track.js";

export { markColour };

/** @import { Mark, Scene, Stage } from "../engine/types.js" */
/** @import { Box, Context, Layout } from "./types.js" */

const EDGE = "#0b1020";
const CIRCLE = "M1 0A1 1 0 1 1-1 0A1 1 0 1 1 1 0";

/** Outlines of radius 1, as SVG paths. */
const FORMS = new Map([
  ["bounce", "M0-1L1 0L0 1L-1 0Z"],
  ["landed", "M-1-.4V-1H-.4M.4-1H1V-.4M1 .4V1H.4M-.4 1H-1V.4"],
  ["popped", `${CIRCLE}M-.7-.7l.3 .3M.7-.7l-.3 .3M.7 .7l-.3-.3M-.7 .7l.3-.3`],
  ["fallen", "M-.85-.65H.85L0 .95Z"],
  ["fault", "M-.45-1.1H.45L1.1-.45V.45L.45 1.1H-.45L-1.1 .45V-.45ZM0-.55V.12M0 .55v.01"],
]);

/** For the roles of a game's own. */
const OTHER_FORMS = [CIRCLE, "M0-1.15L1-.58V.58L0 1.15L-1 .58V-.58Z", "M-.9-.9H.9V.9H-.9Z"];

/** @type {(ctx: Context, colour: string, width: number, shape?: Path2D) => void} */
function edged(ctx, colour, width, shape) {
  stroke(ctx, EDGE, width * 2.2, shape);
  stroke(ctx, colour, width, shape);
}

/** @type {(ctx: Context, mark: Mark, hair: number) => void} */
function drawMark(ctx, { role, x, y, radius, path }, hair) {
  const colour = markColour(role);
  if (path.length > 1) {
    trace(ctx, path);
    ctx.setLineDash(role === "path" ? [] : [7 * hair, 6 * hair]);
    edged(ctx, colour, 2 * hair);
    ctx.setLineDash([]);
    const line = new Track(path);
    const end = line.at(line.length);
    placed(ctx, end.x, end.y, hair, end.heading, () => edged(ctx, colour, 2, new Path2D("M-5 8L0 0L5 8")));
    return;
  }
  const size = radius || 6 * hair;
  const form = new Path2D(FORMS.get(role) ?? OTHER_FORMS[role.length % OTHER_FORMS.length]);
  placed(ctx, x, y, size, 0, () => {
    edged(ctx, colour, (2.2 * hair) / size, form);
    if (!radius) oval(ctx, colour, 0, 0, 0.3);
  });
}

/**
 * Writes each label beside its mark, in view and clear of the others. Marks
 * that lie together and say the same thing share one label.
 * @type {(ctx: Context, marks: Mark[], layout: Layout) => void}
 */
function drawLabels(ctx, marks, { view, hair }) {
  /** @type {Box[]} */
  const taken = [];
  const height = 18 * hair;
  ctx.font = `700 12px ${FONT}`;
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  for (const [i, { label, role, x, y, radius, path }] of marks.entries()) {
    /** @param {Mark} other */
    const repeats = (other) => other.label === label && Math.hypot(other.x - x, other.y - y) < 2.5 * radius;
    if (!label || marks.slice(0, i).some(repeats)) continue;
    const line = path.length > 1 ? new Track(path) : null;
    const anchor = line?.at(line.length / 2) ?? { x, y };
    const width = (ctx.measureText(label).width + 12) * hair;
    const left = clamp(anchor.x - width / 2, view.left, view.right - width);
    const spots = [-1, 1, -2, 2, -3, 3].map((step) => {
      const away = Math.sign(step) * (radius || 6 * hair) + step * height * 1.1 - Math.sign(step) * height * 0.3;
      const top = clamp(anchor.y + away - height / 2, view.top, view.bottom - height);
      return { left, top, right: left + width, bottom: top + height };
    });
    const box = spots.find((spot) => !taken.some((other) => overlap(spot, other))) ?? spots[0];
    taken.push(box);
    slab(ctx, EDGE, box.left, box.top, width, height, 5 * hair);
    stroke(ctx, markColour(role), hair);
    ctx.fillStyle = markColour(role);
    placed(ctx, left + width / 2, box.top + height / 2, hair, 0, () => ctx.fillText(label, 0, 0.5));
  }
}

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** @type {(ctx: Context, marks: Mark[], layout: Layout) => void} */
export function drawMarks(ctx, marks, layout) {
  for (const mark of marks) drawMark(ctx, mark, layout.hair);
  drawLabels(ctx, marks, layout);
}

/**
 * Marks for the course and the landing place that each shot in flight was
 * committed to when it was fired.
 * @type {(scene: Scene) => Mark[]}
 */
export function courseMarks(scene) {
  return scene.shots.flatMap(({ course, radius }) => {
    if (!course) return [];
    const { x, y, path, place } = course;
    const flight = { role: "path", x, y, radius: 0, path, place: [], label: "" };
    if (place.length === 0) return [flight];
    return [flight, { role: "landed", x, y, radius, path: [], place, label: `committed ${place.join(",")}` }];
  });
}

/**
 * Writes its place on each cell, or on each piece where there are no cells.
 * @type {(ctx: Context, stage: Stage, scene: Scene, layout: Layout) => void}
 */
export function drawCoordinates(ctx, stage, scene, { hair }) {
  for (const { x, y, radius, place } of stage.cells.length > 0 ? stage.cells : scene.pieces) {
    const text = place.join(",");
    write(ctx, text, "#fff", x, y, Math.min(13 * hair, radius * (text.length > 2 ? 0.68 : 1.1)));
  }
}
