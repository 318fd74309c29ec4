// Finds the objects whose events do not pass the window: images, sounds, requests and the like.

import { INPUT_TYPES, SENSOR_TYPES } from "./events.js";
import { listen } from "./native.js";
import { globals, prototypeOf, words, wrapAccessor, wrapMethod } from "./patch.js";
import { nameOf, nested, visit } from "./visit.js";

const SOURCE_CLASSES = words(
  "XMLHttpRequestEventTarget XMLHttpRequest FileReader AudioScheduledSourceNode BaseAudioContext MessagePort " +
    "MediaQueryList ScreenOrientation VisualViewport FontFaceSet Worker",
);
const LOADING_TAGS = /^(img|script|link|audio|video|source)$/;
const ELEMENT_TYPES = words(
  "load error canplay canplaythrough loadeddata loadedmetadata durationchange progress stalled suspend play " +
    "playing pause ended seeked timeupdate",
);

/** These fire events before they return. */
const FIRING_METHODS = {
  EventTarget: "dispatchEvent",
  HTMLElement: "click focus blur",
  XMLHttpRequest: "open send abort",
};

/** The types of event that the game has added a listener for, on any target. @type {Set<string>} */
export const listenedTypes = new Set();

/** @type {WeakMap<object, Set<string>>} */
const watchedTypes = new WeakMap();
/** @type {(target: any, type: string) => void} */
let watchNew;

/** Makes a source's events of one type into steps. @param {any} target @param {string} type */
export function watch(target, type) {
  const types = watchedTypes.get(target) ?? new Set();
  if (!types.has(type)) watchNew(target, type);
  watchedTypes.set(target, types.add(type));
}

/** @param {any} target @param {string} type */
function isSource(target, type) {
  if (target instanceof Element) return LOADING_TAGS.test(target.localName) && ELEMENT_TYPES.includes(type);
  if (target === window) return type === "message";
  return SOURCE_CLASSES.some((name) => globals[name] && target instanceof globals[name]);
}

/** Whether an event is one of those that are taken at the window. @param {Event} event */
export const isInput = ({ type, target }) =>
  (INPUT_TYPES.includes(type) || SENSOR_TYPES.includes(type)) && (type !== "load" || target === document);

/**
 * Listens to each source before the game does.
 * @param {(name: string, target: any) => void} onNew
 * @param {(event: Event, name: string) => void} onEvent Its name is "" for an image with a handler in its markup.
 * @param {(event: Event) => void} onInput
 */
export function watchEvents(onNew, onEvent, onInput) {
  watchNew = (target, type) => {
    const name = nameOf(target, "source");
    onNew(name, target);
    listen(target, type, (event) => onEvent(event, name), false);
  };

  /** @param {any} target @param {string} type */
  function onListener(target, type) {
    if (visit.outside) return;
    listenedTypes.add(type);
    if (SENSOR_TYPES.includes(type)) listen(window, type, onInput);
    if (isSource(target, type)) watch(target, type);
  }

  /** @param {any} owner @param {string} type */
  const wrapHandler = (owner, type) =>
    wrapAccessor(owner, `on${type}`, "set", (real, self, args) => {
      if (args[0]) onListener(self ?? window, type);
      real.apply(self, args);
    });

  wrapMethod(EventTarget.prototype, "addEventListener", (real, self, args) => {
    onListener(self ?? window, args[0]);
    return real.apply(self, args);
  });
  wrapMethod(prototypeOf("MediaQueryList"), "addListener", (real, self, args) => {
    onListener(self, "change");
    return real.apply(self, args);
  });
  for (const prototype of SOURCE_CLASSES.map(prototypeOf)) {
    for (const name of Object.keys(prototype ?? {})) if (name.startsWith("on")) wrapHandler(prototype, name.slice(2));
  }
  for (const type of ELEMENT_TYPES) wrapHandler(HTMLElement.prototype, type);
  for (const type of ["message", ...SENSOR_TYPES]) wrapHandler(window, type);
  for (const [className, names] of Object.entries(FIRING_METHODS)) {
    for (const name of words(names)) {
      wrapMethod(prototypeOf(className), name, (real, self, args) => nested(() => real.apply(self, args)));
    }
  }

  for (const type of INPUT_TYPES) {
    // Only a listener that is not passive can cancel, and one for touches or the wheel would slow scrolling.
    listen(window, type, (event) => isInput(event) && onInput(event), /^(touch|wheel)/.test(type));
  }
  for (const type of ["load", "error"]) {
    listen(document, type, (event) => {
      const { target } = event;
      if (target.localName === "img" && target[`on${type}`] && !watchedTypes.get(target)?.has(type)) onEvent(event, "");
    });
  }
}
