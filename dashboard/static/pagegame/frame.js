// One run of a page build in a fenced frame. It can only go forward.

/** @import { Task } from "../../../web/page/replay/main.js" */
/** @import { Shown } from "../../../web/page/replay/view.js" */

/** A page that says nothing for this long is hung, or stopped in the debugger. */
const SILENCE_MS = 4000;

export class Frame {
  element = document.createElement("iframe");
  /** The tick of the last step that has run. */
  ran = -1;
  /** Gives the ticks that stepping by frames stops at, once the page has loaded. @type {Promise<number[]>} */
  ready;
  /** @type {MessagePort | undefined} */
  #port;
  /** @type {{resolve: (answer: any) => void, reject: (error: Error) => void} | undefined} */
  #waiting;
  /** @type {Error | undefined} */
  #failure;
  #timer = 0;
  #closed = new AbortController();
  #on;

  /**
   * @param {string} address @param {Task} task
   * @param {{progress: (share: number) => void, silence: (isSilent: boolean) => void}} on
   */
  constructor(address, task, on) {
    this.#on = on;
    const { element } = this;
    element.sandbox.add("allow-scripts");
    // An inert frame gets no input, and cannot take the focus from the viewer.
    Object.assign(element, { name: JSON.stringify(task), src: address, title: "The game", inert: true });
    element.onload = () => {
      element.onload = () => this.#fail("the page tried to go to another address");
    };
    addEventListener("message", (event) => this.#connect(event), { signal: this.#closed.signal });
    this.ready = this.#answer().then(({ stops }) => stops);
    this.#watch();
  }

  /** Runs on to a tick. @param {number} tick @param {boolean} state Whether that is wanted. @returns {Promise<Shown>} */
  async show(tick, state) {
    await this.ready;
    this.#port?.postMessage({ tick, state });
    const shown = await this.#answer();
    this.ran = shown.ran;
    return shown;
  }

  close() {
    this.#fail("it was restarted");
    this.#closed.abort();
    this.#port?.close();
    this.element.remove();
  }

  /** @returns {Promise<any>} */
  #answer() {
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
      if (this.#failure) reject(this.#failure);
    });
  }

  /** @param {MessageEvent} event */
  #connect({ source, ports: [port] }) {
    if (source !== this.element.contentWindow || !port || this.#port) return;
    this.#port = port;
    port.onmessage = ({ data }) => {
      this.#on.silence(false);
      this.#watch();
      if (data.type === "progress") this.#on.progress(Number(data.share) || 0);
      else if (data.type === "failed") this.#fail(`${data.message}`);
      else if (data.type !== "alive") this.#waiting?.resolve(data);
    };
  }

  #watch() {
    clearTimeout(this.#timer);
    if (this.#failure) return;
    this.#timer = setTimeout(() => (document.hidden ? this.#watch() : this.#on.silence(true)), SILENCE_MS);
  }

  /** @param {string} cause */
  #fail(cause) {
    clearTimeout(this.#timer);
    this.#failure ??= new Error(cause);
    this.#waiting?.reject(this.#failure);
  }
}
