// Replaces parts of the browser's API. What this browser lacks is left alone.

/** @typedef {(real: Function, self: any, args: any[]) => unknown} Wrapper */

/** @type {[object, string, PropertyDescriptor | undefined][]} */
const originals = [];

/** The window, for the names that TypeScript does not know. @type {any} */
export const globals = window;

/** @param {string} className */
export const prototypeOf = (className) => globals[className]?.prototype;

/** @param {string} list Words with spaces between. */
export const words = (list) => list.split(" ");

/** @param {object} owner @param {string} name @param {PropertyDescriptor} descriptor */
export function define(owner, name, descriptor) {
  originals.push([owner, name, Object.getOwnPropertyDescriptor(owner, name)]);
  Object.defineProperty(owner, name, { configurable: true, ...descriptor });
}

/** @param {object} owner @param {string} name @param {unknown} value */
export const replace = (owner, name, value) => define(owner, name, { value, writable: true });

/**
 * A Proxy keeps the name and the length, and reads as native code, which some libraries look for.
 * @param {any} owner @param {string} name @param {Wrapper} apply
 */
export function wrapMethod(owner, name, apply) {
  if (typeof owner?.[name] === "function") replace(owner, name, new Proxy(owner[name], { apply }));
}

/** @param {any} owner @param {string} name @param {(make: (args: any[]) => any, args: any[]) => object} construct */
export function wrapConstructor(owner, name, construct) {
  if (!owner[name]) return;
  /** @type {ProxyHandler<any>} */
  const handler = {
    construct: (real, args, newTarget) => construct((given) => Reflect.construct(real, given, newTarget), args),
  };
  replace(owner, name, new Proxy(owner[name], handler));
}

/** @param {any} owner @param {string} name @param {"get" | "set"} half @param {Wrapper} apply */
export function wrapAccessor(owner, name, half, apply) {
  const real = owner && Object.getOwnPropertyDescriptor(owner, name)?.[half];
  if (real) define(owner, name, { [half]: new Proxy(real, { apply }) });
}

/** Gives an object fields of its own, which hide its prototype's getters. @template T @param {T} object @param {object} fields */
export function override(object, fields) {
  for (const [name, value] of Object.entries(fields)) {
    Object.defineProperty(object, name, { value, configurable: true, enumerable: true });
  }
  return object;
}

/** Puts back all that has been replaced. */
export function restoreAll() {
  for (const [owner, name, descriptor] of originals.splice(0).reverse()) {
    if (descriptor) Object.defineProperty(owner, name, descriptor);
    else Reflect.deleteProperty(owner, name);
  }
}
