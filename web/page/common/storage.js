// localStorage, sessionStorage and cookies. What the game reads is observed, unless it wrote that itself.

import { hash } from "./hash.js";
import { define, wrapAccessor, wrapMethod } from "./patch.js";
import { isListed, isSecretKey, scrub, secrets } from "./privacy.js";
import { cellOf, observe, observeJSON, visit } from "./visit.js";

/** The recorder's own keys, which the game neither sees nor clears. */
const OWN_KEY = /^tidemark\./;
export const MAX_VALUE_CHARACTERS = 1_000_000;
/** What a rerun reads in place of a secret. */
const STAND_IN = "withheld";

/** A hash of all that the game has stored. */
export let writes = "";

/** Gives an error's name if the work throws, and otherwise "". @param {() => unknown} work */
function failureOf(work) {
  try {
    work();
    return "";
  } catch (error) {
    return /** @type {Error} */ (error).name;
  }
}

/** @param {string} key @param {() => unknown} work It is not done in a rerun, which fails if it did. */
function attempt(key, work) {
  const failure = observe(key, () => (LIVE ? failureOf(work) : ""));
  if (failure) throw new DOMException("The storage is blocked or full.", failure);
}

/** A withheld value is recorded after a NUL, so that the rerun can say what to list. */
const WITHHELD = "\0";

/** @param {string} key @param {string | null} value */
function redact(key, value) {
  if (value === null || (isListed("storage", key) && value.length <= MAX_VALUE_CHARACTERS)) return value;
  if (isSecretKey(key)) secrets.set(key, value);
  if (isSecretKey(key) || value.length > MAX_VALUE_CHARACTERS) return WITHHELD + STAND_IN;
  const clean = scrub(value);
  return clean === value ? value : WITHHELD + clean;
}

/** @param {string} name @param {() => Storage} open Gives the real one. */
function storageMethods(name, open) {
  const real = () => (LIVE ? open() : undefined);
  const realKeys = () => Object.keys(real() ?? {}).filter((key) => !OWN_KEY.test(key));
  /** Keys may hold a player's name, so they are recorded as hashes. @param {string} key */
  const cellName = (key) => `${name} ${hash(key).slice(0, 8)}`;

  /** @param {string} key @param {string | null} value */
  function remember(key, value) {
    Object.assign(cellOf(cellName(key)), { value, known: true });
    if (!isSecretKey(key)) writes = hash(`${writes} ${key} ${value}`);
    else if (value) secrets.set(key, value);
  }

  /** @returns {string[]} */
  const keys = () =>
    JSON.parse(
      observe(
        `${name} keys`,
        () => JSON.stringify(realKeys().sort()),
        (text) => scrub(text),
      ),
    );

  return {
    keys,
    key: (/** @type {number} */ index) => keys()[index] ?? null,
    getItem(/** @type {unknown} */ given) {
      const key = String(given);
      const value = observe(
        cellName(key),
        () => real()?.getItem(key) ?? null,
        (found) => redact(key, found),
      );
      if (LIVE || value?.[0] !== WITHHELD) return value;
      visit.mode.note("withheld", `the stored value ${JSON.stringify(key)} (--record-storage)`);
      return value.slice(1);
    },
    setItem(/** @type {unknown} */ key, /** @type {unknown} */ value) {
      const text = String(value);
      attempt(`${name}.setItem`, () => open().setItem(String(key), text));
      remember(String(key), text);
    },
    removeItem(/** @type {unknown} */ key) {
      real()?.removeItem(String(key));
      remember(String(key), null);
    },
    clear() {
      for (const key of realKeys()) open().removeItem(key);
    },
  };
}

export function ownStorage() {
  /** @type {WeakMap<object, any>} */
  const methodsOf = new WeakMap();
  for (const name of ["localStorage", "sessionStorage"]) {
    const getter = /** @type {() => Storage} */ (Object.getOwnPropertyDescriptor(window, name)?.get);
    const open = () => getter.call(window);
    const methods = storageMethods(name, open);
    const storage = storageObject(methods);
    methodsOf.set(storage, methods);
    define(window, name, {
      get() {
        attempt(`window.${name}`, () => open().length);
        return storage;
      },
    });
  }
  for (const name of ["key", "getItem", "setItem", "removeItem", "clear"]) {
    wrapMethod(Storage.prototype, name, (real, self, args) => (methodsOf.get(self)?.[name] ?? real).apply(self, args));
  }
  ownCookies();
}

/** Gives an object whose properties are the stored values, as a Storage's are. @param {ReturnType<typeof storageMethods>} methods */
function storageObject(methods) {
  /** @param {string | symbol} key @returns {key is string} */
  const isItem = (key) => typeof key === "string" && !(key in Storage.prototype);
  /** @param {string} key */
  const itemOf = (key) => methods.getItem(key) ?? undefined;
  return new Proxy(Object.create(Storage.prototype), {
    get(target, key) {
      if (key === "length") return methods.keys().length;
      return isItem(key) ? itemOf(key) : target[key];
    },
    set(_, key, value) {
      methods.setItem(key, value);
      return true;
    },
    deleteProperty(_, key) {
      methods.removeItem(key);
      return true;
    },
    has: (target, key) => key in target || (isItem(key) && itemOf(key) !== undefined),
    ownKeys: () => [...new Set(methods.keys())],
    // Listing the keys asks for each one's descriptor, which must not read its value.
    getOwnPropertyDescriptor: (_, key) =>
      isItem(key) && methods.keys().includes(key)
        ? { get: () => itemOf(key), enumerable: true, configurable: true }
        : undefined,
  });
}

function ownCookies() {
  wrapAccessor(Document.prototype, "cookie", "get", (real, self) => {
    /** @type {string} */
    const all = LIVE ? real.call(self) : "";
    /** @type {string[]} */
    const kept = [];
    for (const cookie of all.split("; ").filter(Boolean)) {
      const [name] = cookie.split("=");
      if (isListed("cookie", name)) kept.push(cookie);
      else {
        secrets.set(`cookie ${name}`, cookie.slice(name.length + 1));
        visit.mode.note("withheld", `the cookie ${JSON.stringify(name.slice(0, 40))} (--record-cookie)`);
      }
    }
    const recorded = observeJSON("cookies", () => kept);
    return LIVE ? all : recorded.join("; ");
  });
  wrapAccessor(Document.prototype, "cookie", "set", (real, self, args) => LIVE && real.apply(self, args));
}
