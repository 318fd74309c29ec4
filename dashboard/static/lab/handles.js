// Handles on the picture for a level's points: a track's corners, its shooter and the like.

import { onChecked } from "./checker.js";
import { draft } from "./draft.js";
import { button, byId, data, find, make, shape } from "./page.js";
import { draw, holdStill, layers, pointOf } from "./picture.js";
import { parsePath, startsWith } from "./source.js";

/** @import { Box } from "../../../web/static/draw/types.js" */
/** @import { LevelField, Point } from "../../../web/static/engine/types.js" */
/** @import { Path } from "./source.js" */

/**
 * A point of the level, or if it `adds`, a place half way along a list where one can be put.
 * @typedef {Point & {id: string, field: LevelField, path: Path, index?: number, adds?: boolean}} Handle
 */

/** A longer list is too dense to drag, and is left to the JSON. */
const MAX_HANDLES = 256;
/** The least distance between two handles, in CSS pixels, at which there is room for another. */
const ROOM_TO_ADD = 64;
const [KEY_STEP, SHIFT_STEP] = [2, 20];
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const fields = data.info.level_fields.filter(({ type }) => type === "point" || type === "points");
const box = byId("handles");
const lines = find("#overlay", SVGElement).appendChild(shape("g", { class: "outlines" }));
/** @type {Map<string, HTMLButtonElement>} */
const elements = new Map();
/** The id of the handle that was last used. */
let chosen = "";
/** @type {Path} */
let faultPath = [];
/** @type {{handle: Handle, offset: Point} | undefined} */
let drag;

/** @param {unknown} value @returns {value is number[]} */
const isPoint = (value) => Array.isArray(value) && value.length === 2 && value.every(Number.isFinite);

/** @param {LevelField} field @returns {number[][]} */
function listOf(field) {
  const list = draft.get(field.path);
  return Array.isArray(list) && list.length <= MAX_HANDLES && list.every(isPoint) ? list : [];
}

/** @param {LevelField} field @returns {Handle[]} */
function handlesOf(field) {
  const path = parsePath(field.path);
  if (field.type === "points") {
    return listOf(field).map(([x, y], index) => ({
      x,
      y,
      id: `${field.path}[${index}]`,
      field,
      path: [...path, index],
      index,
    }));
  }
  const point = draft.get(path);
  return isPoint(point) ? [{ x: point[0], y: point[1], id: field.path, field, path }] : [];
}

/** @param {string} id */
const handleWith = (id) => fields.flatMap(handlesOf).find((handle) => handle.id === id);

/** Puts a point into a list, and gives its handle. @param {LevelField} field @param {number} index @param {Point} at @param {unknown} [gesture] */
function insert(field, index, { x, y }, gesture) {
  draft.set(field.path, listOf(field).toSpliced(index, 0, [Math.round(x), Math.round(y)]), gesture);
  return choose(`${field.path}[${index}]`);
}

/** Adds a point half way to the next, or beyond the last. @param {Handle | undefined} handle */
function addAfter(handle) {
  if (handle?.index === undefined) return;
  const { field, index, x, y } = handle;
  const list = listOf(field);
  const [lastX, lastY] = list[index - 1] ?? [x - 100, y];
  const [nextX, nextY] = list[index + 1] ?? [2 * x - lastX, 2 * y - lastY];
  insert(field, index + 1, { x: (x + nextX) / 2, y: (y + nextY) / 2 });
}

/** @param {Handle | undefined} handle */
const canRemove = (handle) => handle?.index !== undefined && listOf(handle.field).length > (handle.field.min ?? 1);

/** @param {Handle | undefined} handle */
function remove(handle) {
  if (handle?.index === undefined || !canRemove(handle)) return;
  draft.set(handle.field.path, listOf(handle.field).toSpliced(handle.index, 1));
  choose(`${handle.field.path}[${Math.max(handle.index - 1, 0)}]`);
}

/** @param {string} id */
function choose(id) {
  chosen = id;
  draw();
  elements.get(id)?.focus({ preventScroll: true });
  return handleWith(id);
}

/** @param {Handle} handle @param {Point} to @param {unknown} gesture */
const move = ({ path }, { x, y }, gesture) => draft.set(path, [Math.round(x), Math.round(y)], gesture);

const addButton = button("Add a point", () => addAfter(handleWith(chosen)));
const removeButton = button("Remove the point", () => remove(handleWith(chosen)));

/** @param {Handle} handle */
function elementOf(handle) {
  const { id, field, index, adds, x, y } = handle;
  const element = elements.get(id) ?? box.appendChild(make("button", { type: "button" }));
  elements.set(id, element);
  element.dataset.handle = id;
  const isFaulty = faultPath.length > 0 && (startsWith(faultPath, handle.path) || startsWith(handle.path, faultPath));
  element.className = adds
    ? "adds"
    : [field.type, id === chosen && "chosen", isFaulty && "at-fault"].filter(Boolean).join(" ");
  element.textContent = adds ? "+" : String(index === undefined ? "" : index + 1);
  const name = `${field.title || field.path}${index === undefined ? "" : `, point ${index + 1}`}`;
  element.ariaLabel = element.title = adds ? `Add a point to ${field.title || field.path}` : `${name}: ${x}, ${y}`;
  // The keys add a point with "+", so the handles that add one are left out of the tab order.
  element.tabIndex = adds ? -1 : 0;
  element.onpointerdown = (event) => beginDrag(event, handle);
  element.onfocus = () => adds || id === chosen || choose(id);
  return element;
}

/** @param {Box} view */
function place(view) {
  const [width, height] = [view.right - view.left, view.bottom - view.top];
  const handles = fields.flatMap(handlesOf);
  const between = handles.flatMap((from, i) => {
    const to = handles[i + 1];
    if (!to?.index || (Math.hypot(to.x - from.x, to.y - from.y) * box.clientWidth) / width < ROOM_TO_ADD) return [];
    return [{ ...to, id: `before ${to.id}`, x: (from.x + to.x) / 2, y: (from.y + to.y) / 2, adds: true }];
  });
  const all = [...between, ...handles];
  for (const handle of all) {
    const { style } = elementOf(handle);
    style.left = `${(100 * (handle.x - view.left)) / width}%`;
    style.top = `${(100 * (handle.y - view.top)) / height}%`;
  }
  for (const [id, element] of elements) {
    if (all.some((handle) => handle.id === id)) continue;
    elements.delete(id);
    element.remove();
  }
  const lists = fields.filter(({ type }) => type === "points").map(listOf);
  lines.replaceChildren(...lists.map((list) => shape("polyline", { points: list.join(" ") })));
  addButton.hidden = removeButton.hidden = lists.every((list) => list.length === 0);
  addButton.disabled = handleWith(chosen)?.index === undefined;
  removeButton.disabled = !canRemove(handleWith(chosen));
}

/** @param {PointerEvent} event @param {Handle} pressed */
function beginDrag(event, pressed) {
  if (event.button !== 0 || drag) return;
  event.preventDefault();
  // The box takes the pointer, since a handle that adds a point is gone once it has.
  box.setPointerCapture(event.pointerId);
  holdStill(true);
  const at = pointOf(event);
  drag = { handle: pressed, offset: { x: pressed.x - at.x, y: pressed.y - at.y } };
  drag.handle =
    (pressed.adds ? insert(pressed.field, pressed.index ?? 0, pressed, drag) : choose(pressed.id)) ?? pressed;
}

box.addEventListener("pointermove", (event) => {
  if (!drag) return;
  const { left, top, right, bottom } = box.getBoundingClientRect();
  // A point that left the picture could not be seen until it was dropped.
  const [clientX, clientY] = [
    Math.min(Math.max(event.clientX, left), right),
    Math.min(Math.max(event.clientY, top), bottom),
  ];
  const { x, y } = pointOf({ clientX, clientY });
  move(drag.handle, { x: x + drag.offset.x, y: y + drag.offset.y }, drag);
});
box.addEventListener("lostpointercapture", ({ target }) => {
  if (target !== box) return;
  drag = undefined;
  holdStill(false);
});
box.addEventListener("keydown", (event) => {
  const handle = handleWith(chosen);
  const [across, down] = (ARROWS[event.key] ?? []).map((way) => way * (event.shiftKey ? SHIFT_STEP : KEY_STEP));
  if (!handle || event.ctrlKey || event.metaKey || event.altKey) return;
  if (across !== undefined) move(handle, { x: handle.x + across, y: handle.y + down }, `keys ${handle.id}`);
  else if (event.key === "Delete" || event.key === "Backspace") remove(handle);
  else if (event.key === "+" || event.key === "Insert") addAfter(handle);
  else return;
  event.preventDefault();
});

if (fields.length > 0) {
  layers.push({ points: () => fields.flatMap(handlesOf), place });
  byId("tools").append(addButton, removeButton);
  byId("hint").textContent = "Drag a handle, or use the arrow keys on it, + and Delete.";
  draft.addEventListener("change", draw);
  onChecked(({ fault }, isCurrent) => {
    if (!isCurrent) return;
    faultPath = parsePath(fault?.field ?? "");
    draw();
  });
}
