// What the analytics pages do once scripts are on. Each works without it.

import "./tooltip.js";

/** The filters that mean nothing once another has changed. */
const dependents = new Map([
  ["game", ["level", "revision", "build", "measure", "where", "spot", "release"]],
  ["level", ["revision", "spot"]],
  ["b.game", ["b.level", "b.revision", "b.build"]],
  ["b.level", ["b.revision"]],
]);

// This captures, so that it comes before dashboard.js submits the form.
document.addEventListener(
  "change",
  ({ target }) => {
    if (!(target instanceof HTMLSelectElement)) return;
    for (const field of target.form?.elements ?? []) {
      if (!(field instanceof HTMLInputElement || field instanceof HTMLSelectElement)) continue;
      if (dependents.get(target.name)?.includes(field.name)) field.value = "";
      // Without its fields, the second selection follows the first to another game.
      if (target.name === "game" && field.name.startsWith("b.")) field.disabled = true;
    }
  },
  true,
);

const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
for (const select of document.querySelectorAll("select[name$=tz]")) {
  if (!(select instanceof HTMLSelectElement) || !ownZone?.includes("/")) continue;
  const option = [...select.options].find(({ value }) => value === ownZone) ?? new Option("", ownZone);
  const chosen = select.value;
  option.text = `${ownZone} (yours)`;
  select.add(option, 1);
  select.value = chosen;
}

// An address holds only the filters that were chosen. Whose games count by default differs from game to game, so that
// stays out until it is changed. In the second selection an empty field means "any", and so it stays in.
document.addEventListener("formdata", ({ target, formData }) => {
  if (!(target instanceof HTMLFormElement) || !target.closest(".selection")) return;
  const players = target.elements.namedItem("players");
  const untouched = players instanceof HTMLSelectElement && players.selectedOptions[0]?.defaultSelected;
  if (untouched && !new URLSearchParams(location.search).get("players")) formData.delete("players");
  for (const name of new Set(formData.keys())) {
    if (name.startsWith("b.")) continue;
    const values = formData.getAll(name);
    formData.delete(name);
    for (const value of values) if (value) formData.append(name, value);
  }
});

for (const current of document.querySelectorAll(":is(.tabs, .chooser) > [aria-current]")) {
  const row = current.parentElement;
  const [inner, outer] = [current, row ?? current].map((element) => element.getBoundingClientRect());
  row?.scrollBy(inner.left - outer.left - (outer.width - inner.width) / 2, 0);
}

const downloads = document.querySelector(".downloads");
document.addEventListener("click", ({ target }) => {
  if (target instanceof Element && !target.closest(".downloads summary")) downloads?.removeAttribute("open");
});
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") downloads?.removeAttribute("open");
});
