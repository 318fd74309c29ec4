// Answers the game's promises and requests in their recorded steps, from the build's files or the recording.

import { fetch } from "../common/native.js";
import { override, replace, wrapAccessor, wrapMethod } from "../common/patch.js";
import { ANSWER, isRecorded } from "../common/requests.js";
import { newName, observe, observeJSON, outside, visit } from "../common/visit.js";
import { localAddress, playersOrigin, playersURL, shortAddress } from "./files.js";
import { ranEarly } from "./steps.js";
import { arrival, loaded, track } from "./waiting.js";

/** What the game gets for an answer that was not recorded. Many games carry on with it. */
const EMPTY_ANSWER = "{}";

/** Each finishes its real call, and gives the function that settles the game's promise. @type {Map<string, (failure: string) => Promise<() => void>>} */
export const heldPromises = new Map();

/** Each starts a module that the game has asked for. @type {Set<() => unknown>} */
export const heldModules = new Set();

/** @type {import("../common/promises.js").Hold} */
export const hold = (name, start, kind) =>
  new Promise((resolve, reject) => {
    /** @type {() => void} */
    let settle = () => resolve(undefined);
    /** @type {unknown} */
    let error;
    const run = () =>
      start().then(
        (value) => {
          settle = () => resolve(value);
        },
        (thrown) => {
          error = thrown;
          settle = () => reject(thrown);
        },
      );
    let running = kind === "computed" || ranEarly.has(name) ? run() : undefined;
    if (running && kind === "module") track(running);
    const runOnce = () => {
      heldModules.delete(runOnce);
      running ??= run();
      return running;
    };
    if (!running && kind === "module") heldModules.add(runOnce);
    heldPromises.set(name, async (failure) => {
      heldPromises.delete(name);
      // A module that could not be fetched gave a TypeError, and never ran.
      if (running || (kind === "module" && failure !== "TypeError")) await loaded(runOnce());
      heldModules.delete(runOnce);
      return failure ? () => reject(error ?? errorNamed(failure)) : settle;
    });
  });

/** @param {string} name */
function errorNamed(name) {
  const message = "This failed when the game was played.";
  return name === "TypeError" ? new TypeError(message) : new DOMException(message, name);
}

/** @param {unknown} address @param {number} status The recorded one. */
function noteWithheld(address, status) {
  if (status > 0 && status !== 404)
    visit.mode.note("withheld", `the answer of ${shortAddress(address)} (--record-url)`);
}

/** @param {unknown} address */
const isListedAddress = (address) =>
  URL.canParse(`${address}`, document.baseURI) && isRecorded(playersURL(address), playersOrigin());

/** Gives where to load a request's answer from, or "" if it cannot be a file. @param {unknown} address */
const fileFor = (address, method = "GET") =>
  /^(GET|HEAD)$/i.test(method) && !isListedAddress(address) ? localAddress(address) : "";

export function replayNetwork() {
  replace(window, "fetch", (/** @type {any} */ input, /** @type {RequestInit} */ options) => {
    const address = input?.url ?? input;
    const file = fileFor(address, options?.method ?? input?.method);
    const start = async () => (file ? fetch(file).catch(() => undefined) : undefined);
    return hold(newName("fetch"), start, "computed").then((/** @type {Response | undefined} */ real) => {
      const [status, type] = observeJSON("response", () => [real?.status ?? 404, ""]);
      const body = isListedAddress(address) ? observe(ANSWER, () => null) : null;
      if (real?.ok && status === real.status) return real;
      if (body === null) noteWithheld(address, status);
      if (status === 0) return Response.error();
      const isEmpty = [204, 205, 304].includes(status);
      const response = new Response(isEmpty ? null : (body ?? EMPTY_ANSWER), {
        status,
        headers: { "Content-Type": `${type}` },
      });
      return override(response, { url: playersURL(address).href });
    });
  });
  replayRequests();
}

function replayRequests() {
  /** @type {WeakMap<object, unknown>} */
  const addresses = new WeakMap();
  const request = XMLHttpRequest.prototype;
  wrapMethod(request, "open", (real, self, [method, address, ...rest]) => {
    addresses.set(self, address);
    real.call(self, "GET", fileFor(address, method) || "data:,", ...rest.slice(0, 1));
  });
  // A header or a cookie would make the request one that the build's files refuse.
  replace(request, "setRequestHeader", () => {});
  wrapAccessor(request, "withCredentials", "set", () => {});
  wrapMethod(request, "send", (real, self) => {
    track(arrival(self, "loadend"));
    real.call(self);
  });
  for (const name of ["response", "responseText"]) {
    wrapAccessor(request, name, "get", (real, self) => {
      const address = addresses.get(self);
      const isFile = outside(() => self.status === 200) && (self.responseURL !== "data:," || address === "data:,");
      if (isFile || address === undefined) return real.call(self);
      const body = isListedAddress(address) ? observe(ANSWER, () => null) : null;
      if (body === null) noteWithheld(address, 200);
      if (self.responseType === "json") return JSON.parse(body ?? EMPTY_ANSWER);
      return /^(text)?$/.test(self.responseType) ? (body ?? EMPTY_ANSWER) : real.call(self);
    });
  }
}
