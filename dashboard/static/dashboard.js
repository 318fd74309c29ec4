// What every dashboard page does once scripts are on. Each page works without it.

import "./drop.js";

document.addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.closest("input:not([type=range]), textarea, select");
  const search = document.getElementById("search");
  if (event.key !== "/" || typing || !search) return;
  event.preventDefault();
  search.focus();
});

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement && target.form?.matches(".filters")) target.form.requestSubmit();
});

// The server knows no visitor's time zone.
for (const time of document.querySelectorAll("time[title]")) {
  time.setAttribute("title", new Date(time.getAttribute("datetime") ?? "").toLocaleString());
}
