// Decides which private values are recorded. The developer lists any that the defaults leave out.

/** @typedef {"storage" | "cookie" | "query" | "url"} ListKind */

const SECRET_WORDS =
  "token|secret|passw|pwd|credential|auth(?!or)|jwt|bearer|session.?id|api.?key|private.?key|access.?key|csrf|xsrf|e.?mail";
const SECRET_NAME = new RegExp(`${SECRET_WORDS}|^(sid|session|key|pass|login)$`, "i");
/** A member of a JSON object that has a secret's name and a text for its value, also within another JSON text. */
const SECRET_MEMBER = new RegExp(`((?:${SECRET_WORDS})\\w*(\\\\*)"\\s*:\\s*\\2")(?:(?!\\2")(?:\\\\.|[^"]))+`, "gi");
const SECRET_TEXT = /eyJ[\w-]{8,}\.[\w-]+\.[\w-]*|\bBearer [\w.~+/=-]+|[\w.+-]{1,64}@[\w-]+\.[a-z]{2,}/g;
const MIN_SECRET_LENGTH = 4;
const MASK = "…";

/** The patterns that the developer has listed. In one, "*" stands for any text. @type {Partial<Record<ListKind, string[]>>} */
export const listed = {};

/** The latest private value from each source, to be kept out of other texts. @type {Map<unknown, string>} */
export const secrets = new Map();

/** @param {ListKind} kind @param {string} name */
export const isListed = (kind, name) =>
  (listed[kind] ?? []).some((pattern) =>
    new RegExp(`^${pattern.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`).test(name),
  );

/** @param {string} key */
export const isSecretKey = (key) => SECRET_NAME.test(key) && !isListed("storage", key);

/** Masks the known secrets in a text, and what looks like one. @param {string} text */
export function scrub(text) {
  let clean = text.replace(SECRET_MEMBER, `$1${MASK}`).replace(SECRET_TEXT, MASK);
  for (const secret of secrets.values()) {
    if (secret.length >= MIN_SECRET_LENGTH) clean = clean.replaceAll(secret, MASK);
  }
  return clean;
}
