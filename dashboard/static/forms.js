// Buttons that copy the text before them, forms that ask first, and double clicks.

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    const text = /** @type {Element} */ (button.previousElementSibling);
    try {
      await navigator.clipboard.writeText(text.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // There is no clipboard over plain HTTP.
      getSelection()?.selectAllChildren(text);
      button.textContent = "Selected";
    }
    setTimeout(() => button.replaceChildren("Copy"), 1500);
  });
}

for (const form of document.querySelectorAll("[data-confirm]")) {
  form.addEventListener("submit", (event) => {
    if (!confirm(form.getAttribute("data-confirm") ?? "")) event.preventDefault();
  });
}

// The second click of a double click may land on the next page, where Reopen has taken the place of Resolve.
document.addEventListener("click", (event) => {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  if (event.detail > 1 && button?.form?.method === "post") event.preventDefault();
});
