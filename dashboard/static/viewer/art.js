// One run of a build's drawing module. It is untrusted, so it runs in a fenced frame, and only pixels come back.
// Within the frame it has a worker, because a browser may run a frame on the viewer's own thread.

/** @import { Picture } from "../../../web/static/engine/types.js" */
/** @import { ArtSource } from "./types.js" */

const LOAD_SECONDS = 15;
const DRAW_SECONDS = 3;
const MAX_FAILURE_CHARACTERS = 300;

export class Art {
  /** Whether the module has loaded and has not failed. */
  ready = false;
  /** Why it is of no more use, if it is not. */
  failure = "";
  #frame = document.createElement("iframe");
  #channel = new MessageChannel();
  /** @type {((answer: any) => void) | undefined} */
  #resolve;
  #timer = 0;
  #changed;

  /** @param {ArtSource} source @param {() => void} changed Called once it has loaded, and if it fails. */
  constructor(source, changed) {
    this.#changed = changed;
    this.#channel.port1.onmessage = ({ data }) => {
      if (typeof data?.failure === "string") this.#fail(data.failure);
      else this.#resolve?.(data);
    };
    this.#load(source).catch((error) => this.#fail(String(error)));
  }

  /**
   * Gives a picture's pixels, or null if the module fails. It takes one call at a time.
   * @param {Picture} picture @param {number} scale Device pixels to a scene pixel. @returns {Promise<ImageBitmap | null>}
   */
  async paint(picture, scale) {
    this.#channel.port1.postMessage({ picture, scale });
    const answer = await this.#answer(DRAW_SECONDS, `it drew nothing for ${DRAW_SECONDS} seconds and was stopped`);
    if (answer?.image instanceof ImageBitmap) return answer.image;
    this.#fail("it gave no picture");
    return null;
  }

  /** Removing the frame also ends its worker, even in an endless loop. */
  close() {
    this.ready = false;
    this.failure ||= "it was closed";
    this.#resolve?.(null);
    this.#channel.port1.close();
    this.#frame.remove();
  }

  /** @param {ArtSource} source */
  async #load({ page, module }) {
    const loaded = this.#answer(LOAD_SECONDS, `it did not load within ${LOAD_SECONDS} seconds`);
    const response = await fetch(new URL("./painter.js", import.meta.url));
    if (!response.ok) throw new Error(`the request for the viewer's painter got status ${response.status}`);
    const painter = await response.text();
    if (this.failure) return;
    const frame = this.#frame;
    frame.sandbox.add("allow-scripts");
    Object.assign(frame, { src: page, title: "The game’s drawing module", hidden: true });
    // The frame has no origin by which to address it.
    const start = () => frame.contentWindow?.postMessage({ painter, module }, "*", [this.#channel.port2]);
    frame.addEventListener("load", start, { once: true });
    document.body.append(frame);
    await loaded;
    if (this.failure) return;
    this.ready = true;
    this.#changed();
  }

  /** @param {number} seconds @param {string} timeoutCause @returns {Promise<any>} Null after a failure. */
  #answer(seconds, timeoutCause) {
    this.#timer = setTimeout(() => this.#fail(timeoutCause), seconds * 1000);
    return new Promise((resolve) => {
      this.#resolve = (answer) => {
        clearTimeout(this.#timer);
        resolve(answer);
      };
    });
  }

  /** @param {string} cause */
  #fail(cause) {
    if (this.failure) return;
    // An address in the folder is mostly its pass, which tells a reader nothing.
    const folder = new URL(".", this.#frame.src || location.href).href;
    this.failure = cause.replaceAll(folder, "").slice(0, MAX_FAILURE_CHARACTERS) || "it gave no reason";
    this.close();
    this.#changed();
  }
}
