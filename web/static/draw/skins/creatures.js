// Marshfall's creatures, each a face of radius 1 with an outline of its own.

import { line, linear, mirrored, oval, round, shade, shape } from "../brush.js";

/** @import { Context } from "../types.js" */

const INK = "#231a26";
const CREAM = "#fff6e6";

/** @type {(ctx: Context, colour: string, path: string) => void} */
function fur(ctx, colour, path) {
  const light = linear(ctx, 0, -0.9, 0, 0.9, shade(colour, 0.25), colour, shade(colour, -0.16));
  shape(ctx, light, path, INK, 0.13);
}

/** @type {(ctx: Context, x: number, y: number, size?: number) => void} */
function eyes(ctx, x, y, size = 0.125) {
  for (const side of [-x, x]) {
    oval(ctx, INK, side, y, size, size * 1.15);
    oval(ctx, "#fff", side - size * 0.3, y - size * 0.42, size * 0.42);
  }
}

/** @type {(ctx: Context, y: number, colour?: string) => void} */
function muzzle(ctx, y, colour = INK) {
  shape(ctx, colour, `M-.11 ${y}h.22l-.11 .1z`, colour, 0.09);
  mirrored(ctx, () => line(ctx, INK, `M0 ${y + 0.12}q.02 .2 .22 .12`, 0.055));
}

/** @type {{colour: string, paint: (ctx: Context, colour: string) => void}[]} */
export const CREATURES = [
  {
    // Panda
    colour: "#f7f7fb",
    paint(ctx, colour) {
      mirrored(ctx, () => fur(ctx, "#383344", round(0.64, -0.64, 0.33)));
      fur(ctx, colour, round(0, 0.08, 0.89, 0.8));
      mirrored(ctx, () => {
        oval(ctx, "#383344", 0.38, 0.04, 0.23, 0.3, -0.55);
        oval(ctx, "#fff", 0.35, 0, 0.12);
      });
      eyes(ctx, 0.34, 0.01, 0.075);
      muzzle(ctx, 0.33);
    },
  },
  {
    // Frog
    colour: "#62cf3f",
    paint(ctx, colour) {
      fur(ctx, colour, round(0, 0.18, 0.97, 0.6) + round(0.46, -0.47, 0.37) + round(-0.46, -0.47, 0.37));
      shape(ctx, "#d8f59b", "M-.78 .42Q0 .62 .78 .42Q.5 .77 0 .77T-.78 .42");
      mirrored(ctx, () => {
        oval(ctx, "#fff", 0.46, -0.47, 0.25);
        oval(ctx, "#ff8f9caa", 0.68, 0.12, 0.14, 0.09);
        oval(ctx, INK, 0.1, 0.02, 0.035);
      });
      eyes(ctx, 0.43, -0.45, 0.135);
      line(ctx, INK, "M-.52 .27Q0 .66 .52 .27", 0.075);
    },
  },
  {
    // Pig
    colour: "#ff9cc2",
    paint(ctx, colour) {
      mirrored(ctx, () => fur(ctx, "#f56fa2", "M.3-.66Q.7-.78 1.04-.42Q.86-.2 .6-.16Z"));
      fur(ctx, colour, "M0-.8C.6-.8 .7-.3 .9 .2C1.06 .7 .6 .88 0 .88S-1.06 .7-.9 .2C-.7-.3-.6-.8 0-.8");
      shape(ctx, "#f56fa2", round(0, 0.32, 0.36, 0.26), "#a83666", 0.09);
      mirrored(ctx, () => oval(ctx, "#7a2148", 0.13, 0.32, 0.06, 0.1));
      eyes(ctx, 0.38, -0.08);
    },
  },
  {
    // Fox
    colour: "#f4452b",
    paint(ctx, colour) {
      mirrored(ctx, () => {
        fur(ctx, colour, "M.14-.55L.76-1.06Q.95-.6 .76-.1Z");
        shape(ctx, "#5a2420", "M.42-.58L.71-.83Q.78-.6 .72-.36Z");
      });
      fur(ctx, colour, "M0-.66Q.72-.66 .8-.05L.99 .24Q.56 .68 0 .93Q-.56 .68-.99 .24L-.8-.05Q-.72-.66 0-.66");
      mirrored(ctx, () => shape(ctx, CREAM, "M.97 .24Q.56 .67-.01 .92V.62Q.22 .14 .97 .24"));
      eyes(ctx, 0.35, 0.02);
      oval(ctx, INK, 0, 0.66, 0.14, 0.11);
    },
  },
  {
    // Dog: violet, since a brown one is taken for the fox or the tiger at a glance.
    colour: "#b88aff",
    paint(ctx, colour) {
      fur(ctx, colour, round(0, 0, 0.74, 0.84));
      shape(ctx, CREAM, `${round(0, 0.42, 0.44, 0.38)}M-.07-.82L-.17 .2H.17L.07-.82Z`);
      mirrored(ctx, () => fur(ctx, "#7f46dc", "M.42-.76Q.92-.8 1 .1Q1 .52 .78 .48Q.56 .36 .58-.15Z"));
      shape(ctx, "#ff6b81", "M-.13 .56v.24a.13 .15 0 0 0 .26 0v-.24Z", INK, 0.07);
      eyes(ctx, 0.31, -0.12);
      muzzle(ctx, 0.26);
      oval(ctx, INK, 0, 0.27, 0.18, 0.12);
    },
  },
  {
    // Tiger
    colour: "#ffd92b",
    paint(ctx, colour) {
      mirrored(ctx, () => {
        fur(ctx, colour, round(0.5, -0.72, 0.22));
        oval(ctx, CREAM, 0.51, -0.75, 0.1);
      });
      fur(
        ctx,
        colour,
        "M0-.78Q.7-.78 .8-.26L1.04-.02L.84 .12L1.02 .42L.74 .46L.8 .78L.46 .72Q0 1.08-.46 .72L-.8 .78L-.74 .46L-1.02 .42L-.84 .12L-1.04-.02L-.8-.26Q-.7-.78 0-.78",
      );
      oval(ctx, CREAM, 0, 0.5, 0.42, 0.32);
      mirrored(ctx, () =>
        shape(
          ctx,
          INK,
          "M.82-.22L.54 0L.92-.06ZM.86 .14L.52 .26L.92 .3ZM0-.76H.08L0-.2ZM0-.64L.36-.57L0-.5ZM0-.44L.25-.39L0-.33Z",
        ),
      );
      eyes(ctx, 0.34, -0.04);
      muzzle(ctx, 0.32, "#d9486b");
    },
  },
  {
    // Owl
    colour: "#a9794a",
    paint(ctx, colour) {
      fur(ctx, colour, "M0-.58Q.4-.66 .9-1Q.84-.6 .72-.44Q1 .8 0 1Q-1 .8-.72-.44Q-.84-.6-.9-1Q-.4-.66 0-.58");
      mirrored(ctx, () => {
        shape(ctx, CREAM, round(0.37, -0.06, 0.33), "#5e3d1e", 0.1);
        line(ctx, "#f0dcb8", "M.1 .62q.14 .16 .28-.03", 0.06);
      });
      eyes(ctx, 0.35, -0.05, 0.16);
      shape(ctx, "#ffb52b", "M-.14 .2L0 .08L.14 .2L0 .5Z", INK, 0.07);
    },
  },
  {
    // Rabbit
    colour: "#63c9ff",
    paint(ctx, colour) {
      mirrored(ctx, () => {
        fur(ctx, colour, "M.1-.3Q0-1.16 .42-1.14Q.76-1.05 .52-.2Z");
        oval(ctx, "#ffc2da", 0.36, -0.7, 0.09, 0.28, 0.12);
      });
      fur(ctx, colour, round(0, 0.26, 0.82, 0.65));
      oval(ctx, CREAM, 0, 0.54, 0.36, 0.27);
      eyes(ctx, 0.36, 0.14);
      muzzle(ctx, 0.37, "#f56fa2");
    },
  },
  {
    // The Ram: dark and scowling, since it is the one that never pops.
    colour: "#7d8296",
    paint(ctx) {
      fur(ctx, "#555a6e", "M-.56-.5H.56Q.66 .2 .34 .76Q0 1.06-.34 .76Q-.66 .2-.56-.5");
      fur(ctx, "#a9aebf", round(0, -0.68, 0.27) + round(0.3, -0.58, 0.22) + round(-0.3, -0.58, 0.22));
      mirrored(ctx, () => {
        fur(
          ctx,
          "#d9b879",
          "M.3-.66C.6-1.15 1.16-.75 1.06-.15C1 .3 .52 .36 .5-.02Q.66 .06 .72-.12C.78-.42 .56-.5 .46-.36Z",
        );
        line(ctx, "#85622e", "M.62-.5L.72-.8M.76-.36L1-.5M.76-.1L1 0", 0.055);
        shape(ctx, "#ff4b3e", "M.1 .04L.44-.14Q.46 .18 .1 .12Z", INK, 0.07);
        oval(ctx, "#ffe9a8", 0.29, 0.03, 0.045);
      });
      oval(ctx, "#9599ab", 0, 0.62, 0.28, 0.22);
      line(ctx, INK, "M-.13 .5L0 .6L.13 .5M0 .6v.1M-.13 .76Q0 .66 .13 .76", 0.06);
    },
  },
];
