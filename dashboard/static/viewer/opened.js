// Lets an opened file outlast a reload. The server keeps nothing of it, so the tab keeps the last one and sends it again.

const KEY = "tidemark-opened-file";

/** @type {HTMLFormElement | null} */
const shown = document.querySelector("#test form");
try {
  if (shown) keep(new FormData(shown));
  else reopen();
} catch {
  // The file is too large to keep, or storage is off. A reload then asks for it again.
}

/** @param {FormData} form */
function keep(form) {
  const opened = Math.random();
  const build = document.getElementById("viewer")?.dataset.build;
  sessionStorage.removeItem(KEY);
  sessionStorage.setItem(KEY, JSON.stringify({ opened, name: form.get("name"), text: form.get("text"), build }));
  history.replaceState({ opened }, "", location.search || `?tick=${form.get("tick") ?? 0}`);
}

function reopen() {
  const { opened, ...fields } = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
  // The bare address always asks for a file.
  if (!location.search || !opened || opened !== history.state?.opened) return;
  const form = Object.assign(document.createElement("form"), {
    action: location.href,
    method: "post",
    enctype: "multipart/form-data",
  });
  for (const [name, value] of Object.entries(fields))
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  document.body.append(form);
  // Before the page has loaded this replaces its place in the history, so Back still leads away.
  form.submit();
}
