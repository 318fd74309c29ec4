// What the Explore pages do once scripts are on. Each works without it, by typing and reloading.

import "../analytics/tooltip.js";
import { builders } from "./builders.js";
import { complete } from "./completion.js";
import { keepInStep } from "./controls.js";
import "./live.js";
import { editSteps } from "./steps.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("question"));

/** Gives each expression within an element its builder and its completion. @param {Element} within */
function equip(within) {
  for (const fieldset of within.querySelectorAll("fieldset")) {
    const typed = /** @type {HTMLTextAreaElement} */ (fieldset.querySelector("textarea"));
    keepInStep(typed, builders[fieldset.dataset.builder ?? ""]);
    complete(typed);
  }
}

const steps = /** @type {HTMLElement | null} */ (form.querySelector(".steps"));
if (steps) editSteps(steps, equip);
equip(form);

// The server counts code points, and a selection counts UTF-16 units.
const wrong = /** @type {HTMLTextAreaElement | null} */ (form.querySelector("[data-from]"));
if (wrong) {
  /** @param {string | undefined} place */
  const offset = (place) => [...wrong.value].slice(0, Number(place)).join("").length;
  wrong.setSelectionRange(offset(wrong.dataset.from), offset(wrong.dataset.to));
  wrong.focus();
}

// A question about turns cannot count events.
const unit = /** @type {HTMLSelectElement | null} */ (form.querySelector("[name=count]"));
form.addEventListener("input", ({ target }) => {
  const aboutTurns = target instanceof HTMLTextAreaElement && /\b(turn|facts|state|before)\./.test(target.value);
  if (unit?.value === "events" && aboutTurns) unit.value = "";
});

// An address holds only what was chosen. An empty condition or step stays, to say that something was asked.
form.addEventListener("formdata", ({ formData }) => {
  for (const name of new Set(formData.keys())) {
    const values = formData.getAll(name).filter(Boolean);
    if (values.length === 0 && ["where", "step"].includes(name)) values.push("");
    formData.delete(name);
    for (const value of values) formData.append(name, value);
  }
});

// A form that leads to the address that is open already would only scroll.
form.addEventListener("submit", (event) => {
  const query = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  if (`${location.pathname}${location.search}` !== `${new URL(form.action).pathname}?${query}`) return;
  event.preventDefault();
  location.hash = "answer";
  location.reload();
});
