// The browser's own functions, taken before any of them is replaced.

export const setTimeout = window.setTimeout.bind(window);
export const clearTimeout = window.clearTimeout.bind(window);
export const setInterval = window.setInterval.bind(window);
export const requestAnimationFrame = window.requestAnimationFrame.bind(window);
export const fetch = window.fetch.bind(window);
export const random = window.Math.random;
export const dateNow = window.Date.now;
export const performanceNow = window.performance.now.bind(window.performance);
export const getRandomValues = window.crypto.getRandomValues.bind(window.crypto);

const { addEventListener } = EventTarget.prototype;

/**
 * Listens in the capture phase, which comes before the game's listeners if those are added later.
 * @param {EventTarget} target @param {string} type @param {(event: any) => void} listener @param {boolean} [passive]
 */
export function listen(target, type, listener, passive = true) {
  addEventListener.call(target, type, listener, { capture: true, passive });
}

const { port1, port2 } = new MessageChannel();
/** @type {(() => void)[]} */
const tasks = [];
port1.onmessage = () => tasks.shift()?.();

/** Runs a function in a task of its own, without the least delay that a timer has. @param {() => void} task */
export function queueTask(task) {
  tasks.push(task);
  port2.postMessage(0);
}
