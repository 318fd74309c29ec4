// A quick 64-bit hash of text. It tells states apart, and is no defence against a forger.

/** Spreads each bit of a 32-bit number over all of them. @param {number} word */
export function scramble(word) {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** Gives 16 hexadecimal digits. @param {string} text */
export function hash(text) {
  let high = 0x811c9dc5;
  let low = text.length;
  for (let i = 0; i < text.length; i++) {
    high = Math.imul(high ^ text.charCodeAt(i), 0x01000193);
    low = Math.imul((low << 5) + (low >>> 27) + high, 0x9e3779b1);
  }
  return [high + scramble(low), low + scramble(high)]
    .map((word) => scramble(word).toString(16).padStart(8, "0"))
    .join("");
}
