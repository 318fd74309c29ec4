// What the analytics pages do once scripts are on. Each works without it.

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

const tabs = document.querySelector(".tabs");
const currentTab = tabs?.querySelector("[aria-current]");
if (tabs && currentTab instanceof HTMLElement) {
  tabs.scrollLeft = currentTab.offsetLeft - (tabs.clientWidth - currentTab.offsetWidth) / 2;
}

// A browser's own tooltip is slow to come, so a mark's <title> is shown here instead.
const tooltip = Object.assign(document.createElement("div"), { className: "tooltip", hidden: true });
document.querySelector("main")?.append(tooltip);

document.addEventListener("pointermove", ({ target, clientX, clientY }) => {
  const mark = target instanceof Element ? target.closest(".datum") : null;
  tooltip.hidden = !(mark instanceof SVGElement);
  if (!(mark instanceof SVGElement)) return;
  const title = mark.querySelector("title");
  mark.dataset.tooltip ??= title?.textContent ?? "";
  title?.remove();
  tooltip.textContent = mark.dataset.tooltip;
  tooltip.style.left = `${Math.max(4, Math.min(clientX + 14, innerWidth - tooltip.offsetWidth - 20))}px`;
  tooltip.style.top = `${Math.max(4, clientY - tooltip.offsetHeight - 12)}px`;
});

for (const type of ["scroll", "keydown", "pointercancel"]) {
  document.addEventListener(type, () => {
    tooltip.hidden = true;
  });
}
