// What the inbox's pages do once scripts are on. Each works without it.

import "../forms.js";
import "./keep.js";

for (const recording of document.querySelectorAll("[data-recording]")) {
  recording.textContent = new URL(recording.getAttribute("data-recording") ?? "", location.href).href;
  recording.classList.add("address");
}

const all = document.querySelector("[data-choose-all]");
if (all instanceof HTMLInputElement && all.form) {
  const { form } = all;
  const boxes = [...form.querySelectorAll("input")].filter(({ name }) => name === "id");
  form.addEventListener("change", ({ target }) => {
    for (const box of target === all ? boxes : []) box.checked = all.checked;
    const chosen = boxes.filter(({ checked }) => checked).length;
    all.checked = chosen === boxes.length;
    all.indeterminate = chosen > 0 && !all.checked;
    form.querySelector("[data-chosen]")?.replaceChildren(`${chosen} chosen`);
  });
}
