// Opens a recording that is dropped on the page, unless the page has a use of its own for the drop.

/** Only a visitor who is signed in has this form, and the viewer of files is beside the search. @type {HTMLFormElement | null} */
const search = document.querySelector("form.search");

/** @param {DragEvent} event */
const isOurs = (event) =>
  search !== null &&
  !event.defaultPrevented &&
  Boolean(event.dataTransfer?.types.includes("Files")) &&
  !(event.target instanceof HTMLInputElement && event.target.type === "file");

// A listener on the window comes after the page's own.
addEventListener("dragover", (event) => {
  if (document.body.classList.toggle("dropping", isOurs(event))) event.preventDefault();
});

addEventListener("dragleave", ({ relatedTarget }) => {
  if (!relatedTarget) document.body.classList.remove("dropping");
});

addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (!isOurs(event)) return;
  event.preventDefault();
  const form = Object.assign(document.createElement("form"), {
    action: new URL("open", search?.action).href,
    method: "post",
    enctype: "multipart/form-data",
    hidden: true,
  });
  const { files } = /** @type {DataTransfer} */ (event.dataTransfer);
  form.append(Object.assign(document.createElement("input"), { type: "file", name: "file", files }));
  document.body.append(form);
  form.submit();
});
