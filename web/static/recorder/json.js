// Writes as JSON the values that JSON.stringify refuses or leaves empty.

/** Copies an object's fields, with the inherited ones that the browser's own objects have. @param {any} object */
export function fieldsOf(object) {
  /** @type {Record<string, unknown>} */
  const fields = {};
  for (const key in object) {
    if (key.endsWith("_ERR")) continue;
    try {
      fields[key] = object[key];
    } catch {
      // Its getter throws.
    }
  }
  return fields;
}

/**
 * A BigInt or an Error becomes text, and a Map or a Set a list. An object that comes again, or after so many, is "…".
 * @param {unknown} value @param {number} maxObjects
 */
export function toJSON(value, maxObjects) {
  const seen = new Set();
  return JSON.stringify(value, (_, inner) => {
    if (typeof inner === "bigint" || inner instanceof Error) return `${inner}`;
    if (typeof inner !== "object" || !inner) return inner;
    if (seen.has(inner) || seen.size > maxObjects) return "…";
    seen.add(inner);
    return Array.isArray(inner) || inner instanceof Map || inner instanceof Set ? [...inner] : fieldsOf(inner);
  });
}
