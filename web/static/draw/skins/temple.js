// Chimp Chain's scenery: a tunnel carved into a temple floor in the jungle.

import {
  line,
  linear,
  mirrored,
  oval,
  placed,
  radial,
  ring,
  shade,
  shape,
  slab,
  stroke,
  TAU,
  trace,
} from "../brush.js";
import { cover, glow, scatter, strew, vignette } from "../scenery.js";
import { along, at, sceneryUnit, trackBounds } from "./trackside.js";

/** @import { Sprites } from "../sprites.js" */
/** @import { Track } from "../track.js" */
/** @import { Box, Context, Layout } from "../types.js" */

const STONE = "#c9b283";
const MORTAR = "#3a2c1c";
const GLYPHS = [
  "M-1 1V-1H1V.4H-.3V-.3H.3",
  "M-1 .8L-.5-.8L0 .8L.5-.8L1 .8",
  "M0-1L1 0L0 1L-1 0ZM0 0h.01",
  "M-1-.7H1M-1 0H1M-.5 .8h.01M.5 .8h.01",
];

/** @type {(ctx: Context, view: Box, unit: number) => void} */
function drawFloor(ctx, view, unit) {
  cover(ctx, "#39402a", view);
  const [width, height] = [96 * unit, 64 * unit];
  for (let row = Math.floor(view.top / height); row * height < view.bottom; row++) {
    for (let column = Math.floor(view.left / width) - 1; column * width < view.right; column++) {
      const random = scatter(row * 977 + column);
      placed(ctx, (column + (row & 1) / 2) * width, row * height, unit, 0, () => {
        const colour = random() < 0.35 ? "#6f7a4c" : "#83794f";
        const tone = (random() - 0.5) * 0.16;
        slab(ctx, shade(colour, tone + 0.14), 1.5, 1.5, 93, 61, 7);
        slab(ctx, linear(ctx, 0, 0, 30, 64, shade(colour, tone), shade(colour, tone - 0.14)), 2.5, 4, 92, 58.5, 7);
        const mark = random();
        if (mark < 0.2) placed(ctx, 48, 33, 14, 0, () => line(ctx, "#2e2a1633", GLYPHS[Math.floor(mark * 20)], 0.26));
        else if (mark < 0.4) line(ctx, "#2e2a1655", `M${mark * 200} 4l-6 13l9 9l-4 12m4-12l10 3`, 1.2);
      });
    }
  }
  strew(view, 110 * unit, 1, (x, y, random) => glow(ctx, "#3f7a2c", x, y, (40 + 50 * random()) * unit, 0.35));
}

/** @type {(ctx: Context, colour: string, fern: boolean) => void} */
function leaf(ctx, colour, fern) {
  const blade = "M0 0C.42-.2 .34-.72 0-1C-.34-.72-.42-.2 0 0";
  if (fern) {
    for (let i = 1; i < 11; i++) {
      mirrored(ctx, () =>
        placed(ctx, 0, -i / 10, 0.36 - i * 0.024, 1.15 - i * 0.05, () =>
          shape(ctx, shade(colour, i * 0.015), blade, "#06200f88", 0.07),
        ),
      );
    }
  } else {
    placed(ctx, 0.03, 0.03, 1.05, 0, () => shape(ctx, "#04140a55", blade));
    shape(ctx, linear(ctx, -0.3, 0, 0.3, -0.4, shade(colour, -0.3), colour, shade(colour, 0.14)), blade);
    mirrored(ctx, () => line(ctx, "#06200f44", "M0-.15L.2-.3M0-.32L.22-.48M0-.5L.17-.66M0-.68L.1-.8", 0.014));
  }
  line(ctx, shade(colour, 0.3), "M0 0V-.94", 0.016);
}

/** @type {(ctx: Context, colour: string, fern: boolean) => void} */
function plant(ctx, colour, fern) {
  const random = scatter(Number.parseInt(colour.slice(1), 16));
  for (let i = 0; i < 6; i++)
    placed(ctx, 0, 0, 0.7 + 0.3 * random(), i + 0.4 * random(), () => leaf(ctx, colour, fern));
}

/**
 * Plants fill whatever the track leaves free, and thicken away from it.
 * @type {(ctx: Context, layout: Layout, track: Track, sprites: Sprites) => void}
 */
function drawJungle(ctx, layout, track, sprites) {
  const unit = sceneryUnit(layout);
  const { view, stage, shooter } = layout;
  const box = trackBounds(stage, shooter);
  const outside = (/** @type {number} */ x, /** @type {number} */ y) =>
    Math.max(box.left - x, x - box.right, box.top - y, y - box.bottom) / unit;
  for (const [layer, colours] of [
    ["#14502e", "#1b6136"],
    ["#2c8a3c", "#49a53f", "#1f7a4a"],
  ].entries()) {
    strew(view, (70 + layer * 35) * unit, 2 + layer, (x, y, random) => {
      const size = (55 + 45 * random()) * unit;
      const free = Math.min(
        track.distanceTo({ x, y }) - track.width,
        shooter ? Math.hypot(x - shooter.x, y - shooter.y) - 6 * shooter.radius : size,
      );
      if (outside(x, y) < -30 + 50 * random() || free < size * 0.55) return;
      const fern = random() < 0.3;
      const colour = colours[Math.floor(random() * colours.length)];
      placed(ctx, x, y, size, random() * TAU, () =>
        sprites.stamp(ctx, `${colour} ${fern}`, 90 * unit, 1.15, (fresh) => plant(fresh, colour, fern)),
      );
      if (layer === 0 || random() > 0.4) return;
      const petal = random() < 0.5 ? "#ff6b6b" : "#ffb03b";
      for (let i = 0; i < 5; i++) placed(ctx, x, y, 17 * unit, (i / 5) * TAU, () => leaf(ctx, petal, false));
      oval(ctx, "#fff0a8", x, y, 3 * unit);
    });
  }
}

/** @type {(ctx: Context, track: Track) => void} */
function drawTunnel(ctx, track) {
  const { path, width } = track;
  /** @type {(ink: string, across: number, drop?: number) => void} */
  const band = (ink, across, drop = 0) => {
    placed(ctx, 0, drop * width, 1, 0, () => {
      trace(ctx, path);
      stroke(ctx, ink, across * width);
    });
  };
  band("#10140855", 1.85, 0.12);
  band(MORTAR, 1.68, 0.02);
  band("#eddcae", 1.56, -0.02);
  band(STONE, 1.5, 0.02);
  along(ctx, track, 0.75, (step) => {
    mirrored(ctx, () => {
      line(ctx, "#5c472b", "M.55 0H.78", 0.04);
      if (step % 2) oval(ctx, "#8a724788", 0.67, 0.37, 0.04);
    });
  });
  band(MORTAR, 1.14);
  band("#17110d", 1.06);
  band("#2b2119", 0.84, 0.08);
  band("#382b20", 0.5, 0.1);
  along(ctx, track, 1.5, () => line(ctx, "#17110d88", "M-.17 .1L0-.08L.17 .1", 0.06));
}

/** @param {Context} ctx */
function drawPit(ctx) {
  oval(ctx, "#10140866", 0, 0, 1.34);
  oval(ctx, STONE, 0, 0, 1.22);
  stroke(ctx, MORTAR, 0.07);
  oval(ctx, radial(ctx, 0, 0, 0, 0.95, "#ffb03b", "#d6301a", "#3d0b0b", "#0d0505", "#24120c"), 0, 0, 0.95);
  ring(ctx, MORTAR, 0, 0, 0.95, 0.06);
  for (let i = 0; i < 12; i++) {
    placed(ctx, 0, 0, 1, (i / 12) * TAU, () => {
      line(ctx, "#5c472b", "M0-.97V-1.2", 0.04);
      shape(ctx, "#f5ead0", "M.1-.94L.2-.6L.38-.86Z", MORTAR, 0.05);
    });
  }
}

/**
 * The carved head that the gems come out of, facing up, in track widths.
 * @param {Context} ctx
 */
export function drawSource(ctx) {
  slab(ctx, "#10140866", -1.1, -0.6, 2.2, 1.85, 0.5);
  mirrored(ctx, () => shape(ctx, "#fff6dd", "M.3-.5L.5-.9L.62-.5Z", MORTAR, 0.08));
  const head =
    "M-.7-.58Q0-.4 .7-.58Q1.02-.5 1 .1L1.2 .55L.9 .62L.95 1.05L.5 .95L0 1.25L-.5 .95L-.95 1.05L-.9 .62L-1.2 .55L-1 .1Q-1.02-.5-.7-.58";
  shape(ctx, linear(ctx, 0, -0.6, 0, 1.2, "#eddcae", STONE, "#8f7a50"), head, MORTAR, 0.12);
  mirrored(ctx, () => {
    shape(ctx, "#3df0b0", "M.2 .12L.72 .42Q.72 0 .2 .12", MORTAR, 0.13);
    oval(ctx, MORTAR, 0.17, -0.26, 0.07, 0.05);
    line(ctx, "#5c472b", "M.12 .35L.65 .68", 0.07);
  });
  shape(ctx, "#e0483c", "M0 .55L.16 .78L0 1L-.16 .78Z", MORTAR, 0.07);
}

/** @type {(ctx: Context, layout: Layout, sprites: Sprites) => void} */
export function drawTemple(ctx, layout, sprites) {
  const { view, track } = layout;
  drawFloor(ctx, view, sceneryUnit(layout));
  if (!track) return;
  drawJungle(ctx, layout, track, sprites);
  vignette(ctx, "#03140c", view, 0.7);
  drawTunnel(ctx, track);
  at(ctx, track, track.length, () => drawPit(ctx));
}
