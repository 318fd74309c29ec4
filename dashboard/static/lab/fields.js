// A labelled control for each field that the game describes.

import { onChecked } from "./checker.js";
import { draft } from "./draft.js";
import { kindButton, kindName, kindsOf } from "./kinds.js";
import { button, byId, data, make } from "./page.js";
import { parsePath, startsWith, valueAt } from "./source.js";

/** @import { LevelField, Point } from "../../../web/static/engine/types.js" */

/** `show` is given the field's value, which may be of any type or undefined. @typedef {{element: HTMLElement, show: (value: any) => void}} Control */

/** A longer list of kinds is left to the JSON. */
const MAX_CHIPS = 200;
/** About how far apart the points of a traced track are, in scene pixels. */
const TRACE_STEP = 90;

const fields = data.info.level_fields;
/** The track as it was last drawn. @type {Point[]} */
let track = [];

/** @param {LevelField} field */
const parentOf = ({ path }) => path.slice(0, Math.max(path.lastIndexOf("."), 0));
/** @param {string} path */
const childrenOf = (path) => fields.filter((field) => parentOf(field) === path);
/** Whether its control takes a whole row. @param {LevelField} field */
const isBroad = ({ type }) => /^(object|kinds|points|rows|list)$/.test(type);
/** Gives the elements of some fields, with the narrow ones first so that they fill their rows. @param {LevelField[]} list */
const elementsOf = (list) => list.toSorted((a, b) => Number(isBroad(a)) - Number(isBroad(b))).map(elementOf);
/** @param {LevelField} field */
const titleOf = ({ title, path }) => title || path;

/**
 * Makes a control of something that is typed in. All that is typed in one go is one step to undo.
 * @param {LevelField} field @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {(text: string) => unknown} read It throws if the text is no value yet. @param {(value: any) => string} write
 * @returns {Control}
 */
function typed(field, input, read, write) {
  let typing = false;
  input.name = field.path;
  input.addEventListener("input", () => {
    typing = true;
    try {
      if (!input.validity.badInput) draft.set(field.path, input.value.trim() ? read(input.value) : undefined, input);
    } catch {
      // The draft keeps its last value until the text is one.
    }
    typing = false;
  });
  const show = (/** @type {any} */ value) => {
    if (!typing) input.value = value === undefined ? "" : write(value);
  };
  input.addEventListener("blur", () => {
    draft.gesture = undefined;
    show(draft.get(field.path));
  });
  return { element: input, show };
}

/** @param {LevelField} field */
function numberControl(field) {
  const [min, max, placeholder] = [field.min, field.max, field.default].map((value) => String(value ?? ""));
  const step = field.type === "integer" ? "1" : "any";
  return typed(field, make("input", { type: "number", min, max, step, placeholder }), Number, String);
}

/** @param {LevelField} field @returns {Control} */
function pointControl(field) {
  const inputs = ["x", "y"].map((axis) =>
    make("input", { type: "number", step: "any", ariaLabel: `${titleOf(field)}, ${axis}` }),
  );
  const element = make("div", { className: "pair" }, ...inputs);
  element.addEventListener("input", () => {
    const point = inputs.map((input) => input.valueAsNumber);
    if (point.every(Number.isFinite)) draft.set(field.path, point, element);
    else if (inputs.every(({ value }) => !value)) draft.set(field.path, undefined, element);
  });
  const show = (/** @type {any} */ point) => {
    for (const [i, input] of inputs.entries()) if (input.valueAsNumber !== point?.[i]) input.value = point?.[i] ?? "";
  };
  return { element, show };
}

/** @param {LevelField} field @returns {Control} */
function choiceControl(field) {
  const choices = field.type === "boolean" ? [true, false] : field.choices;
  const label = (/** @type {unknown} */ value) => (typeof value === "string" ? value : JSON.stringify(value));
  const absent = field.default === null ? "Not set" : `Default (${label(field.default)})`;
  const element = make("select", { name: field.path }, new Option(absent, ""));
  element.append(...choices.map((choice) => new Option(label(choice), JSON.stringify(choice))));
  element.addEventListener("change", () =>
    draft.set(field.path, element.value ? JSON.parse(element.value) : undefined),
  );
  return { element, show: (value) => Object.assign(element, { value: JSON.stringify(value) ?? "" }) };
}

/** @param {LevelField} field @returns {Control} */
function kindsControl(field) {
  const chips = make("div", { className: "kinds chosen" });
  const palette = make("div", { className: "kinds" });
  /** @param {unknown[]} list @param {HTMLElement} row @param {number} place The button that then takes the focus. */
  function change(list, row, place) {
    draft.set(field.path, list.length > 0 ? list : undefined);
    (row.querySelectorAll("button")[place] ?? palette.querySelector("button"))?.focus();
  }
  let shown = "";
  function show(/** @type {unknown} */ value) {
    const [list, kinds] = [Array.isArray(value) ? value : [], kindsOf(field)];
    if (shown === JSON.stringify([list, kinds])) return;
    shown = JSON.stringify([list, kinds]);
    const chipAt = (/** @type {number} */ kind, /** @type {number} */ i) =>
      kindButton(kind, `Remove ${i + 1}, ${kindName(kind)}`, () => change(list.toSpliced(i, 1), chips, i));
    chips.replaceChildren(
      ...list.slice(0, MAX_CHIPS).map(chipAt),
      ...(list.length > MAX_CHIPS ? ["and more, in the JSON"] : []),
    );
    const adders = kinds.map((kind, i) =>
      kindButton(kind, `Add ${kindName(kind)}`, () => change([...list, kind], palette, i)),
    );
    palette.replaceChildren("Add", ...adders);
  }
  return { element: make("div", { className: "stack" }, chips, palette), show };
}

/** Sets the field to points along the drawn track, and removes the sibling objects that generated that track. @param {LevelField} field */
function trace(field) {
  const kept = [track[0] ?? { x: 100, y: 100 }];
  for (const point of track) {
    if (Math.hypot(point.x - kept[kept.length - 1].x, point.y - kept[kept.length - 1].y) >= TRACE_STEP)
      kept.push(point);
  }
  kept.splice(Math.max(kept.length - 1, 1), 1, track.at(-1) ?? { x: 400, y: 100 });
  const gesture = {};
  for (const sibling of childrenOf(parentOf(field))) {
    if (sibling.type === "object" && parentOf(field)) draft.set(sibling.path, undefined, gesture);
  }
  draft.set(
    field.path,
    kept.map(({ x, y }) => [Math.round(x), Math.round(y)]),
    gesture,
  );
}

/** A control for a list that is edited on the picture. @param {LevelField} field @returns {Control} */
function drawnControl(field) {
  const isBoard = field.type === "rows";
  const count = make("span");
  const begin = isBoard
    ? button("Empty it", () => draft.set(field.path, []))
    : button("Draw with points", () => trace(field));
  const clear = button(isBoard ? "Leave it to chance" : "Remove them", () => draft.set(field.path, undefined));
  function show(/** @type {unknown} */ value) {
    const length = Array.isArray(value) ? value.length : undefined;
    count.textContent =
      length === undefined ? "None" : `${length} ${isBoard ? "row" : "point"}${length === 1 ? "" : "s"}`;
    begin.hidden = isBoard ? length === 0 : Boolean(length);
    clear.hidden = value === undefined;
  }
  return { element: make("div", { className: "actions" }, count, begin, clear), show };
}

/** @param {LevelField} field @returns {Control} */
function controlOf(field) {
  const { type } = field;
  const text = () => make("input", { type: "text", spellcheck: false, autocomplete: "off" });
  if (type === "boolean" || field.choices.length > 0) return choiceControl(field);
  if (type === "integer" || type === "number") return numberControl(field);
  if (type === "text") return typed(field, text(), String, String);
  if (type === "point") return pointControl(field);
  if (type === "kinds" && data.info.kinds.length > 0) return kindsControl(field);
  if (type === "points" || (type === "rows" && field.cells?.length)) return drawnControl(field);
  if (type !== "rows") return typed(field, text(), JSON.parse, JSON.stringify);
  const area = make("textarea", { rows: 6, className: "mono", spellcheck: false });
  return typed(
    field,
    area,
    (lines) => lines.trimEnd().split("\n"),
    (rows) => [rows].flat().join("\n"),
  );
}

/** Gives a value with which to turn a field on: a built-in level's, or else the least that it takes. @param {LevelField} field @returns {unknown} */
function exampleOf(field) {
  const used = data.info.levels
    .map((level) => valueAt(level, parsePath(field.path)))
    .find((value) => value !== undefined);
  if (used !== undefined || field.type !== "object")
    return used ?? field.default ?? (field.type === "point" ? [0, 0] : (field.min ?? 0));
  const needed = childrenOf(field.path).filter(({ required }) => required);
  return Object.fromEntries(needed.map((child) => [child.path.slice(field.path.length + 1), exampleOf(child)]));
}

/** @type {(() => void)[]} */
const refreshers = [];

/** @param {LevelField} field @returns {HTMLElement} */
function groupOf(field) {
  const children = childrenOf(field.path);
  const body = make("div", { className: "controls" }, ...elementsOf(children));
  const legend = make("legend", { title: field.help }, titleOf(field));
  // An object whose fields all have defaults needs no turning on.
  if (!field.required && children.some(({ required }) => required)) {
    const box = make("input", { type: "checkbox", name: field.path });
    box.addEventListener("change", () => draft.set(field.path, box.checked ? exampleOf(field) : undefined));
    legend.replaceChildren(make("label", {}, box, ` ${titleOf(field)}`));
    refreshers.push(() => {
      box.checked = draft.get(field.path) !== undefined;
      body.hidden = !box.checked;
    });
  }
  return make("fieldset", { className: "broad" }, legend, body);
}

/** @param {LevelField} field */
function rowOf(field) {
  const { element, show } = controlOf(field);
  refreshers.push(() => show(draft.get(field.path)));
  const title = make("span", {}, titleOf(field) + (field.unit ? ` (${field.unit})` : ""));
  const isOne = element.matches("input, select, textarea");
  const row = make(isOne ? "label" : "div", { className: "field", title: field.help }, title, element);
  if (!isOne) Object.assign(row, { role: "group", ariaLabel: titleOf(field) });
  row.classList.toggle("broad", isBroad(field));
  // The help of a list tells how to write it as JSON.
  if (field.help && (isOne || field.type === "point")) row.append(make("small", { className: "muted" }, field.help));
  return row;
}

/** @param {LevelField} field */
function elementOf(field) {
  const element = field.type === "object" ? groupOf(field) : rowOf(field);
  element.dataset.path = field.path;
  return element;
}

const hasGroup = (/** @type {LevelField} */ field) =>
  fields.some(({ path, type }) => type === "object" && path === parentOf(field));
const form = make("fieldset", { className: "controls" }, ...elementsOf(fields.filter((field) => !hasGroup(field))));
const unreadable = make("p", { className: "notice warn" }, "These are locked until the error in the JSON is mended.");
byId("fields").append(
  unreadable,
  fields.length > 0 ? form : `${data.info.title} describes no fields. Use the JSON tab.`,
);

draft.addEventListener("change", () => {
  form.disabled = !draft.level;
  unreadable.hidden = Boolean(draft.level);
  if (draft.level) for (const refresh of refreshers) refresh();
});

onChecked(({ fault, scene }, isCurrent) => {
  track = scene?.stage?.lines.find(({ role }) => role === "track")?.path ?? track;
  if (!isCurrent) return;
  form.querySelector(".field-error")?.remove();
  for (const control of form.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
  const path = parsePath(fault?.field ?? "");
  /** @type {HTMLElement[]} */
  const rows = [...form.querySelectorAll("label, div, fieldset")].filter((row) => row instanceof HTMLElement);
  const row = rows.findLast(({ dataset }) => dataset.path && startsWith(path, parsePath(dataset.path)));
  row?.querySelector(":scope > :is(input, select, textarea)")?.setAttribute("aria-invalid", "true");
  row?.append(make("small", { className: "field-error" }, fault?.message ?? ""));
});
