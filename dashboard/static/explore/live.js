// Polls for each element that has a URL in data-live, for as long as it has an interval in data-pause.

import { pageOf, Refusal, request } from "../request.js";

const RETRY_MS = 5000;

/** The markup that each part was last given. @type {WeakMap<Element, string>} */
const given = new WeakMap();

// A link that is replaced between the press and the release gets no click.
let pressed = false;
for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
  addEventListener(type, () => {
    pressed = type === "pointerdown";
  });
}

/** Replaces a part, and keeps what was open, scrolled or in focus. @param {Element} part @param {Element} fresh */
function replace(part, fresh) {
  if (given.get(part) === fresh.innerHTML) return;
  given.set(part, fresh.innerHTML);
  /** @param {string} selector */
  const all = (selector) => /** @type {HTMLElement[]} */ ([...part.querySelectorAll(selector)]);
  const open = all("details").map((details) => details.hasAttribute("open"));
  const scrolled = all(".table").map(({ scrollTop }) => scrollTop);
  const focused = all("a, summary, button").findIndex((control) => control.matches(":focus"));
  part.replaceChildren(...fresh.childNodes);
  for (const [i, details] of all("details").entries()) details.toggleAttribute("open", open[i] ?? false);
  for (const [i, table] of all(".table").entries()) table.scrollTop = scrolled[i] ?? 0;
  all("a, summary, button")[focused]?.focus({ preventScroll: true });
}

/** @param {HTMLElement} element */
async function refresh(element) {
  const page = await pageOf(await request(element.dataset.live ?? ""));
  const fresh = /** @type {HTMLElement} */ (page.querySelector("[data-live]"));
  // The last answer is shown whatever the pointer does, since no other will follow it.
  if (pressed && fresh.dataset.pause) return;
  for (const [i, part] of [...element.children].entries()) replace(part, fresh.children[i]);
  if (fresh.dataset.pause) element.dataset.pause = fresh.dataset.pause;
  else delete element.dataset.pause;
}

/** @param {HTMLElement} element */
async function follow(element) {
  for (const part of element.children) given.set(part, part.innerHTML);
  const alert = Object.assign(document.createElement("p"), { className: "field-error", role: "alert" });
  while (element.dataset.pause) {
    const pause = Math.max(Number(element.dataset.pause), alert.isConnected ? RETRY_MS : 0);
    await new Promise((resolve) => setTimeout(resolve, pause));
    // A hidden tab skips the slow polls of pinned answers, but still follows a running job.
    if (document.hidden && pause > RETRY_MS) continue;
    try {
      await refresh(element);
      alert.remove();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      alert.textContent = error.message;
      element.firstElementChild?.append(alert);
    }
  }
}

for (const element of document.querySelectorAll("[data-live]")) follow(/** @type {HTMLElement} */ (element));
