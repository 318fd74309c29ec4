// Rail: balls roll along brass rails, across the plate of a clockwork machine.

import {
  fill,
  line,
  linear,
  mirrored,
  oval,
  placed,
  radial,
  radians,
  ring,
  shape,
  slab,
  stroke,
  TAU,
  trace,
} from "../brush.js";
import { kindColour } from "../palette.js";
import { cover, strew, vignette } from "../scenery.js";
import { drawRolling } from "./rolling.js";
import { drawSphere } from "./spheres.js";
import { along, at, drawAlarm, drawCup, nextBeside, sceneryUnit, shooterSize, trackBounds } from "./trackside.js";

/** @import { Track } from "../track.js" */
/** @import { Context, Layout, Skin } from "../types.js" */

const INK = "#0a1220";

/** @type {(ctx: Context, reach: number) => CanvasGradient} */
const brass = (ctx, reach) => linear(ctx, -reach, -reach, reach, reach, "#fff0b0", "#e0a93c", "#8f5c17");

/**
 * Makes a toothed wheel of radius 1 the current path.
 * @type {(ctx: Context, teeth: number) => void}
 */
function cog(ctx, teeth) {
  const root = 1 - 2.4 / teeth;
  ctx.beginPath();
  for (let i = 0; i < teeth; i++) {
    ctx.arc(0, 0, 1, (i / teeth) * TAU, ((i + 0.32) / teeth) * TAU);
    ctx.arc(0, 0, root, ((i + 0.48) / teeth) * TAU, ((i + 0.84) / teeth) * TAU);
  }
  ctx.closePath();
}

/** @type {(ctx: Context, ink: string | CanvasGradient, teeth: number) => void} */
function gear(ctx, ink, teeth) {
  cog(ctx, teeth);
  for (let i = 0; i < 5; i++) {
    const from = (i / 5) * TAU;
    ctx.moveTo(0.66 * Math.cos(from + 1), 0.66 * Math.sin(from + 1));
    ctx.arc(0, 0, 0.66, from + 1, from, true);
    ctx.arc(0, 0, 0.28, from + 0.2, from + 0.8);
    ctx.closePath();
  }
  fill(ctx, ink);
  stroke(ctx, "#0a122088", 0.02);
  oval(ctx, "#0a122088", 0, 0, 0.1);
}

/** @type {(ctx: Context, layout: Layout) => void} */
function drawPlate(ctx, layout) {
  const { view, stage, shooter } = layout;
  const unit = sceneryUnit(layout);
  const { left, top, right, bottom } = trackBounds(stage, shooter);
  cover(ctx, "#101d30", view);
  strew(view, 150 * unit, 1, (x, y, random) =>
    placed(ctx, x, y, (70 + 50 * random()) * unit, random(), () => gear(ctx, "#1f3550", 20)),
  );
  strew(view, 165 * unit, 2, (x, y, random) => {
    const teeth = 10 + Math.floor(12 * random());
    const ink =
      random() < 0.6
        ? linear(ctx, -1, -1, 1, 1, "#c9983f", "#6e4718")
        : linear(ctx, -1, -1, 1, 1, "#b86a44", "#5e2f20");
    const turn = random();
    placed(ctx, x + 4 * unit, y + 8 * unit, teeth * 4.6 * unit, turn, () => gear(ctx, "#060b1499", teeth));
    placed(ctx, x, y, teeth * 4.6 * unit, turn, () => gear(ctx, ink, teeth));
  });
  vignette(ctx, "#040810", view, 0.75);

  const [width, height, corner] = [right - left, bottom - top, 26 * unit];
  const [x, y] = [left + width / 2, top + height / 2];
  slab(
    ctx,
    radial(ctx, x, y, 0, Math.hypot(width, height) / 2, "#22748a", "#185670", "#11374f"),
    left,
    top,
    width,
    height,
    corner,
  );
  stroke(ctx, "#04081088", 22 * unit);
  ctx.fill();
  stroke(ctx, linear(ctx, left, top, right, bottom, "#f5d98a", "#b07d28", "#e8c060", "#8f5c17"), 6 * unit);
  ctx.save();
  ctx.clip();
  // Engraved like a dial, round the shooter.
  placed(ctx, shooter?.x ?? x, shooter?.y ?? y, unit, 0, () => {
    for (let radius = 60; radius < 1000; radius += 60) ring(ctx, "#9fe8ff14", 0, 0, radius, 1.5);
    for (let i = 0; i < 24; i++) placed(ctx, 0, 0, 1, (i / 24) * TAU, () => line(ctx, "#9fe8ff10", "M0 60V1000", 1.5));
  });
  ctx.restore();
  for (const boltX of [left + corner * 0.8, right - corner * 0.8]) {
    for (const boltY of [top + corner * 0.8, bottom - corner * 0.8]) {
      placed(ctx, boltX, boltY, 7 * unit, boltX, () => {
        oval(ctx, brass(ctx, 1), 0, 0, 1);
        line(ctx, "#5e3b10", "M-.7 0H.7", 0.25);
      });
    }
  }
}

/** @type {(ctx: Context, track: Track) => void} */
function drawRails(ctx, track) {
  const { path, width } = track;
  trace(ctx, path);
  stroke(ctx, "#6fd0e833", width * 1.36);
  stroke(ctx, "#0b1c2e", width * 1.26);
  along(ctx, track, 0.55, () => {
    slab(ctx, "#27374a", -0.54, -0.11, 1.08, 0.22, 0.05);
    slab(ctx, "#35495f", -0.54, -0.11, 1.08, 0.07, 0.05);
  });
  // Short steps with a smoothed heading keep each rail whole round a corner.
  const steps = Math.min(6000, Math.ceil((5 * track.length) / width));
  for (const side of [-0.3, 0.3]) {
    ctx.beginPath();
    for (let i = 0; i <= steps; i++) {
      const distance = (track.length * i) / steps;
      const [behind, here, ahead] = [-0.4, 0, 0.4].map((way) => track.at(distance + way * width));
      const heading = Math.atan2(ahead.y - behind.y, ahead.x - behind.x);
      ctx.lineTo(here.x - Math.sin(heading) * side * width, here.y + Math.cos(heading) * side * width);
    }
    stroke(ctx, INK, width * 0.19);
    stroke(ctx, "#9c7a3a", width * 0.11);
    stroke(ctx, "#e8cf8f", width * 0.03);
  }
}

/** @param {Context} ctx */
function hole(ctx) {
  oval(ctx, INK, 0, 0, 1.2);
  ring(ctx, "#ffc92e", 0, 0, 0.97, 0.3);
  for (let i = 0; i < 10; i++)
    placed(ctx, 0, 0, 1, (i / 10) * TAU, () => shape(ctx, INK, "M-.2-.78L-.1-1.14L.24-1.12L.06-.8Z"));
  oval(ctx, radial(ctx, 0, 0, 0.2, 0.8, "#010205", "#04070d", "#27394f"), 0, 0, 0.8);
  stroke(ctx, "#c9d6e6", 0.07);
}

/** @param {Context} ctx */
function chute(ctx) {
  slab(ctx, "#04081066", -0.9, -0.5, 1.8, 1.65, 0.5);
  shape(
    ctx,
    linear(ctx, -0.8, 0, 0.8, 0, "#7a3d24", "#f0a878", "#b86a44", "#5e2f20"),
    "M-.7-.4V.4A.7 .62 0 0 0 .7 .4V-.4Z",
    INK,
    0.1,
  );
  slab(ctx, linear(ctx, -0.8, 0, 0.8, 0, "#8f5c17", "#fff0b0", "#e0a93c", "#8f5c17"), -0.82, -0.6, 1.64, 0.34, 0.1);
  stroke(ctx, INK, 0.05);
  line(ctx, "#5e2f20", "M-.25 .3L0 .05L.25 .3M-.25 .6L0 .35L.25 .6", 0.09);
}

/** @param {Context} ctx */
function turret(ctx) {
  placed(ctx, 0, 0, 2.55, 0, () => {
    cog(ctx, 18);
    stroke(ctx, INK, 0.07);
    fill(ctx, brass(ctx, 1));
    oval(ctx, radial(ctx, 0, 0, 0.2, 0.72, "#35506e", "#16263c"), 0, 0, 0.72);
    stroke(ctx, "#5e3b10", 0.04);
  });
  const steel = linear(ctx, -0.8, 0, 0.8, 0, "#55688a", "#f4f9ff", "#a9bbd4", "#44546f");
  shape(ctx, steel, "M-.95 0L-.66-2.7H.66L.95 0Z", INK, 0.14);
  mirrored(ctx, () => line(ctx, "#d9442e", "M.5-1.2L.42-2.2", 0.12));
  slab(ctx, brass(ctx, 3), -0.82, -2.95, 1.64, 0.4, 0.14);
  stroke(ctx, INK, 0.07);
  oval(ctx, INK, 0, 0, 1.2);
  ring(ctx, "#dbe6f5", 0, 0, 1.05, 0.14);
}

/** @type {Skin} */
export const skin = {
  colour: kindColour,
  piece: drawSphere,
  rolling: drawRolling,
  bounds: trackBounds,
  under: drawAlarm,
  next: nextBeside,

  backdrop(ctx, layout) {
    const { track } = layout;
    drawPlate(ctx, layout);
    if (!track) return;
    drawRails(ctx, track);
    at(ctx, track, track.length, () => hole(ctx));
  },

  over(ctx, { layout: { track }, sprites }) {
    if (track) at(ctx, track, 0, () => sprites.stamp(ctx, "chute", track.width, 1.2, chute));
  },

  shooter(ctx, shooter, { sprites, layout, recoil }) {
    const size = shooterSize(shooter, layout);
    placed(ctx, 0, 0, size, radians(shooter.angle), () => {
      ctx.translate(0, (0.3 * recoil) / size);
      sprites.stamp(ctx, "turret", shooter.radius * size, 3.2, turret);
    });
    drawCup(ctx, shooter, layout, "#e0a93c");
  },
};
