// One build's picture of a page game: its frame at the player's size, overlaid with their pointers and keys.

import { make, one, say } from "../viewer/dom.js";
import { Frame } from "./frame.js";
import { outcomeOf } from "./outcome.js";

/** @import { Visit } from "../../../web/page/replay/rerun.js" */
/** @import { Message, Shown } from "../../../web/page/replay/view.js" */
/** @import { RecordedError } from "./outcome.js" */

const MAX_MESSAGES = 500;
const MAX_SIDE_PIXELS = 8192;
const MAX_POINTERS = 10;
/** A rerun that is quicker than this shows no progress. */
const PROGRESS_DELAY_MS = 150;
/** A frame that opens sooner after a hung one has closed may be put in the same process, which still hangs. */
const RESTART_MS = 3000;

export class Pane {
  /** The ticks that stepping by frames stops at. @type {number[]} */
  stops = [];
  /** The frame's last answer. It comes from untrusted code, so it is shown only as text. @type {Shown | undefined} */
  shown;
  /** The console's messages so far. @type {Message[]} */
  messages = [];
  /** @type {Frame | undefined} */
  #frame;
  #element;
  #window;
  #source;
  #size;
  /** @type {Promise<unknown> | undefined} */
  #restarting;

  /**
   * @param {HTMLElement} element
   * @param {{address: string, visit: Visit, size: number[], withheld: string[], recorded: RecordedError[]}} source
   * @param {() => void} refresh Asks for the present moment again.
   */
  constructor(element, source, refresh) {
    this.#element = element;
    this.#source = source;
    this.#size = source.size;
    this.title = element.dataset.title ?? "";
    this.#window = one(".window", element);
    new ResizeObserver(() => this.#fit()).observe(one(".screen", element));
    one(".trouble button", element).addEventListener("click", () => {
      this.#restarting = new Promise((resolve) => setTimeout(resolve, RESTART_MS));
      this.#frame?.close();
      this.#frame = undefined;
      this.#showTrouble("");
      refresh();
    });
  }

  /** Going back takes a new frame, which stays out of sight until it has got there. @param {number} tick @param {boolean} state */
  async show(tick, state) {
    const working = one(".working", this.#element);
    const timer = setTimeout(() => working.removeAttribute("hidden"), PROGRESS_DELAY_MS);
    await this.#restarting;
    this.#restarting = undefined;
    const old = this.#frame;
    const frame = old && old.ran <= tick ? old : this.#open();
    try {
      this.stops = await frame.ready;
      this.shown = await frame.show(tick, state);
      this.messages = [...this.messages, ...this.shown.messages].slice(-MAX_MESSAGES);
      frame.element.classList.add("arrived");
      this.#draw(this.shown, tick);
    } catch (error) {
      if (!this.#restarting)
        this.#showTrouble(`The game cannot go on here: ${/** @type {Error} */ (error).message}.`, true);
    } finally {
      if (old !== frame) old?.close();
      clearTimeout(timer);
      working.hidden = true;
      one("progress", working).removeAttribute("value");
    }
  }

  #open() {
    const { address, visit, size } = this.#source;
    const frame = new Frame(
      address,
      { visit },
      {
        progress: (share) => one("progress", this.#element).setAttribute("value", `${share}`),
        silence: (isSilent) => {
          if (frame !== this.#frame || isSilent === this.#element.matches(".silent")) return;
          this.#element.classList.toggle("silent", isSilent);
          const text =
            "The game is not answering. It hangs or has crashed, or is stopped in the debugger. After some hours this page needs a reload.";
          this.#showTrouble(isSilent ? text : "", isSilent);
        },
      },
    );
    [this.#frame, this.messages] = [frame, []];
    [frame.element.width, frame.element.height] = size.map(String);
    this.#window.prepend(frame.element);
    return frame;
  }

  /** @param {Shown} shown @param {number} tick */
  #draw(shown, tick) {
    const { size = this.#source.size, pointers, keys } = shown;
    this.#size = size.map((side) => Math.min(Math.max(Number(side) || 1, 1), MAX_SIDE_PIXELS));
    this.#fit();
    for (const dot of this.#window.querySelectorAll(".pointer")) dot.remove();
    for (const { x, y, down } of pointers.slice(0, MAX_POINTERS)) {
      const dot = make("div", down ? "pointer down" : "pointer");
      dot.style.translate = `${Number(x)}px ${Number(y)}px`;
      this.#window.append(dot);
    }
    one(".held-keys", this.#element).replaceChildren(...keys.map((key) => make("kbd", "", `${key}`)));

    const { visit, recorded, withheld } = this.#source;
    const { caption, message, isGood } = outcomeOf(shown, tick, { otherBuild: visit.otherBuild, recorded, withheld });
    say(one(".figures", this.#element), `${this.#size.join("×")} · ${caption}`);
    this.#showTrouble(message);
    if (isGood) one(".trouble", this.#element).classList.add("mended");
  }

  #fit() {
    const [[width, height], { clientWidth, clientHeight }] = [this.#size, one(".screen", this.#element)];
    const scale = Math.min(1, clientWidth / width, clientHeight / height);
    Object.assign(this.#window.style, { width: `${width}px`, height: `${height}px`, scale: `${scale}` });
    this.#window.style.setProperty("--scale", `${scale}`);
    const shown = this.#frame?.element;
    if (shown?.matches(".arrived")) [shown.width, shown.height] = [`${width}`, `${height}`];
  }

  /** @param {string} text */
  #showTrouble(text, canRestart = false) {
    const trouble = one(".trouble", this.#element);
    say(one("span", trouble), text);
    trouble.hidden = !text;
    trouble.classList.remove("mended");
    one("button", trouble).hidden = !canRestart;
  }
}
