// Keeps the tuner's choice of fields to those that the draft has a value for.

import { onChecked } from "./checker.js";

const choice = document.querySelector("#goal [name=field]");

onChecked(({ tunable }, isCurrent) => {
  if (!(choice instanceof HTMLSelectElement) || !tunable || !isCurrent) return;
  const paths = tunable.fields.map(({ path }) => path);
  if (paths.join() === Array.from(choice.options, ({ value }) => value).join()) return;
  const chosen = paths.includes(choice.value) ? choice.value : tunable.likeliest;
  choice.replaceChildren(...tunable.fields.map(({ path, title }) => new Option(title, path)));
  choice.value = chosen;
});
