// What a game can ask of the device, the window and the layout. Each answer is observed.

import { globals, override, prototypeOf, words, wrapAccessor, wrapMethod } from "./patch.js";
import { nodeAt, pathOf } from "./paths.js";
import { cellOf, nameOf, observe, observeJSON, visit } from "./visit.js";

/** Getters of which a page has one of each, by class. */
const SINGLE = {
  Navigator:
    "userAgent appVersion platform vendor language maxTouchPoints hardwareConcurrency deviceMemory onLine " +
    "standalone cookieEnabled webdriver",
  NavigatorUAData: "mobile platform",
  Screen: "width height availWidth availHeight",
  ScreenOrientation: "type angle",
  VisualViewport: "width height scale offsetLeft offsetTop",
  Document: "hidden visibilityState readyState fullscreenEnabled",
  FontFaceSet: "status",
};
const OF_WINDOW =
  "innerWidth innerHeight outerWidth outerHeight devicePixelRatio orientation scrollX scrollY pageXOffset " +
  "pageYOffset isSecureContext";

/** Getters of objects that a page has many of. */
const MANY = {
  Element: "clientWidth clientHeight clientLeft clientTop scrollWidth scrollHeight scrollLeft scrollTop",
  HTMLElement: "offsetWidth offsetHeight offsetLeft offsetTop",
  HTMLImageElement: "complete width height naturalWidth naturalHeight",
  HTMLMediaElement: "currentTime duration paused ended readyState",
  HTMLVideoElement: "videoWidth videoHeight",
  XMLHttpRequest: "readyState status",
  BaseAudioContext: "state sampleRate",
  AudioBuffer: "duration",
  MediaQueryList: "matches",
};

/** Methods whose answer depends on the device and on their arguments. */
const QUESTIONS = { Document: "hasFocus", HTMLMediaElement: "canPlayType", FontFaceSet: "check" };

/** The sound's clock is recorded only when it strays this far from the visit's. */
const MAX_AUDIO_DRIFT_MS = 40;
const GAMEPAD_STEPS = 128;

/** @param {Record<string, string>} table @param {(prototype: any, name: string, className: string) => void} own */
function forEachName(table, own) {
  for (const [className, names] of Object.entries(table)) {
    for (const name of words(names)) own(prototypeOf(className), name, className);
  }
}

/** @param {any} object */
function keyOf(object) {
  if (!(object instanceof Element)) return nameOf(object, "object");
  const id = object.getAttribute("id");
  return id ? `#${id}` : nameOf(object, object.localName);
}

/** @param {any} owner @param {string} name @param {(self: any) => string} prefixOf */
function observeGetter(owner, name, prefixOf) {
  wrapAccessor(owner, name, "get", (real, self) => observe(`${prefixOf(self)}.${name}`, () => real.call(self)));
}

export function ownEnvironment() {
  forEachName(SINGLE, (prototype, name, className) => observeGetter(prototype, name, () => className));
  for (const name of words(OF_WINDOW)) observeGetter(window, name, () => "window");
  forEachName(MANY, (prototype, name) => observeGetter(prototype, name, keyOf));
  forEachName(QUESTIONS, (prototype, name) =>
    wrapMethod(prototype, name, (real, self, args) =>
      observe(`${name} ${args[0] ?? ""}`, () => real.apply(self, args)),
    ),
  );
  wrapAccessor(Navigator.prototype, "languages", "get", (real, self) =>
    observeJSON("languages", () => real.call(self)),
  );
  wrapMethod(window, "confirm", (real, self, args) => observe("confirm", () => LIVE && real.apply(self, args)));
  ownLayout();
  ownTextMetrics();
  ownAudioClock();
  ownGamepads();
}

function ownLayout() {
  wrapMethod(Element.prototype, "getBoundingClientRect", (real, self) => {
    const read = () => {
      const { x, y, width, height } = real.call(self);
      return [x, y, width, height];
    };
    return new DOMRect(...observeJSON(`${keyOf(self)}.rect`, read));
  });
  wrapMethod(window, "getComputedStyle", (real, self, args) => {
    const style = real.apply(self, args);
    /** @param {string} name @param {() => string} read */
    const observeStyle = (name, read) => observe(`${keyOf(args[0])}.style${args[1] ?? ""}.${name}`, read);
    return new Proxy(style, {
      get(_, name) {
        const value = style[name];
        if (name === "getPropertyValue") return (/** @type {string} */ of) => observeStyle(of, () => style[name](of));
        if (typeof value === "string") return observeStyle(String(name), () => value);
        return typeof value === "function" && name !== "constructor" ? value.bind(style) : value;
      },
    });
  });
  for (const name of words("activeElement fullscreenElement pointerLockElement elementFromPoint")) {
    /** @type {import("./patch.js").Wrapper} */
    const observeElement = (real, self, args) => {
      const element = real.apply(self, args);
      const path = observeJSON(name, () => pathOf(element));
      return LIVE || self !== document ? element : nodeAt(path);
    };
    if (name === "elementFromPoint") wrapMethod(Document.prototype, name, observeElement);
    else wrapAccessor(Document.prototype, name, "get", observeElement);
  }
}

/** Devices have different fonts. A text is named by its first use, so that the recording does not hold it. */
function ownTextMetrics() {
  const MAX_TEXTS = 2000;
  /** @type {Map<string, object>} */
  const texts = new Map();
  /** @type {WeakMap<object, object>} */
  const textOfMetrics = new WeakMap();
  for (const className of ["CanvasRenderingContext2D", "OffscreenCanvasRenderingContext2D"]) {
    wrapMethod(prototypeOf(className), "measureText", (real, self, args) => {
      const metrics = real.apply(self, args);
      // Browsers write a font's name in different ways, but not its size.
      const key = `${/[\d.]+px/.exec(self.font)} ${args[0]}`;
      if (texts.size > MAX_TEXTS) texts.clear();
      if (!texts.has(key)) texts.set(key, metrics);
      textOfMetrics.set(metrics, texts.get(key) ?? metrics);
      return metrics;
    });
  }
  for (const name of Object.keys(TextMetrics.prototype)) {
    wrapAccessor(TextMetrics.prototype, name, "get", (real, self) =>
      observe(`${nameOf(textOfMetrics.get(self) ?? self, "text")}.${name}`, () => Math.fround(real.call(self))),
    );
  }
}

function ownAudioClock() {
  /** @type {WeakMap<object, number>} */
  const latest = new WeakMap();
  wrapAccessor(prototypeOf("BaseAudioContext"), "currentTime", "get", (real, self) => {
    const key = keyOf(self);
    if (self.state !== "running") return observe(`${key}.currentTime`, () => real.call(self));
    const lead = cellOf(`${key}.lead`);
    const leadMs = observe(lead.key, () => {
      const [now, last] = [Math.round(real.call(self) * 1000 - visit.now), Number(lead.value)];
      return Math.abs(now - last) <= MAX_AUDIO_DRIFT_MS ? last : now;
    });
    const time = Math.max((visit.now + leadMs) / 1000, latest.get(self) ?? 0);
    latest.set(self, time);
    return time;
  });
}

function ownGamepads() {
  /** @param {number} value */
  const steps = (value) => Math.round(value * GAMEPAD_STEPS);
  wrapMethod(Navigator.prototype, "getGamepads", (real, self) => {
    /** @type {(Gamepad | null)[]} */
    const pads = LIVE ? [...real.call(self)] : [];
    const kinds = observeJSON("gamepads", () => pads.map((pad) => pad && { id: pad.id, mapping: pad.mapping }));
    return kinds.map((kind, index) => {
      if (!kind) return null;
      const pad = pads[index];
      const axes = observeJSON(`axes${index}`, () => pad?.axes.map(steps) ?? []);
      // An odd number is a button that is pressed.
      const buttons = observeJSON(
        `buttons${index}`,
        () => pad?.buttons.map((b) => 2 * steps(b.value) + +b.pressed) ?? [],
      );
      return override(Object.create(globals.Gamepad.prototype), {
        ...kind,
        index,
        connected: true,
        timestamp: visit.now,
        vibrationActuator: pad?.vibrationActuator,
        axes: axes.map((axis) => axis / GAMEPAD_STEPS),
        buttons: buttons.map((b) => ({ value: (b >> 1) / GAMEPAD_STEPS, pressed: b % 2 > 0, touched: b > 0 })),
      });
    });
  });
}
