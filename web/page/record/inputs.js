// Makes steps of events. The real event goes on to the game, with its numbers rounded as they are recorded.

import {
  coordinatesOf,
  LEGACY_TYPES,
  NUMBER_FIELDS,
  numberFieldsOf,
  PLACES,
  SHAPE_FIELDS,
  TOUCH_LISTS,
} from "../common/events.js";
import { performanceNow } from "../common/native.js";
import { override, wrapConstructor, wrapMethod } from "../common/patch.js";
import { pathOf } from "../common/paths.js";
import { secrets } from "../common/privacy.js";
import { listenedTypes, watchEvents } from "../common/sources.js";
import { newName, outside, visit } from "../common/visit.js";
import { addStep, intern } from "./journal.js";
import { isParsing, noteIfEarly, whenParsed } from "./schedule.js";

/** @import { EventShape, Numbers } from "../common/events.js" */

/** These are recorded even if nothing listens: the viewer shows them, or the browser acts on them. */
const ALWAYS =
  /^(pointer(down|up|move|cancel)|key(down|up)|click|input|scroll|resize|visibilitychange|DOMContentLoaded)$/;
const PLAYING = /^(pointerdown|keydown|gamepadconnected)$/;
const NOT_TYPED = /^(button|checkbox|color|image|radio|range|reset|submit)$/;
/** The keys that leave a text field or submit it. */
const LEAVING_KEYS = /^(Enter|Escape|Tab)$/;

/** The event of the latest step. Any that comes during its dispatch is the game's own doing. @type {Event | undefined} */
let current;
/** The keys that went down in a text field, whose release is private too. @type {Set<string>} */
const typedKeys = new Set();

// Chromium leaves the phase of the window's own events set when they are over.
const isNested = () => visit.depth > 0 || (current instanceof UIEvent && current.eventPhase > 0);

/** A custom element with a closed shadow root may hold a field that cannot be seen. @param {any} node */
const isTextField = (node) =>
  node.localName === "input"
    ? !NOT_TYPED.test(node.type)
    : node.localName === "textarea" || node.isContentEditable || (node.localName?.includes("-") && !node.shadowRoot);

/** @param {KeyboardEvent} event @param {any} target */
function isTyping({ type, key, code }, target) {
  if (!type.startsWith("key")) return false;
  const typing = isTextField(target) && !LEAVING_KEYS.test(key);
  if (type === "keyup") return typedKeys.delete(code) || typing;
  if (typing) typedKeys.add(code);
  return typing;
}

/** @param {any} point An event or a touch. @param {Numbers} numbers */
function addCoordinates(point, numbers, index = "") {
  const { clientX, clientY } = point;
  numbers[`X${index}`] = Math.round(clientX);
  numbers[`Y${index}`] = Math.round(clientY);
  for (const place of PLACES) {
    // The browser has rounded a layer's place down, and the distance should not change with that.
    const round = place.startsWith("layer") ? Math.ceil : Math.round;
    if (place in point) numbers[place + index] = round(point[place] - (place.endsWith("X") ? clientX : clientY)) || 0;
  }
}

/** @param {any} event @param {Numbers} numbers @returns {number[]} The lists that each touch is in. */
function addTouches(event, numbers) {
  /** @type {Touch[]} */
  const all = TOUCH_LISTS.flatMap((list) => [...event[list]]);
  const ids = [...new Set(all.map((touch) => touch.identifier))];
  return ids.map((id, index) => {
    // A browser may give several objects for one touch.
    const copies = all.filter((touch) => touch.identifier === id);
    addCoordinates(copies[0], numbers, `${index}`);
    numbers[`touch${index}`] = id;
    numbers[`target${index}`] = intern(pathOf(copies[0].target));
    for (const touch of copies) override(touch, coordinatesOf(numbers, `${index}`));
    return TOUCH_LISTS.reduce(
      (flags, list, bit) => flags | (+[...event[list]].some((touch) => copies.includes(touch)) << bit),
      0,
    );
  });
}

/** Gives what the browser has done by the time of the event, which a rerun must do too. @param {any} event @param {any} target @param {Numbers} numbers */
function effectsOf({ type, gamepad }, target, numbers) {
  if (type === "scroll") {
    const scrolled = target === document ? document.scrollingElement : target;
    Object.assign(numbers, { left: Math.round(scrolled.scrollLeft), top: Math.round(scrolled.scrollTop) });
  }
  if (type === "resize" || type === "DOMContentLoaded") {
    // On a phone the inner size grows with what overflows, and elsewhere it includes any scroll bar.
    const { clientWidth, clientHeight } = document.scrollingElement ?? document.documentElement;
    return { size: navigator.maxTouchPoints ? [clientWidth, clientHeight] : [innerWidth, innerHeight] };
  }
  if (gamepad) return { gamepad: gamepad.index };
  if (type !== "input") return {};
  if (!isTextField(target)) return { value: target.value, checked: target.checked };
  const text = target.value ?? target.textContent;
  secrets.set(target, text);
  return { typed: text !== "" };
}

/**
 * Begins the step of an event.
 * @param {any} event @param {number} time
 * @param {string} source Its target's name, or "" if that is found by its path.
 */
function record(event, time, source) {
  const { type } = event;
  /** @type {Numbers} */
  const numbers = {};
  /** @type {EventShape} */
  const shape = { type, class: event.constructor.name, fields: {} };
  outside(() => {
    const target = event.composedPath()[0] ?? event.target;
    if (!source) numbers.target = intern(pathOf(target));
    if (event.relatedTarget) numbers.related = intern(pathOf(event.relatedTarget));
    if ("clientX" in event) addCoordinates(event, numbers);
    if (document.pointerLockElement && type.endsWith("move")) {
      Object.assign(numbers, { lockedX: Math.round(event.movementX), lockedY: Math.round(event.movementY) });
    }
    if (event.changedTouches) shape.touches = addTouches(event, numbers);
    // Firefox gives a wheel's distance in pixels only if that is read before its mode.
    for (const name of Object.keys(NUMBER_FIELDS)) {
      if (typeof event[name] === "number") numbers[name] = Math.round(event[name] * NUMBER_FIELDS[name]);
    }
    for (const name of SHAPE_FIELDS) if (event[name]) shape.fields[name] = event[name];
    Object.assign(shape, source ? { source } : effectsOf(event, target, numbers));
  });
  addStep(time, ["event", shape], numbers);
  current = event;
  override(event, { ...numberFieldsOf(type, numbers), timeStamp: visit.now });
}

/** @param {any} event @param {string} source */
function onSourceEvent(event, source) {
  if (!event.isTrusted || isNested()) return;
  const { type, target } = event;
  if (type === "message" && target === window && event.source !== window) {
    return visit.mode.note("unowned", "messages from another window");
  }
  if (!isParsing()) return record(event, performanceNow(), source);
  event.stopImmediatePropagation();
  if (target.localName === "script") noteIfEarly(source);
  // A request's state is read when its event comes, so only the last of its changes is told.
  whenParsed(source && type !== "message" ? `${source} ${type}` : event, () => {
    const copy = override(new event.constructor(type, event), { target });
    record(copy, performanceNow(), source);
    target.dispatchEvent(copy);
  });
}

/**
 * @param {(event: Event) => boolean} intercept It may take an event for itself.
 * @param {() => void} onPlay The player has done something.
 */
export function recordEvents(intercept, onPlay) {
  /** @param {any} event */
  function onInput(event) {
    const { type } = event;
    if (intercept(event) || !event.isTrusted || isNested()) return;
    // A phone resizes the window while the page loads. That can wait for its step, as the player's input cannot.
    if (isParsing()) return event.target === window && onSourceEvent(event, "");
    const path = event.composedPath();
    if (isTyping(event, path[0]) || (type === "input" && isTextField(path[0]))) {
      visit.mode.note("withheld", "text typed into a field");
      if (type !== "input") return;
    }
    const isHeard = ALWAYS.test(type) || listenedTypes.has(type) || listenedTypes.has(LEGACY_TYPES[type]);
    if (!isHeard && !path.some((/** @type {any} */ node) => node[`on${type}`])) return;
    // The player's own events carry the time at which they were made, which is before the frame that handles them.
    record(event, event instanceof UIEvent ? Math.min(event.timeStamp, performanceNow()) : performanceNow(), "");
    if (PLAYING.test(type)) onPlay();
  }
  watchEvents(() => {}, onSourceEvent, onInput);
  wrapMethod(window.PointerEvent?.prototype, "getCoalescedEvents", (_, event) => [event]);
  for (const className of ["ResizeObserver", "IntersectionObserver"]) recordObserver(className);
}

/** @param {string} className */
function recordObserver(className) {
  wrapConstructor(window, className, (make, [callback, options]) => {
    const name = newName("observer");
    /** @param {any[]} entries @param {object} observer */
    const onEntries = (entries, observer) =>
      whenParsed(entries, () => {
        const described = entries.map((entry) => {
          const { x, y, width, height } = entry.contentRect ?? entry.boundingClientRect;
          const boxes = ["borderBoxSize", "contentBoxSize", "devicePixelContentBoxSize"]
            .filter((box) => entry[box]?.[0])
            .map((box) => [box, [{ inlineSize: entry[box][0].inlineSize, blockSize: entry[box][0].blockSize }]]);
          const { isIntersecting, intersectionRatio } = entry;
          return [
            pathOf(entry.target),
            [x, y, width, height],
            { isIntersecting, intersectionRatio, ...Object.fromEntries(boxes) },
          ];
        });
        addStep(performanceNow(), ["observer", name, described]);
        callback.call(observer, entries, observer);
      });
    return make([onEntries, options]);
  });
}
