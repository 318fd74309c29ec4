// Names a place in the document, so that a rerun finds the same one.
//
// A path begins at the window, the document or an id. Then come pairs: a tag, and the place among the siblings that
// have it. So the elements that an extension adds seldom change a path.

/** @typedef {(string | number)[]} Path */

const SHADOW = "#shadow";

/** Gives an empty path for what is not in the document. @param {any} node @returns {Path} */
export function pathOf(node) {
  if (node === window) return ["window"];
  if (node === document) return ["document"];
  if (!(node instanceof Node) || !node.isConnected) return [];
  if (node instanceof ShadowRoot) return [...pathOf(node.host), SHADOW, 0];
  if (!(node instanceof Element)) return pathOf(node.parentNode);
  const id = node.getAttribute("id");
  if (id && document.getElementById(id) === node) return [`#${id}`];
  let place = 0;
  for (let other = node.previousElementSibling; other; other = other.previousElementSibling) {
    if (other.localName === node.localName) place++;
  }
  return [...pathOf(node.parentNode), node.localName, place];
}

/** @param {Path} path @returns {any} The node, or null. */
export function nodeAt([root = "", ...pairs]) {
  /** @type {any} */
  let node = { window, document }[root] ?? document.getElementById(`${root}`.slice(1));
  for (let i = 0; node && i < pairs.length; i += 2) {
    const [tag, place] = pairs.slice(i);
    node = tag === SHADOW ? node.shadowRoot : [...node.children].filter((child) => child.localName === tag)[+place];
  }
  return node ?? null;
}
