// Merge's art. Its page draws with it, and so does Tidemark's viewer, which finds it by its name.

/** @import { DrawContext, Picture } from "tidemark/engine/types.js" */

const COLOURS = "#8fe3ff #7cf0c5 #b9f27c #ffe566 #ffc857 #ff9f5a #ff7b7b #ff7bc4 #d58bff #9d9bff #fff #fff".split(" ");

/**
 * @param {DrawContext} ctx In the scene's coordinates. @param {Picture} picture
 * @param {(id: number) => number} [sizeOf] For the page, whose new tiles grow to their full size of 1.
 */
export function draw(ctx, { scene, status, view }, sizeOf = () => 1) {
  /** @type {(x: number, y: number, half: number, colour: string) => void} */
  const square = (x, y, half, colour) => {
    ctx.fillStyle = colour;
    ctx.beginPath();
    ctx.roundRect(x - half, y - half, 2 * half, 2 * half, half / 3);
    ctx.fill();
  };
  const { cells } = scene.stage;
  ctx.fillStyle = "#0e0a20";
  ctx.fillRect(view.left, view.top, view.right - view.left, view.bottom - view.top);
  for (const { x, y, radius } of cells) square(x, y, radius, "#221949");

  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  ctx.globalAlpha = status.outcome === "lost" ? 0.6 : 1;
  for (const { id, kind, x, y } of scene.pieces) {
    const half = cells[0].radius * sizeOf(id);
    square(x, y + 3, half, COLOURS[kind]);
    square(x, y + 3, half, "#0e0a2077");
    square(x, y - 1, half, COLOURS[kind]);
    ctx.fillStyle = "#150f2b";
    ctx.font = `800 ${half * (kind < 6 ? 0.95 : 0.66)}px ui-rounded, system-ui, sans-serif`;
    ctx.fillText(String(2 << kind), x, y + 1);
  }
}
