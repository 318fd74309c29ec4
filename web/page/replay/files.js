// Leads the game's addresses to the build's files, and runs an added script only in its step.

import { globals, prototypeOf, wrapAccessor, wrapConstructor, wrapMethod } from "../common/patch.js";
import { watch } from "../common/sources.js";
import { nameOf, visit } from "../common/visit.js";
import { ranEarly } from "./steps.js";
import { arrival, track } from "./waiting.js";

const script = /** @type {HTMLScriptElement} */ (document.currentScript);
/** Where this frame has the build's folder. */
const folder = new URL(".", script.src);
/** Where the player had it. */
let root = folder;

/** It stands for an image from outside the build, since drawing one that has failed would throw. */
const BLANK_IMAGE = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='1' height='1'/%3E";

/** Gives an address as the player's browser understood it. @param {unknown} address */
export function playersURL(address) {
  const url = new URL(`${address}`, document.baseURI);
  if (url.href.startsWith(folder.href)) return new URL(`./${url.href.slice(folder.href.length)}`, root);
  return url.protocol === folder.protocol && url.origin === folder.origin
    ? new URL(url.pathname + url.search, root)
    : url;
}

export const playersOrigin = () => root.origin;

/** Gives the address at which this frame can load something, or "" if it is outside the build. @param {unknown} address */
export function localAddress(address) {
  if (!URL.canParse(`${address}`, document.baseURI)) return "";
  const { href, protocol } = playersURL(address);
  if (protocol === "data:" || protocol === "blob:") return href;
  return href.startsWith(root.href) ? folder.href + href.slice(root.href.length) : "";
}

/** Gives an address for a message, without its query. @param {unknown} address */
export function shortAddress(address) {
  const { origin, pathname } = playersURL(address);
  return origin === root.origin ? pathname : origin + pathname;
}

/** Each starts an added script. @type {WeakMap<object, () => Promise<unknown>>} */
export const heldScripts = new WeakMap();

/** @param {any} element @param {unknown} address @param {(address: string) => void} set */
function setAddress(element, address, set) {
  const tag = element.localName;
  if (!address || !/^(img|script|link|audio|video|source)$/.test(tag)) return set(`${address}`);
  const local = localAddress(address);
  // This frame has no origin, so without CORS an image would taint a canvas and a script would hide its errors.
  element.crossOrigin = "anonymous";
  if (tag === "script") {
    const load = arrival(element, "load", "error");
    for (const type of ["load", "error"]) watch(element, type);
    if (local && ranEarly.has(nameOf(element, "source"))) return set(local);
    heldScripts.set(element, async () => {
      if (local) set(local);
      if (local && element.isConnected) await load;
    });
    return;
  }
  if (tag === "img") {
    element.loading = "eager";
    track(arrival(element, "load", "error"));
    if (!local) visit.mode.note("unowned", `the image ${shortAddress(address)}, outside the build`);
  }
  if (tag === "link") styleLoads.set(element, arrival(element, "load", "error"));
  set(local || (tag === "img" ? BLANK_IMAGE : "data:,"));
}

/** @type {WeakMap<object, Promise<unknown>>} */
export const styleLoads = new WeakMap();

/** @param {string} playersRoot */
export function leadToFiles(playersRoot) {
  root = new URL(playersRoot);
  const properties = {
    HTMLImageElement: "src",
    HTMLScriptElement: "src",
    HTMLMediaElement: "src",
    HTMLSourceElement: "src",
    HTMLLinkElement: "href",
  };
  for (const [className, name] of Object.entries(properties)) {
    wrapAccessor(prototypeOf(className), name, "set", (real, self, [address]) =>
      setAddress(self, address, (local) => real.call(self, local)),
    );
  }
  wrapMethod(Element.prototype, "setAttribute", (real, self, [name, value]) =>
    name === (self.localName === "link" ? "href" : "src")
      ? setAddress(self, value, (local) => real.call(self, name, local))
      : real.call(self, name, value),
  );
  for (const className of ["HTMLImageElement", "HTMLScriptElement"]) {
    wrapAccessor(
      prototypeOf(className),
      "crossOrigin",
      "set",
      (real, self) => self.crossOrigin || real.call(self, "anonymous"),
    );
  }
  wrapConstructor(globals, "Audio", (make, [address]) => Object.assign(make([]), address && { src: address }));
  wrapConstructor(globals, "FontFace", (make, [family, source, ...rest]) => {
    const local =
      typeof source === "string"
        ? source.replace(/url\((['"]?)(.*?)\1\)/g, (_, __, address) => `url("${localAddress(address)}")`)
        : source;
    return make([family, local, ...rest]);
  });

  // Some browsers take only one import map, and the page's own matters more.
  if ("importMap" in script.dataset) return;
  const imports = { [folder.pathname]: folder.pathname, [root.pathname]: folder.pathname };
  const map = Object.assign(document.createElement("script"), {
    type: "importmap",
    textContent: JSON.stringify({ imports }),
  });
  script.after(map);
  map.remove();
}
