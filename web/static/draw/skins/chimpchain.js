// Chimp Chain: a chimp swings its cannon round on a stone dais.

import { line, linear, mirrored, oval, placed, radians, ring, round, shape, slab, stroke, TAU } from "../brush.js";
import { kindColour } from "../palette.js";
import { drawGem } from "./gems.js";
import { drawSource, drawTemple } from "./temple.js";
import { at, drawCup, drawTrackFloor, nextBeside, shooterSize, trackBounds } from "./trackside.js";

/** @import { Context, Skin } from "../types.js" */

const INK = "#20130c";
const FUR = "#46302a";
const FACE = "#f3c996";

/** @type {(ctx: Context, mood: string) => void} */
function head(ctx, mood) {
  mirrored(ctx, () => {
    shape(ctx, FUR, round(0.98, 0, 0.36), INK);
    oval(ctx, FACE, 1, 0, 0.22);
  });
  shape(
    ctx,
    linear(ctx, 0, -1, 0, 1, "#66473a", FUR),
    `${round(0, 0, 0.95, 0.92)}M.3-.8L.22-1.14L.02-.98L-.14-1.2L-.3-.8Z`,
    INK,
  );
  shape(ctx, FACE, round(0.3, -0.16, 0.38, 0.42) + round(-0.3, -0.16, 0.38, 0.42) + round(0, 0.4, 0.66, 0.46));
  mirrored(ctx, () => {
    oval(ctx, "#8a5a38", 0.08, 0.17, 0.045);
    if (mood === "won") return line(ctx, INK, "M.16-.14Q.3-.36 .44-.14", 0.08);
    oval(ctx, "#fff", 0.29, -0.17, 0.19, 0.22);
    oval(ctx, INK, 0.27, -0.15, mood ? 0.08 : 0.12);
    if (mood) line(ctx, INK, "M.14-.52L.48-.4", 0.07);
  });
  if (mood === "worried") oval(ctx, INK, 0, 0.54, 0.17, 0.19);
  else if (mood === "lost") line(ctx, INK, "M-.3 .62Q0 .34 .3 .62", 0.08);
  else shape(ctx, "#fff", "M-.4 .38Q0 .48 .4 .38Q.3 .72 0 .72T-.4 .38", INK, 0.11);
}

/** @param {Context} ctx */
function dais(ctx) {
  oval(ctx, "#10140866", 0, 0.2, 2.85);
  oval(ctx, linear(ctx, 0, -2.7, 0, 2.7, "#eddcae", "#a8925f"), 0, 0, 2.65);
  stroke(ctx, "#3a2c1c", 0.12);
  oval(ctx, "#2f8f7a", 0, 0, 2.05);
  stroke(ctx, "#3a2c1c", 0.08);
  for (let i = 0; i < 16; i++)
    placed(ctx, 0, 0, 1, (i / 16) * TAU, () => shape(ctx, "#7a6238", "M-.2-2.18L0-2.52L.2-2.18Z"));
}

/** @param {Context} ctx */
function cannon(ctx) {
  mirrored(ctx, () => {
    line(ctx, INK, "M.5 1.6Q1.75 1.3 1.15 .1", 0.62);
    line(ctx, FUR, "M.5 1.6Q1.75 1.3 1.15 .1", 0.46);
  });
  const bronze = linear(ctx, -0.9, 0, 0.9, 0, "#8a5414", "#ffdf80", "#d99a2b", "#6e3f10");
  shape(ctx, bronze, "M-.92 0L-.62-2.4H.62L.92 0A.92 .92 0 0 1-.92 0", INK, 0.16);
  slab(ctx, bronze, -0.82, -2.75, 1.64, 0.48, 0.2);
  stroke(ctx, INK, 0.08);
  line(ctx, "#b8332a", "M-.66-1.6H.66", 0.2);
  oval(ctx, "#2b2119", 0, 0, 0.92);
  ring(ctx, "#ffdf80", 0, 0, 0.92, 0.12);
  mirrored(ctx, () => shape(ctx, FACE, round(1.12, 0, 0.27, 0.32), INK));
}

/** @type {Skin} */
export const skin = {
  colour: kindColour,
  piece: drawGem,
  bounds: trackBounds,
  backdrop: drawTemple,
  under: drawTrackFloor,
  next: nextBeside,

  over(ctx, { layout: { track }, sprites }) {
    if (track) at(ctx, track, 0, () => sprites.stamp(ctx, "source", track.width, 1.4, drawSource));
  },

  shooter(ctx, shooter, { sprites, layout, recoil, danger, outcome }) {
    const size = shooterSize(shooter, layout);
    const unit = shooter.radius * size;
    const aim = radians(shooter.angle);
    const mood = outcome || (danger > 0.75 ? "worried" : "");
    placed(ctx, 0, 0, size, 0, () => sprites.stamp(ctx, "dais", unit, 3.1, dais));
    placed(ctx, 0, 0, size, aim, () => {
      ctx.translate(0, (0.3 * recoil) / size);
      sprites.stamp(ctx, "cannon", unit, 2.9, cannon);
      // The chimp walks round behind its cannon, but keeps its head upright.
      placed(ctx, 0, 2, 1.15, -aim, () =>
        sprites.stamp(ctx, `chimp ${mood}`, unit * 1.15, 1.5, (fresh) => head(fresh, mood)),
      );
    });
    drawCup(ctx, shooter, layout, "#ffdf80");
  },
};
