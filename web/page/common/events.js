// Which events are steps, and the fields that the game sees on one. They are the same in play and in a rerun.

import { words } from "./patch.js";

/**
 * An event as a recording holds it, apart from its numbers. Each touch has the flags of the lists that it is in.
 * @typedef {{type: string, class: string, fields: Record<string, any>, touches?: number[]}} EventShape
 */
/** @typedef {Record<string, number>} Numbers */

/** Events that pass the window on their way to the game. */
export const INPUT_TYPES = words(
  "pointerdown pointerup pointermove pointercancel pointerover pointerout pointerenter pointerleave " +
    "gotpointercapture lostpointercapture mousedown mouseup mousemove mouseover mouseout mouseenter mouseleave " +
    "click dblclick auxclick contextmenu wheel touchstart touchmove touchend touchcancel keydown keyup keypress " +
    "focus blur focusin focusout input change submit scroll resize orientationchange visibilitychange " +
    "fullscreenchange pointerlockchange transitionend animationend gamepadconnected gamepaddisconnected " +
    "online offline hashchange popstate pageshow pagehide readystatechange DOMContentLoaded load",
);
/**
 * A browser gives a real event to listeners of its old name, if there are none of the new one.
 * @type {Record<string, string>}
 */
export const LEGACY_TYPES = {
  animationend: "webkitAnimationEnd",
  transitionend: "webkitTransitionEnd",
  wheel: "mousewheel",
};
/** Listening for these turns a sensor on, so that waits until the game does. */
export const SENSOR_TYPES = ["deviceorientation"];

/** Fields that are stored with the shape, and left out when they are false, 0 or empty. */
export const SHAPE_FIELDS = words(
  "bubbles cancelable composed altKey ctrlKey metaKey shiftKey key code keyCode charCode which location repeat " +
    "button buttons detail pointerType isPrimary deltaMode propertyName animationName persisted matches " +
    "lengthComputable",
);

/** Fields that are stored in columns, with the steps in one unit of each. @type {Numbers} */
export const NUMBER_FIELDS = {
  deltaX: 100,
  deltaY: 100,
  wheelDelta: 1,
  wheelDeltaX: 1,
  wheelDeltaY: 1,
  pointerId: 1,
  pressure: 10,
  width: 1,
  height: 1,
  tiltX: 1,
  tiltY: 1,
  alpha: 10,
  beta: 10,
  gamma: 10,
  loaded: 1,
  total: 1,
};

/** Places that are stored as their distance from the client's, which seldom changes. Each ends with its axis. */
export const PLACES = words("pageX pageY screenX screenY offsetX offsetY layerX layerY");
export const TOUCH_LISTS = words("touches targetTouches changedTouches");

/** Gives the coordinates of a pointer, or with its index those of a touch. @param {Numbers} numbers */
export function coordinatesOf(numbers, index = "") {
  const [x, y] = [numbers[`X${index}`], numbers[`Y${index}`]];
  /** @type {Numbers} */
  const fields = { clientX: x, clientY: y, x, y };
  for (const place of PLACES) {
    if (place + index in numbers) fields[place] = (place.endsWith("X") ? x : y) + numbers[place + index];
  }
  return fields;
}

/** The numbers of the last event of each type. @type {Record<string, Numbers>} */
const previous = {};

/** Gives the numeric fields of an event that has become a step. @param {string} type @param {Numbers} numbers */
export function numberFieldsOf(type, numbers) {
  const fields = "X" in numbers ? coordinatesOf(numbers) : {};
  if (/(pointer|mouse)move/.test(type)) {
    // A locked pointer stays in place, and then its movement is stored.
    const last = previous[type] ?? numbers;
    fields.movementX = numbers.lockedX ?? numbers.X - last.X;
    fields.movementY = numbers.lockedY ?? numbers.Y - last.Y;
  }
  if (/^(pointer|mouse)/.test(type)) previous[type.replace(/(pointer|mouse).*/, "$1move")] = numbers;
  for (const name of Object.keys(NUMBER_FIELDS))
    if (name in numbers) fields[name] = numbers[name] / NUMBER_FIELDS[name];
  return fields;
}
