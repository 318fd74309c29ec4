// Skips drawing that nobody will see, which is most of a rerun's time.

import { prototypeOf, replace, words } from "../common/patch.js";

const DRAW_2D = "drawImage fillRect strokeRect clearRect fill stroke fillText strokeText putImageData";
const DRAW_WEBGL = "clear drawArrays drawElements drawArraysInstanced drawElementsInstanced drawRangeElements";
const DRAW_INSTANCED = "drawArraysInstancedANGLE drawElementsInstancedANGLE";

/** A canvas that has been drawn in this many frames in a row is taken to be drawn in every frame. */
const STEADY_FRAMES = 30;

export const drawing = {
  /**
   * - all: nothing on the page is looked at.
   * - steady: a later frame will be, so only what that frame draws afresh is skipped.
   * @type {"none" | "steady" | "all"}
   */
  skip: "none",
  frames: 0,
};

/** @type {WeakMap<object, {frame: number, run: number, offScreen?: boolean}>} */
const contexts = new WeakMap();

/** @param {object} context */
function stateOf(context) {
  let state = contexts.get(context);
  if (!state) {
    state = { frame: 0, run: 0 };
    contexts.set(context, state);
  }
  return state;
}

/** The browser clears a WebGL canvas after each frame, so skipping one loses nothing. @param {any} context */
function skipsWebGL(context) {
  if (drawing.skip === "all") return true;
  const state = stateOf(context);
  if (state.frame !== drawing.frames) {
    state.run = state.frame === drawing.frames - 1 ? state.run + 1 : 0;
    state.frame = drawing.frames;
  }
  return (
    drawing.skip === "steady" &&
    state.run >= STEADY_FRAMES &&
    !state.offScreen &&
    !context.getContextAttributes?.()?.preserveDrawingBuffer
  );
}

/** @param {any} prototype @param {string} names @param {(context: any) => boolean} skips */
function skipWhen(prototype, names, skips) {
  for (const name of words(names)) {
    const real = prototype?.[name];
    if (!real) continue;
    /** @this {unknown} @param {unknown[]} args */
    function draw(...args) {
      if (!skips(this)) real.apply(this, args);
    }
    replace(prototype, name, draw);
  }
}

export function skipDrawing() {
  // A canvas that is not on the page may be read, as for a sprite's outline.
  skipWhen(
    CanvasRenderingContext2D.prototype,
    DRAW_2D,
    (context) => drawing.skip === "all" && context.canvas.isConnected,
  );
  for (const prototype of ["WebGLRenderingContext", "WebGL2RenderingContext"].map(prototypeOf).filter(Boolean)) {
    skipWhen(prototype, DRAW_WEBGL, skipsWebGL);
    skipWhen(prototype, "bufferSubData", () => drawing.skip === "all");
    const { bindFramebuffer, getExtension } = prototype;
    Object.assign(prototype, {
      bindFramebuffer(/** @type {number} */ target, /** @type {unknown} */ framebuffer) {
        stateOf(this).offScreen = Boolean(framebuffer);
        bindFramebuffer.call(this, target, framebuffer);
      },
      getExtension(/** @type {string} */ name) {
        const extension = getExtension.call(this, name);
        if (name === "ANGLE_instanced_arrays") skipWhen(extension, DRAW_INSTANCED, () => skipsWebGL(this));
        return extension;
      },
    });
  }
}
