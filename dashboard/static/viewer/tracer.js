// A second run of the first pane's build, for searches. It has its own worker, so the picture moves meanwhile.

import { Runner } from "./runner.js";

/** @import { Calls } from "./runner.js" */
/** @import { Data } from "./types.js" */

export class Tracer {
  #data;
  /** @type {Runner | null} */
  #runner = null;
  /** @type {Promise<unknown>} */
  #previous = Promise.resolve();

  /** @param {Data} data */
  constructor(data) {
    this.#data = data;
  }

  /**
   * Makes a call once those before it have ended. After a failure the next one starts afresh.
   * @template {"findChange" | "sample" | "pieceHistory"} Name
   * @param {Name} name @param {Parameters<Calls[Name]>} args
   * @returns {Promise<Awaited<ReturnType<Calls[Name]>>>}
   */
  call(name, ...args) {
    /** @type {Promise<any>} */
    const answer = this.#previous.then(async () => (this.#runner ?? (await this.#open())).call(name, ...args));
    this.#previous = answer.catch(() => {
      this.#runner?.stop("it failed");
      this.#runner = null;
    });
    return answer;
  }

  async #open() {
    const { scripts, recording, panes } = this.#data;
    /** @type {typeof import("../../../web/static/engine/machine.js")} */
    const { fetchModule } = await import(scripts.machine);
    this.#runner = new Runner();
    await this.#runner.call("open", scripts.machine, await fetchModule(panes[0].module), recording, panes[0].end);
    return this.#runner;
  }
}
