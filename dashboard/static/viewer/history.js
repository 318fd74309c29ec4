// The Piece tab: one piece's history, from when it came to when it went.

import { make, one, say } from "./dom.js";
import { clock } from "./transport.js";

/** @import { Mark, Piece, Scene } from "../../../web/static/engine/types.js" */
/** @import { Pane } from "./pane.js" */
/** @import { Playhead } from "./playhead.js" */
/** @import { Tracer } from "./tracer.js" */
/** @import { Sighting } from "./types.js" */

/** How near a click must be to a piece that is drawn by a shape, and so has no radius. */
const REACH = 44;

/** @param {Scene | null | undefined} scene @returns {Piece[]} */
const piecesOf = (scene) => [...(scene?.pieces ?? []), ...(scene?.shots ?? [])];

export class PieceHistory {
  #pane;
  #playhead;
  #tracer;
  /** @type {HTMLSelectElement} */
  #choice = one("#piece select");
  #status = one("#piece [role=status]");
  /** @type {number | null} */
  #followed = null;

  /** @param {Pane} pane @param {Playhead} playhead @param {Tracer} tracer */
  constructor(pane, playhead, tracer) {
    this.#pane = pane;
    this.#playhead = playhead;
    this.#tracer = tracer;
    this.#choice.addEventListener("change", () => this.#follow(this.#choice.value ? Number(this.#choice.value) : null));
    pane.canvas.addEventListener("click", ({ clientX, clientY }) => {
      const at = pane.renderer?.toScene(clientX, clientY) ?? { x: 0, y: 0 };
      const away = (/** @type {Piece} */ { x, y }) => Math.hypot(x - at.x, y - at.y);
      const [nearest] = piecesOf(pane.frame?.scene).sort((a, b) => away(a) - away(b));
      if (!nearest || away(nearest) > (nearest.radius * 1.2 || REACH)) return;
      this.#follow(nearest.id);
      one("[data-tab=piece]").click();
    });
  }

  /** Gives the ring round the piece that is followed, if the scene has it. @param {Scene | null} scene @returns {Mark[]} */
  marks(scene) {
    const piece = [...piecesOf(scene), ...(scene?.effects ?? [])].find(({ id }) => id === this.#followed);
    if (!piece) return [];
    const { x, y, radius, place = [] } = piece;
    return [{ role: "followed", x, y, radius: radius * 1.15 || REACH, place, path: [], label: "" }];
  }

  /** Lists the frame's pieces, if the tab is open. */
  show() {
    if (!one("#piece").matches(".open") || this.#playhead.playing) return;
    const options = piecesOf(this.#pane.frame?.scene).map(({ id, kind, place }) => {
      const where = place?.length ? `at ${place.join(", ")}` : "in flight";
      return new Option(`${this.#nameOf(kind)} ${where}`, String(id), false, id === this.#followed);
    });
    const away = this.#followed !== null && !options.some(({ selected }) => selected);
    const absent = away ? [new Option("One that is not in this frame", String(this.#followed), false, true)] : [];
    this.#choice.replaceChildren(new Option("No piece", ""), ...absent, ...options);
  }

  /** @param {number} kind */
  #nameOf(kind) {
    return this.#pane.info?.kinds?.[kind]?.name ?? `kind ${kind}`;
  }

  /** @param {number | null} id Of a piece in the frame that is on show. */
  async #follow(id) {
    const [list, seen] = [one("#piece ol"), this.#pane.frame?.status.tick ?? 0];
    this.#followed = id;
    this.#playhead.pause();
    this.#playhead.refresh();
    list.replaceChildren();
    say(this.#status, id === null ? "" : "Searching…");
    if (id === null) return;
    const history = await this.#tracer.call("pieceHistory", id, seen).catch((/** @type {Error} */ error) => error);
    if (id !== this.#followed) return;
    say(this.#status, history instanceof Error ? `The search failed: ${history.message}.` : "");
    (this.#status.hidden ? list : this.#status).scrollIntoView({ block: "nearest" });
    if (history instanceof Error) return;
    list.replaceChildren(
      ...history.map((sighting, i) => item(sighting.tick, this.#describe(sighting, history[i - 1]))),
    );
  }

  /** @param {Sighting} now @param {Sighting | undefined} before */
  #describe({ tick, as, kind, place }, before) {
    const [name, where] = [this.#nameOf(kind), place.join(", ")];
    if (as === "shot") return `Fired: ${name}`;
    if (as !== "piece") return { pop: "Popped", fall: "Fell", gone: "Went" }[as] ?? `Went: ${as}`;
    if (!before) return `${tick === 0 ? "Dealt" : "Came in"} at ${where}: ${name}`;
    if (before.as === "shot") return `Landed at ${where}`;
    return before.kind === kind ? `Moved to ${where}` : `Became ${name} at ${where}`;
  }
}

/** @param {number} tick @param {string} words */
function item(tick, words) {
  const address = new URL(location.href);
  address.searchParams.delete("turn");
  address.searchParams.set("tick", String(tick));
  const link = Object.assign(make("a", "moment", clock(tick)), { href: address.href });
  return make("li", "", link, " ", words);
}
