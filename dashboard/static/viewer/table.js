// The turn table. Only the rows in view exist, so it is as quick with thousands of turns as with ten.

import { make, one } from "./dom.js";

/** @import { Row } from "./types.js" */

/** As inspector.css sets it. */
const ROW_PIXELS = 28;
const SPARE_ROWS = 8;
/** To lay out new rows takes longer than all the rest of a seek, so the picture does not wait for it. */
const FOLLOW_MS = 50;

export class TurnTable {
  #rows;
  #box = one("#turns .table");
  #body = one("tbody", this.#box);
  #above = spacer();
  #below = spacer();
  /** By turn. @type {Map<number, HTMLElement>} */
  #made = new Map();
  #current = 0;
  /** The box's own, as last seen. Asking it in the middle of a seek would lay the page out twice. */
  #scrollTop = 0;
  #height = 0;
  #timer = 0;

  /** @param {Row[]} rows */
  constructor(rows) {
    this.#rows = rows;
    this.#body.replaceChildren(this.#above, this.#below);
    one("table", this.#box).ariaRowCount = String(rows.length + 1);
    this.#box.addEventListener("scroll", () => this.#scrolled(), { passive: true });
    new ResizeObserver(() => this.#resized()).observe(this.#box);
    this.#resized();
  }

  /** @param {number} turn */
  show(turn) {
    if (turn === this.#current) return;
    this.#current = turn;
    if (this.#inView) this.#fill();
    else this.#timer ||= setTimeout(() => this.#reveal(), FOLLOW_MS);
  }

  #resized() {
    [this.#scrollTop, this.#height] = [this.#box.scrollTop, this.#box.clientHeight];
    this.#reveal();
  }

  #scrolled() {
    const { scrollTop } = this.#box;
    if (scrollTop === this.#scrollTop) return;
    this.#scrollTop = scrollTop;
    this.#fill();
  }

  /** Where the current turn's row would be, were the heading not taking the first row's place. */
  get #top() {
    return (this.#current - 1) * ROW_PIXELS;
  }

  get #inView() {
    return this.#top >= this.#scrollTop && this.#top + 3 * ROW_PIXELS <= this.#scrollTop + this.#height;
  }

  #reveal() {
    this.#timer = 0;
    if (this.#inView) return this.#fill();
    const end = (this.#rows.length + 1) * ROW_PIXELS - this.#height;
    this.#scrollTop = Math.max(0, Math.min(end, this.#top - Math.floor(this.#height / 3 / ROW_PIXELS) * ROW_PIXELS));
    this.#fill();
    this.#box.scrollTop = this.#scrollTop;
  }

  #fill() {
    const first = Math.max(1, Math.floor(this.#scrollTop / ROW_PIXELS) + 1 - SPARE_ROWS);
    const last = Math.min(this.#rows.length, Math.ceil((this.#scrollTop + this.#height) / ROW_PIXELS) + SPARE_ROWS);
    const gone = [...this.#made].filter(([turn]) => turn < first || turn > last).sort(([a], [b]) => a - b);
    // After a jump the rows are written anew where they stand, which is far quicker to lay out than new ones.
    const jumped = gone.length === this.#made.size;
    const spent = gone.map(([, row]) => row);
    for (const [turn, row] of gone) {
      this.#made.delete(turn);
      if (!jumped || row.contains(document.activeElement)) row.remove();
    }
    // Rows that stay are left in place, so that one with the focus keeps it.
    let previous = this.#above;
    for (let turn = first; turn <= last; turn++) {
      const row = this.#made.get(turn) ?? this.#write(spent.shift() ?? this.#blank(), turn);
      if (!row.isConnected) previous.after(row);
      const current = turn === this.#current ? "true" : null;
      if (row.ariaCurrent !== current) row.ariaCurrent = current;
      previous = row;
    }
    for (const row of spent) row.remove();
    this.#above.style.height = `${(first - 1) * ROW_PIXELS}px`;
    this.#below.style.height = `${(this.#rows.length - last) * ROW_PIXELS}px`;
  }

  #blank() {
    const link = make("a", "row-link moment", "");
    return make("tr", "", make("td", "", link), ...this.#rows[0].cells.map(() => make("td", "", "")));
  }

  /** @param {HTMLElement} row @param {number} turn */
  #write(row, turn) {
    const { cells, flag = "" } = this.#rows[turn - 1];
    const address = new URL(location.href);
    address.searchParams.delete("tick");
    address.searchParams.set("turn", String(turn));
    const link = one("a", row);
    link.setAttribute("href", address.href);
    const texts = [String(turn), ...cells];
    for (const [i, holder] of [link, ...[...row.children].slice(1)].entries()) {
      const words = /** @type {Text} */ (holder.firstChild);
      if (words.data !== texts[i]) words.data = texts[i];
    }
    row.className = flag;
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
