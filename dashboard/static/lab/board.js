// Paints a level's board on the picture, by pointer or by keys.

import { onChecked } from "./checker.js";
import { draft } from "./draft.js";
import { kindButton, kindName, kindsOf } from "./kinds.js";
import { button, byId, data, find, make, shape } from "./page.js";
import { draw, layers, pointOf } from "./picture.js";
import { parsePath, startsWith } from "./source.js";

/** @import { Box } from "../../../web/static/draw/types.js" */
/** @import { Cell, LevelField, Piece } from "../../../web/static/engine/types.js" */
/** @import { Checked, Fault } from "./checker.js" */

const EMPTY = "-";
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

class Board {
  #field;
  #words;
  #surface = make("div", { id: "board", tabIndex: 0, role: "application" });
  #palette = make("div", { className: "kinds", role: "group", ariaLabel: "Brush" });
  #spoken = make("span", { className: "unseen", role: "status" });
  #marks = find("#overlay", SVGElement).appendChild(shape("g", {}));
  /** By row and column. There are none unless the picture is of the game's start. @type {Cell[][]} */
  #cells = [];
  /** The pieces that the game dealt, which the first stroke writes into the level. @type {Piece[]} */
  #dealt = [];
  #brush;
  #cursor = [0, 0];
  /** @type {Fault | undefined} */
  #fault;
  /** @type {{word: string} | undefined} */
  #stroke;

  /** @param {LevelField} field @param {string[]} words The one for each kind. */
  constructor(field, words) {
    this.#field = field;
    this.#words = words;
    this.#brush = words[0];
    const surface = this.#surface;
    surface.ariaLabel = `${field.title}. Arrow keys move, Space paints, a digit chooses a kind and Delete erases.`;
    byId("picture").append(surface, this.#spoken);
    byId("tools").append(this.#palette);
    surface.addEventListener("pointerdown", (event) => {
      surface.setPointerCapture(event.pointerId);
      this.#stroke = { word: event.button === 0 ? this.#brush : EMPTY };
      this.#follow(event);
    });
    surface.addEventListener("pointermove", (event) => this.#follow(event));
    surface.addEventListener("lostpointercapture", () => {
      this.#stroke = undefined;
    });
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
    surface.addEventListener("keydown", (event) => this.#press(event));
    draft.addEventListener("change", () => {
      this.#showPalette();
      draw();
    });
    onChecked((answer, isCurrent) => isCurrent && this.#checked(answer));
  }

  /** Gives each cell's word: the level's own rows, or else the opening that the game has dealt. */
  #grid() {
    const rows = draft.get(this.#field.path);
    const grid = this.#cells.map((cells, row) => {
      const written = String(rows?.[row] ?? "").match(/\S+/g) ?? [];
      return cells.map((_, column) => written[column] ?? EMPTY);
    });
    for (const { place, kind } of rows ? [] : this.#dealt) grid[place[0]]?.splice(place[1], 1, this.#words[kind]);
    return grid;
  }

  /** @param {string[][]} grid @param {unknown} gesture */
  #write(grid, gesture) {
    // The first row stays even if it is empty, since its length says how the rows lie.
    const height = Math.max(grid.findLastIndex((row) => row.some((word) => word !== EMPTY)) + 1, 1);
    draft.set(
      this.#field.path,
      grid.slice(0, height).map((row) => row.join(" ")),
      gesture,
    );
  }

  /** @param {string} word @param {unknown} [gesture] */
  #paint(word, gesture) {
    const [grid, [row, column]] = [this.#grid(), this.#cursor];
    if ((grid[row]?.[column] ?? word) === word) return;
    grid[row][column] = word;
    this.#write(grid, gesture);
  }

  /** @param {PointerEvent} event */
  #follow(event) {
    if (!this.#stroke) return;
    for (const step of [...(event.getCoalescedEvents?.() ?? []), event]) {
      const { x, y } = pointOf(step);
      const cell = this.#cells.flat().find((cell) => Math.hypot(cell.x - x, cell.y - y) <= cell.radius);
      if (!cell) continue;
      this.#cursor = cell.place;
      this.#paint(this.#stroke.word, this.#stroke);
    }
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key } = event;
    const [word, way] = [this.#words.find((word) => word.toLowerCase() === key.toLowerCase()), ARROWS[key]];
    if (event.ctrlKey || event.metaKey || event.altKey || this.#cells.length === 0) return;
    if (way) {
      const row = Math.min(Math.max(this.#cursor[0] + way[0], 0), this.#cells.length - 1);
      this.#cursor = [row, Math.min(Math.max(this.#cursor[1] + way[1], 0), this.#cells[row].length - 1)];
    } else if (word || key === " " || key === "Enter") {
      this.#choose(word ?? this.#brush);
      this.#paint(this.#brush);
    } else if (key === "Delete" || key === "Backspace" || key === EMPTY) {
      this.#paint(EMPTY);
    } else {
      return;
    }
    event.preventDefault();
    const [row, column] = this.#cursor;
    const kind = this.#words.indexOf(this.#grid()[row]?.[column]);
    this.#spoken.textContent = `Row ${row}, column ${column}: ${kind < 0 ? "empty" : kindName(kind)}`;
    draw();
  }

  /** @param {string} word */
  #choose(word) {
    this.#brush = word;
    for (const each of this.#palette.querySelectorAll("button")) each.ariaPressed = String(each.value === word);
  }

  #showPalette() {
    const kinds = kindsOf(this.#field);
    const words = [...kinds.map((kind) => this.#words[kind]), EMPTY];
    if (this.#palette.dataset.words === words.join()) return;
    this.#palette.dataset.words = words.join();
    const brushes = words.map((value, i) => {
      const choose = () => this.#choose(value);
      return Object.assign(
        value === EMPTY ? button("Erase", choose) : kindButton(kinds[i], kindName(kinds[i]), choose),
        { value },
      );
    });
    this.#palette.replaceChildren(...brushes);
    this.#choose(words.includes(this.#brush) ? this.#brush : words[0]);
  }

  /** @param {Checked} answer */
  #checked({ fault, scene }) {
    this.#fault = fault;
    const rows = draft.get(this.#field.path);
    /** @type {(row: unknown, i: number) => boolean} */
    const fits = (row, i) => String(row).match(/\S+/g)?.length === this.#cells[i]?.length;
    // A control has changed the board's size, so the rows are cut or filled out to it in the same step.
    const byControl = draft.gesture instanceof HTMLInputElement;
    if (byControl && scene && this.#cells.length > 0 && Array.isArray(rows) && !rows.every(fits))
      this.#write(this.#grid(), draft.gesture);
    draw();
  }

  /** @param {Checked} answer */
  pieces({ scene, seconds }) {
    this.#cells = [];
    this.#dealt = scene?.pieces ?? [];
    for (const cell of seconds > 0 ? [] : (scene?.stage?.cells ?? [])) {
      this.#cells[cell.place[0]] ??= [];
      this.#cells[cell.place[0]][cell.place[1]] = cell;
    }
    if (this.#cells.length === 0 || !draft.level) return;
    const grid = this.#grid();
    return this.#cells.flat().flatMap((cell, id) => {
      const written = grid[cell.place[0]][cell.place[1]].toLowerCase();
      const kind = this.#words.findIndex((word) => word.toLowerCase() === written);
      return kind < 0 ? [] : [{ ...cell, id, kind, angle: 0, distance: 0 }];
    });
  }

  /** Covers only the cells, so that a finger beside them scrolls the page. @param {Box} view */
  #cover({ left, right }) {
    const edges = this.#cells.flat().flatMap(({ x, radius }) => [x - radius, x + radius]);
    const [from, to] = [Math.min(...edges), Math.max(...edges)].map((x) => (100 * (x - left)) / (right - left));
    Object.assign(this.#surface.style, { left: `${from}%`, width: `${to - from}%` });
  }

  /** @param {Box} view */
  place(view) {
    this.#cover(view);
    const paintable = this.#cells.length > 0 && Boolean(draft.level);
    this.#surface.hidden = !paintable;
    byId("hint").textContent = paintable
      ? "Choose a piece and paint. The other mouse button erases."
      : "Slide back to 0 s to paint.";
    const [path, own] = [parsePath(this.#fault?.field ?? ""), parsePath(this.#field.path)];
    const faultRow = startsWith(path, own) ? path[own.length] : undefined;
    const faultColumn = /^column (\d+)/.exec(this.#fault?.message ?? "")?.[1];
    const rings = this.#cells.flat().map(({ x: cx, y: cy, radius, place: [row, column] }) => {
      const atFault = row === faultRow && column === Number(faultColumn ?? column);
      const atCursor = row === this.#cursor[0] && column === this.#cursor[1];
      const classes = ["cell", atFault && "at-fault", atCursor && "cursor"].filter(Boolean).join(" ");
      return shape("circle", { cx, cy, r: radius * 0.94, class: classes, "data-place": `${row},${column}` });
    });
    this.#marks.replaceChildren(...rings);
  }
}

const field = data.info.level_fields.find(({ type, cells }) => type === "rows" && cells?.length);
if (field?.cells) layers.push(new Board(field, field.cells));
