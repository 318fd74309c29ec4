// Lets the browser's Back close a replay, by giving the replay an entry of its own in the history.

/** @type {(() => void) | undefined} */
let onBack;

addEventListener("popstate", () => {
  const handler = onBack;
  onBack = undefined;
  handler?.();
});

/** Makes the next Back run a handler instead of leaving the page. @param {() => void} handler */
export function catchBack(handler) {
  if (!onBack) history.pushState(null, "");
  onBack = handler;
}

/** Undoes `catchBack`, unless Back has been pressed. The address may be changed once it resolves. @returns {Promise<void>} */
export function releaseBack() {
  return new Promise((resolve) => {
    if (!onBack) return resolve();
    onBack = resolve;
    history.back();
  });
}
