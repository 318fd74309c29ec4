// Runs a build's drawing module, in a worker of the fenced frame. art.js is the other end, and sends this file as
// text, so it can import nothing.

/** @import { Draw, Picture } from "../../../web/static/engine/types.js" */

/** @param {MessageEvent<string>} opening Has the module's address, and the port to the viewer. */
self.onmessage = async ({ data: address, ports: [port] }) => {
  const GROUND = "#0d1420";
  const fail = (/** @type {any} */ error) => port.postMessage({ failure: String(error) });
  self.onmessage = null;
  addEventListener("error", (event) => {
    event.preventDefault();
    fail(event.error ?? event.message);
  });
  addEventListener("unhandledrejection", (event) => fail(event.reason));

  /** @type {{draw?: Draw}} */
  const { draw } = await import(address);
  if (typeof draw !== "function") return fail("it exports no function named draw");
  const canvas = new OffscreenCanvas(1, 1);
  const ctx = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));

  /** @param {MessageEvent<{picture: Picture, scale: number}>} request */
  port.onmessage = async ({ data: { picture, scale } }) => {
    const { left, top, right, bottom } = picture.view;
    // Setting the size also resets whatever the last call left in the context.
    canvas.width = Math.round((right - left) * scale);
    canvas.height = Math.round((bottom - top) * scale);
    ctx.save();
    ctx.fillStyle = GROUND;
    ctx.fillRect(0, 0, canvas.width, canvas.height);
    ctx.restore();
    ctx.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
    await draw(ctx, picture);
    const image = canvas.transferToImageBitmap();
    port.postMessage({ image }, [image]);
  };
  port.postMessage({});
};
