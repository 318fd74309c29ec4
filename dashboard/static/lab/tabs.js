// The tabs beside the picture: the fields, the JSON and the draft's history.

import { request } from "../request.js";
import { byId, messageOf, settings } from "./page.js";
import { replaceAsStep, save } from "./saving.js";

const NAMES = ["fields", "json", "history"];
const KEY = "tidemark.lab.tab";

/** @param {string} name */
export function showTab(name) {
  for (const each of NAMES) {
    byId(each).hidden = each !== name;
    Object.assign(byId(`${each}-tab`), { ariaSelected: String(each === name), tabIndex: each === name ? 0 : -1 });
  }
  try {
    sessionStorage.setItem(KEY, name);
  } catch {
    // Without storage, a reload shows the first tab.
  }
  if (name === "history") save().then(loadHistory);
}

async function loadHistory() {
  if (byId("history").hidden) return;
  try {
    byId("history").innerHTML = await (await request(settings.history)).text();
  } catch (error) {
    byId("history").textContent = messageOf(error);
  }
}

for (const [i, name] of NAMES.entries()) {
  byId(`${name}-tab`).addEventListener("click", () => showTab(name));
  byId(`${name}-tab`).addEventListener("keydown", ({ key }) => {
    const way = { ArrowLeft: NAMES.length - 1, ArrowRight: 1 }[key];
    if (!way) return;
    const next = NAMES[(i + way) % NAMES.length];
    showTab(next);
    byId(`${next}-tab`).focus();
  });
}
byId("history").addEventListener("outdated", loadHistory);
byId("history").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.dataset.text) replaceAsStep(target.dataset.text);
});

export function showLastTab() {
  try {
    showTab(NAMES.find((name) => name === sessionStorage.getItem(KEY)) ?? NAMES[0]);
  } catch {
    showTab(NAMES[0]);
  }
}
