// Adds and removes the steps of a funnel.

import { button } from "./controls.js";

/**
 * Call it before anything else is added to the steps, since it copies one as the server sent it.
 * @param {HTMLElement} list @param {(step: Element) => void} equip Gives a new step its builder.
 */
export function editSteps(list, equip) {
  const blank = /** @type {Element} */ (list.lastElementChild?.cloneNode(true));
  blank.querySelector(".fault")?.remove();
  const typed = /** @type {HTMLTextAreaElement} */ (blank.querySelector("textarea"));
  for (const name of ["aria-invalid", "aria-describedby", "autofocus", "data-from"]) typed.removeAttribute(name);
  typed.textContent = "";

  const adder = button("Add a step", "Add a step", () => {
    const step = list.appendChild(/** @type {Element} */ (blank.cloneNode(true)));
    equip(step);
    addRemover(step);
    step.querySelector("select")?.focus();
  });
  adder.className = "";
  list.after(adder);

  function renumber() {
    for (const [i, step] of [...list.children].entries()) {
      step.querySelector("legend")?.replaceChildren(`Step ${i + 1}`);
      step.querySelector("textarea")?.setAttribute("aria-label", `Step ${i + 1}, as an expression`);
    }
    adder.hidden = list.childElementCount >= Number(list.dataset.most);
  }
  /** @param {Element} step */
  function addRemover(step) {
    step.append(
      button("Remove", "Remove this step", () => {
        step.remove();
        renumber();
        adder.focus();
      }),
    );
    renumber();
  }

  if (list.childElementCount > 2 && !list.lastElementChild?.querySelector("textarea")?.value)
    list.lastElementChild?.remove();
  for (const step of list.children) addRemover(step);
}
