// The page's end of a worker. It takes one call at a time, and stops a worker that has gone quiet.

/** @typedef {typeof import("./worker.js").calls} Calls */

const TIMEOUT_SECONDS = 15;

export class Runner {
  #worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  /** @type {{resolve: (answer: any) => void, reject: (error: Error) => void} | null} */
  #waiting = null;
  /** Why the worker is gone, if it is. */
  #stopped = "";
  #timer = 0;

  constructor() {
    this.#worker.addEventListener("error", ({ message }) => this.stop(message || "its worker could not be loaded"));
    this.#worker.addEventListener("message", ({ data }) => {
      if (data.beat) return this.#watch();
      clearTimeout(this.#timer);
      if ("failure" in data) this.#waiting?.reject(new Error(data.failure));
      else this.#waiting?.resolve(data.answer);
    });
  }

  /**
   * @template {keyof Calls} Name
   * @param {Name} name @param {Parameters<Calls[Name]>} args
   * @returns {Promise<Awaited<ReturnType<Calls[Name]>>>}
   */
  call(name, ...args) {
    return new Promise((resolve, reject) => {
      if (this.#stopped) return reject(new Error(this.#stopped));
      this.#waiting = { resolve, reject };
      this.#worker.postMessage({ name, args });
      this.#watch();
    });
  }

  #watch() {
    clearTimeout(this.#timer);
    const reason = `it gave no answer for ${TIMEOUT_SECONDS} seconds and was stopped; it may be in an endless loop`;
    this.#timer = setTimeout(() => this.stop(reason), TIMEOUT_SECONDS * 1000);
  }

  /** @param {string} reason */
  stop(reason) {
    clearTimeout(this.#timer);
    this.#worker.terminate();
    this.#stopped = reason;
    this.#waiting?.reject(new Error(reason));
  }
}
