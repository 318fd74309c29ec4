// Keeps a draft in the browser, one for each level that it may start from.

/** @param {string} name */
const keyOf = (name) => `tidemark.draft.${name}`;

/** @param {string} name @returns {string | null} */
export function loadDraft(name) {
  try {
    return localStorage.getItem(keyOf(name));
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string | null} text Null drops the draft.
 * @returns {boolean} False if storage is refused or full.
 */
export function saveDraft(name, text) {
  try {
    if (text === null) localStorage.removeItem(keyOf(name));
    else localStorage.setItem(keyOf(name), text);
    return true;
  } catch {
    return false;
  }
}

/** Saves text as a file named after its level. @param {string} text @param {string} name */
export function download(text, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = `${name.replace(/[^\p{L}\p{N}_]+/gu, "-").replace(/^-|-$/g, "") || "level"}.json`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
