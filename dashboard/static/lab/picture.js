// Draws the draft in the game's own art, with a heatmap over it. The board and the handles lie on top.

import { Art } from "../viewer/art.js";
import { check, onChecked } from "./checker.js";
import { byId, data, find, shape } from "./page.js";

/** @import { Painting } from "../../../web/static/draw/renderer.js" */
/** @import { Box } from "../../../web/static/draw/types.js" */
/** @import { Piece, Point, Stage } from "../../../web/static/engine/types.js" */
/** @import { Checked } from "./checker.js" */

/**
 * A tool that works on the picture.
 * @typedef {object} Layer
 * @property {() => Point[]} [points] Those that must be in view.
 * @property {(answer: Checked) => Piece[] | undefined} [pieces] They are drawn in place of the scene's.
 * @property {(view: Box, answer: Checked) => void} place Lays it over the picture as that now is.
 */

/** Room round a handle, in scene pixels. */
const MARGIN = 60;
const SHADES = 6;

const canvas = find("#picture canvas", HTMLCanvasElement);
/** @type {typeof import("../../../web/static/draw/renderer.js")} */
const { createRenderer } = await import(data.scripts.renderer);
const renderer = await createRenderer(canvas, data.info, { effects: false });
const art = data.art && new Art(data.art, check);

/** @type {Layer[]} */
export const layers = [];
/** The last answer that had a scene. @type {Checked | undefined} */
let shown;
/** The bounds that were last drawn. @type {Pick<Stage, "min" | "max"> | undefined} */
let bounds;
let held = false;
/** @type {Painting | null} */
let painting = null;
let paintings = Promise.resolve();

/** @param {{clientX: number, clientY: number}} pointer */
export const pointOf = ({ clientX, clientY }) => renderer.toScene(clientX, clientY);

/** Keeps the picture from zooming, as it must not under a pointer that is dragging. @param {boolean} on */
export function holdStill(on) {
  held = on;
  draw();
}

/** @param {Stage} stage */
function widened({ min, max }) {
  const points = layers.flatMap((layer) => layer.points?.() ?? []);
  const along = (/** @type {"x" | "y"} */ axis, /** @type {number} */ margin) => points.map((p) => p[axis] + margin);
  return {
    min: { x: Math.min(min.x, ...along("x", -MARGIN)), y: Math.min(min.y, ...along("y", -MARGIN)) },
    max: { x: Math.max(max.x, ...along("x", MARGIN)), y: Math.max(max.y, ...along("y", MARGIN)) },
  };
}

/** @param {Checked} answer */
function frameOf(answer) {
  if (!answer.scene) return;
  const { stage } = answer.scene;
  if (stage && !(held && bounds)) bounds = widened(stage);
  const pieces = layers.map((layer) => layer.pieces?.(answer)).find(Boolean) ?? answer.scene.pieces;
  return {
    scene: { ...answer.scene, pieces, guide: null },
    stage: stage && { ...stage, ...bounds },
    status: answer.status,
  };
}

export function draw() {
  const frame = shown && frameOf(shown);
  const view = frame && renderer.layoutOf(frame)?.view;
  if (!shown || !frame || !view) return;
  renderer.draw({ ...frame, painting: shown.fault ? null : painting });
  for (const svg of document.querySelectorAll("#picture > svg")) {
    svg.setAttribute("viewBox", [view.left, view.top, view.right - view.left, view.bottom - view.top].join(" "));
  }
  for (const layer of layers) layer.place(view, shown);
}

/** Has the build's drawing module draw an answer, unless a later one has come. @param {Checked} answer */
async function paint(answer) {
  const { state, status } = answer;
  const frame = frameOf(answer);
  const layout = frame && renderer.layoutOf(frame);
  if (answer !== shown || !frame || !layout || !state || !status) return;
  const { stage, view, scale } = layout;
  const image = art?.ready ? await art.paint({ scene: { ...frame.scene, stage }, state, status, view }, scale) : null;
  const old = painting;
  painting = image && { image, view };
  draw();
  old?.image.close();
}

onChecked((answer, isCurrent) => {
  // The last good picture stays, dimmed, so that the page does not flicker during an edit.
  if (isCurrent) byId("picture").className = answer.fault ? `faulty ${answer.scene ? "" : "stale"}` : "";
  if (isCurrent && !answer.fault) byId("picture").hidden = !answer.scene;
  if (answer.scene) shown = answer;
  draw();
  if (art && answer.scene) paintings = paintings.then(() => paint(answer));
});
new ResizeObserver(draw).observe(canvas);

document.getElementById("layer")?.addEventListener("change", () => {
  const { value } = find("#layer", HTMLSelectElement);
  const spots = (value && data.heat?.[Number(value)].spots) || [];
  const most = Math.max(...spots.map(([, , , count]) => count));
  const discs = spots.map(([cx, cy, r, count]) =>
    shape("circle", { cx, cy, r, class: `shade-${Math.ceil(SHADES * Math.sqrt(count / most))}` }),
  );
  find("#heat", SVGElement).replaceChildren(...discs);
  byId("heat-basis").hidden = !value;
  byId("heat-most").textContent = most.toLocaleString("en-GB");
});
