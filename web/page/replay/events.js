// Keeps real events from the game, and dispatches the recorded ones.

import { coordinatesOf, LEGACY_TYPES, numberFieldsOf, TOUCH_LISTS } from "../common/events.js";
import { globals, override, wrapConstructor, wrapMethod } from "../common/patch.js";
import { nodeAt } from "../common/paths.js";
import { listenedTypes, watchEvents } from "../common/sources.js";
import { nested, newName, outside, visit } from "../common/visit.js";
import { heldScripts, styleLoads } from "./files.js";
import { table } from "./steps.js";
import { arrival, loaded, noteArrival, waitBriefly } from "./waiting.js";

/** @import { EventShape, Numbers } from "../common/events.js" */

/** What a field holds in place of the text that the player typed. */
const TYPED_TEXT = "•••";

/** @type {Map<string, any>} */
const sources = new Map();
/** The real messages that have come for each source. @type {Map<string, MessageEvent[]>} */
const messages = new Map();
/** @type {Map<string, (entries: object[]) => void>} */
export const observers = new Map();
/** The recorded event that is being dispatched. @type {Event | undefined} */
let current;

/** @param {Event} event */
function block(event) {
  event.stopImmediatePropagation();
  if (event.cancelable && !/^(touch|wheel)/.test(event.type)) event.preventDefault();
}

/** @param {Event} event */
function onInput(event) {
  if (event === current) return;
  // What the browser does after a recorded event, such as clicking a label's control, is a step of its own.
  const follows = current && !current.eventPhase;
  const isParsing =
    visit.step === 0 && event.type === "readystatechange" && outside(() => document.readyState) === "interactive";
  if (follows || (event.isTrusted && visit.depth === 0 && !current && !isParsing)) block(event);
}

/** @param {any} event @param {string} name */
function onSourceEvent(event, name) {
  noteArrival(event);
  if (!event.isTrusted || visit.depth > 0) return;
  event.stopImmediatePropagation();
  if (event.type === "message" && (event.target !== window || event.source === window)) {
    messages.set(name, [...(messages.get(name) ?? []), event]);
  }
}

export function blockRealEvents() {
  watchEvents((name, target) => sources.set(name, target), onSourceEvent, onInput);
  wrapMethod(window.PointerEvent?.prototype, "getCoalescedEvents", (_, event) => [event]);
  for (const className of ["ResizeObserver", "IntersectionObserver"]) {
    wrapConstructor(window, className, (make, [callback, options]) => {
      const observer = make([() => {}, options]);
      observers.set(newName("observer"), (entries) => callback.call(observer, entries, observer));
      return observer;
    });
  }
}

/** Gives a promise if an event's step must wait for something real. @param {EventShape & {source?: string}} shape */
export function prepareEvent({ type, source = "" }) {
  if (!source) return undefined;
  return (async () => {
    if (!sources.has(source)) await waitBriefly(() => sources.has(source));
    const target = sources.get(source);
    if (type === "message") await waitBriefly(() => messages.get(source)?.length);
    if (type !== "load" || !target) return;
    await loaded(heldScripts.get(target)?.() ?? styleLoads.get(target) ?? Promise.resolve());
    if (target instanceof FileReader && target.readyState === FileReader.LOADING) {
      await loaded(arrival(target, "loadend"));
    }
  })();
}

/** @param {number[]} lists @param {Numbers} numbers */
function touchLists(lists, numbers) {
  const touches = lists.map((_, index) => ({
    ...coordinatesOf(numbers, `${index}`),
    identifier: numbers[`touch${index}`],
    target: nodeAt(table[numbers[`target${index}`]]),
  }));
  const entries = TOUCH_LISTS.map((name, bit) => {
    const list = touches.filter((_, index) => (lists[index] >> bit) & 1);
    return [name, override(list, { item: (/** @type {number} */ index) => list[index] ?? null })];
  });
  return Object.fromEntries(entries);
}

/** Does what the browser had done by the time of the event. @param {any} shape @param {any} target @param {Numbers} numbers */
function applyEffects(shape, target, { left, top }) {
  if (shape.type === "scroll") (target === document ? window : target).scrollTo({ left, top, behavior: "instant" });
  if ("typed" in shape)
    target["value" in target ? "value" : "textContent"] = shape.typed && target.type !== "file" ? TYPED_TEXT : "";
  else if (shape.type === "input") Object.assign(target, { value: shape.value, checked: shape.checked });
}

/** @param {EventShape} shape @param {object} fields @returns {Event} */
function makeEvent(shape, fields) {
  try {
    return new globals[shape.class](shape.type, fields);
  } catch {
    // This browser lacks the class, or wants fields of its own making for it.
    const { bubbles, cancelable, composed } = shape.fields;
    const event = new UIEvent(shape.type, { bubbles, cancelable, composed });
    return globals[shape.class]?.prototype instanceof Event
      ? Object.setPrototypeOf(event, globals[shape.class].prototype)
      : event;
  }
}

/** @param {EventShape & {source?: string, gamepad?: number}} shape @param {Numbers} numbers */
export function dispatch(shape, numbers) {
  const { type, source } = shape;
  const numeric = numberFieldsOf(type, numbers);
  /** @type {Record<string, unknown>} */
  const fields = { ...shape.fields, ...numeric };
  let target = source ? sources.get(source) : nodeAt(table[numbers.target]);
  // Another build may lack the element, and its listeners are most often further up.
  if (!source && /^(key|pointer|mouse|touch)/.test(type)) target ??= document.body;
  const message = type === "message" ? messages.get(source ?? "")?.shift() : undefined;
  if (!target || (type === "message" && !message)) return;
  if (message)
    Object.assign(fields, { data: message.data, ports: message.ports, origin: message.origin, source: message.source });
  if ("related" in numbers) fields.relatedTarget = nodeAt(table[numbers.related]);

  const isLegacy = !listenedTypes.has(type) && listenedTypes.has(LEGACY_TYPES[type]);
  const event = makeEvent(isLegacy ? { ...shape, type: LEGACY_TYPES[type] } : shape, fields);
  if (event instanceof UIEvent) Object.assign(fields, { view: window, which: shape.fields.which ?? 0 });
  if (shape.touches)
    Object.assign(
      fields,
      { altKey: false, ctrlKey: false, metaKey: false, shiftKey: false, ...shape.fields },
      touchLists(shape.touches, numbers),
    );
  if (shape.gamepad !== undefined)
    fields.gamepad = { index: shape.gamepad, id: "", axes: [], buttons: [], ...navigator.getGamepads()[shape.gamepad] };
  override(event, { ...fields, timeStamp: visit.now });
  outside(() => applyEffects(shape, target, numbers));
  if (type === "click") keepFromLeaving(target, event);

  current = event;
  // The window's load event has the document for its target, and reaches the window alone.
  nested(() => (type === "load" && !source && target === document ? window : target).dispatchEvent(event));
  current = undefined;
}

/** @param {any} target @param {Event} event */
function keepFromLeaving(target, event) {
  const href = target.closest?.("a[href]")?.getAttribute("href");
  if (href != null && !/^\s*(#|javascript:)/i.test(href)) {
    event.preventDefault();
    override(event, { defaultPrevented: false });
  }
}

/** @param {[import("../common/paths.js").Path, number[], object][]} described */
export const observerEntries = (described) =>
  described.map(([path, box, fields]) => {
    const rect = new DOMRect(...box);
    return { ...fields, target: nodeAt(path), contentRect: rect, boundingClientRect: rect, time: visit.now };
  });
