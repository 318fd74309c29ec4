// Lets the browser's Back close a replay, by giving the replay an entry of its own in the history.

/** @type {(() => void) | undefined} */
let onBack;
/** The step back that `releaseBack` has asked for, until it is taken. @type {Promise<void> | undefined} */
let releasing;

addEventListener("popstate", () => {
  const handler = onBack;
  onBack = releasing = undefined;
  handler?.();
});

/** Makes the next Back run a handler instead of leaving the page. @param {() => void} handler */
export function catchBack(handler) {
  if (!onBack) history.pushState(null, "");
  onBack = handler;
}

/** Undoes `catchBack`, unless Back has been pressed. The address may be changed once it resolves. @returns {Promise<void>} */
export function releaseBack() {
  if (!onBack) return Promise.resolve();
  releasing ??= new Promise((resolve) => {
    onBack = resolve;
    history.back();
  });
  return releasing;
}
