// The turn table. Only the rows in view exist, so it is as quick with thousands of turns as with ten.

import { make, one } from "./dom.js";

/** @import { Row } from "./types.js" */

/** As inspector.css sets it. */
const ROW_PIXELS = 28;
const SPARE_ROWS = 8;

export class TurnTable {
  #rows;
  #box = one("#turns .table");
  #body = one("tbody", this.#box);
  #above = spacer();
  #below = spacer();
  /** By turn. @type {Map<number, HTMLElement>} */
  #made = new Map();
  #current = 0;

  /** @param {Row[]} rows */
  constructor(rows) {
    this.#rows = rows;
    this.#body.replaceChildren(this.#above, this.#below);
    one("table", this.#box).ariaRowCount = String(rows.length + 1);
    this.#box.addEventListener("scroll", () => this.#fill(), { passive: true });
    new ResizeObserver(() => this.#reveal()).observe(this.#box);
    this.#fill();
  }

  /** @param {number} turn */
  show(turn) {
    if (turn === this.#current) return;
    this.#current = turn;
    this.#reveal();
  }

  #reveal() {
    const box = this.#box;
    // The heading takes the first row's place, and stays in view.
    const top = (this.#current - 1) * ROW_PIXELS;
    if (top < box.scrollTop || top + 3 * ROW_PIXELS > box.scrollTop + box.clientHeight) {
      box.scrollTop = top - Math.floor(box.clientHeight / 3 / ROW_PIXELS) * ROW_PIXELS;
    }
    this.#fill();
  }

  #fill() {
    const { scrollTop, clientHeight } = this.#box;
    const first = Math.max(1, Math.floor(scrollTop / ROW_PIXELS) - SPARE_ROWS);
    const last = Math.min(this.#rows.length, Math.ceil((scrollTop + clientHeight) / ROW_PIXELS) + SPARE_ROWS);
    for (const [turn, row] of this.#made) {
      if (turn >= first && turn <= last) continue;
      row.remove();
      this.#made.delete(turn);
    }
    // Rows that stay are left in place, so that one with the focus keeps it.
    let previous = this.#above;
    for (let turn = first; turn <= last; turn++) {
      const row = this.#made.get(turn) ?? this.#make(turn);
      if (!row.isConnected) previous.after(row);
      row.ariaCurrent = turn === this.#current ? "true" : null;
      previous = row;
    }
    this.#above.style.height = `${(first - 1) * ROW_PIXELS}px`;
    this.#below.style.height = `${(this.#rows.length - last) * ROW_PIXELS}px`;
  }

  /** @param {number} turn */
  #make(turn) {
    const { cells, flag = "" } = this.#rows[turn - 1];
    const address = new URL(location.href);
    address.searchParams.delete("tick");
    address.searchParams.set("turn", String(turn));
    const link = make("a", "row-link moment", String(turn));
    link.setAttribute("href", address.href);
    const row = make("tr", flag, make("td", "", link), ...cells.map((text) => make("td", "", text)));
    row.ariaRowIndex = String(turn + 1);
    row.dataset.turn = String(turn);
    this.#made.set(turn, row);
    return row;
  }
}

function spacer() {
  const row = make("tr", "spacer");
  row.ariaHidden = "true";
  return row;
}
