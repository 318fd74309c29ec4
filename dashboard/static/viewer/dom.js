// Short ways to reach and make elements.

/**
 * Finds an element that the page is known to have.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector @param {ParentNode} [within]
 * @returns {T}
 */
export const one = (selector, within = document) => /** @type {T} */ (within.querySelector(selector));

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @returns {T[]}
 */
export const all = (selector) => /** @type {T[]} */ ([...document.querySelectorAll(selector)]);

/** @param {string} tag @param {string} className @param {(Node | string)[]} children Strings stay text. */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** Sets an element's text, and hides it if there is none. @param {HTMLElement} element @param {string} text */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
  element.hidden = !text;
}

/** Whether a click on a link is a plain one, and not one that asks for another tab. @param {MouseEvent} event */
export const isPlain = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
