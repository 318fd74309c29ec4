// What the recorder keeps in localStorage: the player's id and choice of uploads.

const ID_BYTES = 16;

/** The settings that storage refused. They last as long as the page. @type {Map<string, string>} */
const unsavedSettings = new Map();

/** @param {string} name */
export function readSetting(name) {
  try {
    return unsavedSettings.get(name) ?? localStorage.getItem(`tidemark.${name}`);
  } catch {
    return null;
  }
}

/** @param {string} name @param {string} value */
export function writeSetting(name, value) {
  try {
    localStorage.setItem(`tidemark.${name}`, value);
    unsavedSettings.delete(name);
  } catch {
    unsavedSettings.set(name, value);
  }
  return value;
}

/** Gives 32 random hexadecimal digits. crypto.randomUUID is missing over plain HTTP. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(ID_BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export const playerId = () => readSetting("player") ?? writeSetting("player", randomId());

/** It is read each time, because another tab may change it. */
export const uploadsAllowed = () => readSetting("uploads") !== "off";

/** @param {boolean} allowed */
export const setUploadsAllowed = (allowed) => writeSetting("uploads", allowed ? "on" : "off");
