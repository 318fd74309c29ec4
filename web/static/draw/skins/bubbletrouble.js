// Bubble Trouble: a neon cabinet above the clouds, in a sky full of bubbles.

import { line, linear, oval, placed, radial, radians, ring, shape, slab, stroke } from "../brush.js";
import { kindColour } from "../palette.js";
import { cover, glow, scatter, strew } from "../scenery.js";
import { boardBounds, boardBox, boxOf, drawLimit, UNIT } from "./board.js";
import { drawSphere } from "./spheres.js";

/** @import { Box, Context, Layout, Skin } from "../types.js" */

const NEXT = { x: -3.4, y: 0.75 };
const EDGE = "#1b0f45";

/** @param {Context} ctx */
function soapBubble(ctx) {
  oval(ctx, radial(ctx, 0, 0, 0.5, 1, "#ffffff00", "#b9a4ff14", "#c9f4ff55"), 0, 0, 1);
  stroke(ctx, linear(ctx, -1, -1, 1, 1, "#8ff3ff99", "#ff9de266", "#ffe9a399"), 0.03);
  line(ctx, "#ffffffaa", "M-.74-.3A.8 .8 0 0 1-.3-.74", 0.08);
  line(ctx, "#ffb8ec66", "M.78 .25A.82 .82 0 0 1 .3 .76", 0.05);
}

/** @type {(ctx: Context, view: Box, level: number) => void} */
function clouds(ctx, view, level) {
  for (const [layer, [light, dark]] of [
    ["#ffb9b0", "#e870a8"],
    ["#e77fc0", "#a347b0"],
    ["#8f4fc4", "#4e2a96"],
  ].entries()) {
    const y = level + layer * 38;
    for (let i = Math.floor(view.left / 48) - 1; i * 48 < view.right + 60; i++) {
      const random = scatter(i * 31 + layer);
      const [radius, top] = [30 + 24 * random(), y - 26 * random() - 18 * Math.sin(i * 0.6 + layer * 2)];
      oval(
        ctx,
        linear(ctx, 0, y - 60, 0, y + 40, light, dark),
        i * 48 + layer * 17,
        top + radius * 0.6,
        radius * 1.15,
        radius,
      );
    }
    cover(ctx, linear(ctx, 0, y - 60, 0, y + 40, light, dark), { ...view, top: y + 20 });
  }
}

/** @type {(ctx: Context, layout: Layout) => void} */
function backdrop(ctx, { view, stage, shooter }) {
  const { left, top, right, bottom } = boardBox(stage);
  const floor = (shooter?.y ?? bottom) + 2.1 * UNIT;
  cover(ctx, linear(ctx, 0, view.top - 40, 0, view.bottom - 100, "#171052", "#43208c", "#a63aa3", "#ff8f8f"), view);
  strew(view, 34, 1, (x, y, random) => oval(ctx, "#ffffff88", x, y, random() ** 3 * 1.4 + 0.2));
  strew(view, 190, 2, (x, y, random) => glow(ctx, random() < 0.5 ? "#4fd6ff" : "#ff6ad5", x, y, 150, 0.16));
  clouds(ctx, view, view.bottom - 118);
  strew(view, 92, 3, (x, y, random) => placed(ctx, x, y, 6 + 34 * random() ** 2.5, 0, () => soapBubble(ctx)));

  const glass = linear(ctx, 0, top, 0, floor, "#120a3af2", "#24115ae6", "#451a75dd");
  slab(ctx, glass, left - 4, top - 4, right - left + 8, floor - top + 4, 12);
  const neon = linear(ctx, left, top, right, floor, "#5ff0ff", "#a98bff", "#ff7ad9");
  for (const [alpha, width] of [
    [0.08, 24],
    [0.14, 14],
    [1, 6],
  ]) {
    ctx.globalAlpha = alpha;
    stroke(ctx, neon, width);
  }
  stroke(ctx, "#ffffffcc", 1.6);
  shape(ctx, "#ffffff07", `M${left} ${top + 250}L${left + 170} ${top}h70L${left} ${top + 353}Z`);
  slab(
    ctx,
    linear(ctx, 0, bottom, 0, floor, "#120a3a99", "#120a3a22"),
    left,
    bottom,
    right - left,
    floor - bottom - 4,
    6,
  );
}

/** @param {Context} ctx */
function mounting(ctx) {
  oval(ctx, "#120a3a", NEXT.x, NEXT.y, 0.95);
  stroke(ctx, "#a98bff", 0.1);
  glow(ctx, "#5ff0ff", 0, 0.4, 2.9, 0.35);
  shape(ctx, linear(ctx, 0, -0.5, 0, 2, "#8f7bf0", "#3a2491"), "M-2.1 1.9Q-2-.5 0-.5T2.1 1.9Z", EDGE, 0.14);
  for (const x of [-1.5, 1.5]) oval(ctx, "#7df6ff", x, 1.4, 0.14);
}

/** @param {Context} ctx */
function launcher(ctx) {
  const chrome = linear(ctx, -0.9, 0, 0.9, 0, "#7c78c9", "#ffffff", "#c4c6f5", "#5a54a8");
  shape(ctx, chrome, "M-.95 0L-.6-1.9L-.82-2.35H.82L.6-1.9L.95 0Z", EDGE, 0.16);
  line(ctx, "#ff5ecb", "M-.58-1.78H.58", 0.16);
  line(ctx, "#7df6ff", "M-.76-2.36H.76", 0.22);
  oval(ctx, EDGE, 0, 0, 1.42);
  ring(ctx, chrome, 0, 0, 1.22, 0.26);
}

/** @type {Skin} */
export const skin = {
  colour: kindColour,
  piece: drawSphere,
  next: () => NEXT,
  bounds: boardBounds,
  backdrop,

  under(ctx, moment) {
    drawLimit(ctx, moment, "#ffb3ec");
    // A lamp for each shot before the next row comes.
    const { shooter, gauges } = moment.scene;
    const shots = gauges.find(({ name }) => name === "shots");
    if (!shooter || !shots || shots.max > 12) return;
    const { right } = boxOf(moment.layout);
    const start = shooter.x + 2.9 * UNIT;
    const gap = Math.min(13, (right - start - 4) / shots.max);
    const lit = shots.value > 1 ? "#7df6ff" : "#ff6a5e";
    for (let i = 0; i < shots.max; i++) {
      const ink = i < shots.value ? lit : "#ffffff22";
      const lamp = moment.sprites.get(ink, gap, 0.5, (fresh) => oval(fresh, ink, 0, 0, 0.33));
      ctx.drawImage(lamp, start + (i - 0.5) * gap, shooter.y + NEXT.y * UNIT - gap / 2, gap, gap);
    }
  },

  shooter(ctx, shooter, { sprites, recoil }) {
    sprites.stamp(ctx, "mounting", shooter.radius, 4.5, mounting);
    ctx.rotate(radians(shooter.angle));
    ctx.translate(0, 0.3 * recoil);
    sprites.stamp(ctx, "launcher", shooter.radius, 2.7, launcher);
  },
};
