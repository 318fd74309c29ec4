// Marshfall's scenery: a creek between reedy banks, at dusk.

import { fill, line, linear, oval, placed, ring, shade, shape, slab, stroke, TAU } from "../brush.js";
import { cover, glow, scatter, strew, vignette } from "../scenery.js";
import { boardBox, UNIT } from "./board.js";

/** @import { Box, Context, Layout } from "../types.js" */

const GREENS = ["#2f7d46", "#479a4b", "#6ab354", "#23663f"];

/** @type {(ctx: Context, random: () => number) => void} */
function lily(ctx, random) {
  const pad = "M0 0L.97-.24A1 1 0 1 0 .97 .24Z";
  oval(ctx, "#04232e55", 0.08, 0.2, 1.05);
  shape(ctx, linear(ctx, -1, -1, 1, 1, "#7cc75c", "#358a48"), pad, "#1f603c", 0.1);
  line(ctx, "#1f603c66", "M-.75 0H0M-.4-.65L0 0L-.4 .65M.35-.7L0 0L.35 .7", 0.05);
  if (random() > 0.35) return;
  for (const [size, colour] of /** @type {const} */ ([
    [0.8, "#f582b4"],
    [0.55, "#ffd6e8"],
  ])) {
    for (let petal = 0; petal < 7; petal++) {
      placed(ctx, 0, 0, size, (petal / 7) * TAU + size * 5, () =>
        shape(ctx, colour, "M0 0Q.5-.5 0-1Q-.5-.5 0 0", "#b8477c55", 0.08),
      );
    }
  }
  oval(ctx, "#ffd84d", 0, 0, 0.16);
}

/** @type {(ctx: Context, random: () => number, cattails: number) => void} */
function reeds(ctx, random, cattails) {
  oval(ctx, "#06261c44", 0, 0, 0.6, 0.16);
  for (let i = 0; i < cattails; i++) {
    placed(ctx, random() * 0.5 - 0.25, 0, 1.1 + random() * 0.5, random() * 0.5 - 0.25, () => {
      line(ctx, "#8fb45a", "M0 0V-1.36", 0.035);
      line(ctx, "#5d351f", "M0-.9V-1.2", 0.14);
      line(ctx, "#9a6236", "M-.02-.93V-1.19", 0.05);
    });
  }
  for (let i = 0; i < 8; i++) {
    const lean = (random() - 0.5) * 1.5;
    const [x, tall] = [lean * 0.35, 0.6 + random() * 0.7];
    shape(
      ctx,
      GREENS[i % 4],
      `M${x - 0.07} 0Q${x} ${-tall * 0.7} ${lean} ${-tall}Q${x + 0.12} ${-tall * 0.6} ${x + 0.08} 0Z`,
    );
  }
}

/**
 * How far the land reaches out from the creek's wall at a height.
 * @param {number} y
 */
const bankWidth = (y) => 62 + 20 * Math.sin(y / 67) + 9 * Math.sin(y / 23 + 1);

/** @type {(ctx: Context, board: Box, view: Box) => (x: number, y: number) => number} */
function drawLand(ctx, board, view) {
  // The shore curves away from the board's foot, and a bank runs up each side.
  const shore = (/** @type {number} */ x) => {
    const out = Math.max(0, board.left - x, x - board.right);
    return (
      board.bottom +
      9 +
      2.5 * Math.sin(x / 19) -
      Math.min(70, out * 0.2) +
      Math.min(1, out / 90) * 22 * Math.sin(x / 83)
    );
  };
  const land = new Path2D();
  for (let x = view.left - 20; x < view.right + 30; x += 6) land.lineTo(x, shore(x));
  land.lineTo(view.right + 30, view.bottom + 30);
  land.lineTo(view.left - 20, view.bottom + 30);
  const banks = [-1, 1].map((side) => {
    const wall = side < 0 ? board.left - 6 : board.right + 6;
    const bank = new Path2D();
    for (let y = view.top - 20; y < board.bottom + 60; y += 6) bank.lineTo(wall + side * bankWidth(y + side * 150), y);
    bank.lineTo(wall, board.bottom + 60);
    bank.lineTo(wall, view.top - 20);
    return bank;
  });
  const grass = linear(ctx, 0, board.top, 0, board.bottom + 90, "#1f5c44", "#2f7443", "#4f9444");
  for (const [ink, width] of /** @type {const} */ ([
    ["#bff5e622", 26],
    ["#b79a62", 11],
    ["#2b5a34", 3],
  ])) {
    for (const part of [land, ...banks]) stroke(ctx, ink, width, part);
  }
  for (const part of [land, ...banks]) fill(ctx, grass, part);

  /** @type {(x: number, y: number) => number} how far inland a point is */
  return (x, y) => {
    const side = x < board.left ? -1 : 1;
    const out = Math.max(board.left - x, x - board.right);
    return Math.max(y - shore(x), out > 0 ? bankWidth(y + side * 150) - out : -99);
  };
}

/** @type {(ctx: Context, x: number, y: number, random: () => number) => void} */
function post(ctx, x, y, random) {
  slab(ctx, "#54351f", x - 5.5, y, 11, 13, 5);
  stroke(ctx, "#2a1a12", 1.2);
  oval(ctx, shade("#c9975a", (random() - 0.6) * 0.3), x, y + 3, 5, 4.4);
  ring(ctx, "#8a5c3388", x, y + 3, 2, 0.9);
}

/** @type {(ctx: Context, layout: Layout) => void} */
export function drawMarsh(ctx, { view, stage, shooter }) {
  const board = boardBox(stage);
  const beside = (/** @type {number} */ x) => Math.max(board.left - x, x - board.right);
  cover(ctx, linear(ctx, 0, board.top, 0, board.bottom, "#124a63", "#1b6a70", "#3a8f7c"), view);
  strew(view, 70, 1, (x, y, random) =>
    glow(ctx, random() < 0.5 ? "#0a3548" : "#6fd0a8", x, y, 50 + 50 * random(), 0.16),
  );
  strew(view, 46, 2, (x, y, random) => {
    placed(ctx, x, y, 6 + 7 * random(), 0, () => line(ctx, "#d5fff222", "M-1 0q.5 .35 1 0q.5 .35 1 0", 0.14));
  });
  // Fish and sunken leaves are faint, so that none is taken for a piece.
  strew(view, 130, 3, (x, y, random) => {
    placed(ctx, x, y, 9 + 6 * random(), random() * TAU, () =>
      shape(ctx, "#062c3a33", "M1 0Q.3-.6-.7-.05L-1.2-.35L-1.05 0L-1.2 .35L-.7 .05Q.3 .6 1 0"),
    );
  });

  const inland = drawLand(ctx, board, view);
  strew(view, 52, 4, (x, y, random) => {
    if (beside(x) < 30 || inland(x, y) > -26 || Math.sin(x / 90 + 2) * Math.sin(y / 110) < 0.05) return;
    placed(ctx, x, y, 12 + 12 * random(), random() * TAU, () => lily(ctx, random));
  });
  // The creek's own lilies keep to its sides, where the tide drowns them.
  // They are dim, or one could be taken for a frog.
  ctx.globalAlpha = 0.45;
  strew(board, 34, 8, (x, y, random) => {
    const size = 8 + 9 * random();
    const room = Math.min(-beside(x), board.bottom - 12 - y, y - board.top);
    if (room < size || -beside(x) > 26 + 48 * Math.sin(y / 62 + x / 95)) return;
    placed(ctx, x, y, size, random() * TAU, () => lily(ctx, random));
  });
  ctx.globalAlpha = 1;
  strew(view, 13, 5, (x, y, random) => {
    if (inland(x, y) < 6) return;
    if (random() < 0.06) oval(ctx, random() < 0.5 ? "#ffe27a" : "#f3e9ff", x, y, 1.8);
    else line(ctx, random() < 0.5 ? "#9fd66a44" : "#0d3a2744", `M${x - 2} ${y - 4}l2 4l2-5`, 1.1);
  });
  strew(view, 36, 6, (x, y, random) => {
    const size = 18 + 14 * random();
    const clear = beside(x) > size * 0.8 || y > board.bottom + 14 + size * 1.5;
    const depth = inland(x, y);
    const grows = depth > -8 ? random() < 0.7 : depth < -60 && Math.sin(x / 70) * Math.sin(y / 60 + 1) > 0.86;
    if (!clear || !grows || (shooter && Math.hypot(x - shooter.x, y - shooter.y) < 5.5 * UNIT)) return;
    placed(ctx, x, y, size, 0, () => reeds(ctx, random, Math.floor(random() * 3)));
  });
  vignette(ctx, "#04141f", view, 0.6);
  strew(view, 85, 7, (x, y, random) => {
    if (beside(x) < 14) return;
    glow(ctx, "#f4ff8a", x, y, 7 + 9 * random(), 0.5);
    oval(ctx, "#fdffd9", x, y, 1.3);
  });

  for (const x of [board.left - 6, board.right + 6]) {
    for (let y = Math.floor(view.top / 11) * 11; y < board.bottom + 8; y += 11) post(ctx, x, y, scatter(x * y));
  }
  // A floating boom is the ceiling that the creatures gather under.
  slab(
    ctx,
    linear(ctx, 0, board.top - 10, 0, board.top, "#c9975a", "#8a5c33", "#54351f"),
    board.left - 12,
    board.top - 10,
    board.right - board.left + 24,
    10,
    5,
  );
  stroke(ctx, "#2a1a12", 1.2);
  for (let x = board.left + UNIT * 2; x < board.right; x += 4 * UNIT)
    line(ctx, "#ecd9a4", `M${x - 2} ${board.top - 9}v8m4 0v-8`, 2);
}
