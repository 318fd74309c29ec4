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
import { along, at, drawCup, drawTrackFloor, nextBeside, sceneryUnit, shooterSize, trackBounds } from "./trackside.js";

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

/** @type {(ctx: Context, ink: string, teeth: number) => void} */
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
}

/**
 * The plate is all one hue, so that only the balls and the brass catch the eye.
 * @type {(ctx: Context, layout: Layout) => void}
 */
function drawPlate(ctx, layout) {
  const { view, stage, shooter } = layout;
  const unit = sceneryUnit(layout);
  const { x, y } = shooter ?? stage.min;
  cover(ctx, radial(ctx, x, y, 0, 620 * unit, "#22688a", "#184a68", "#112c46"), view);
  strew(view, 260 * unit, 1, (gearX, gearY, random) =>
    placed(ctx, gearX, gearY, (70 + 60 * random()) * unit, random(), () => gear(ctx, "#0a1a301c", 18)),
  );
  // Engraved like a dial, round the shooter.
  for (let radius = 90; radius < 900; radius += 90) ring(ctx, "#9fe8ff0e", x, y, radius * unit, 1.5 * unit);
  vignette(ctx, "#040810", view, 0.45);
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
  under: drawTrackFloor,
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
