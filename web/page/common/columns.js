// Writes a list of whole numbers as text: one character for a number from -16 to 15, and one more for each five bits.

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
/** A digit of this value or more says that another follows. */
const BASE = 32;

/** Zeros at the end are left out. @param {number[]} numbers */
export function encodeColumn(numbers) {
  let text = "";
  for (const number of numbers.slice(0, numbers.findLastIndex(Boolean) + 1)) {
    let rest = number < 0 ? -2 * number - 1 : 2 * number;
    for (; rest >= BASE; rest = Math.floor(rest / BASE)) text += DIGITS[BASE + (rest % BASE)];
    text += DIGITS[rest];
  }
  return text;
}

/** Gives a function that reads the next number, which is 0 past the end. */
export function columnReader(text = "") {
  let at = 0;
  return () => {
    let folded = 0;
    for (let scale = 1; at < text.length; scale *= BASE) {
      const digit = DIGITS.indexOf(text[at++]);
      folded += (digit % BASE) * scale;
      if (digit < BASE) break;
    }
    return folded % 2 ? -(folded + 1) / 2 : folded / 2;
  };
}

/**
 * A column holds each number's difference from a guess. That is its last number, but 0 for a step's kind and its time
 * since the step before, and a moving pointer is expected to keep its speed.
 */
export function guesser() {
  /** @type {Record<string, number>} */
  const last = {};
  /** @type {Record<string, number>} */
  const speeds = {};
  /**
   * @param {string} column @param {string | undefined} eventType
   * @param {(guess: number) => number} correct Gives the true number.
   */
  return (column, eventType, correct) => {
    const moves = eventType === "pointermove" && (column === "X" || column === "Y");
    const from = last[column] ?? 0;
    const number = correct(from + (moves ? (speeds[column] ?? 0) : 0));
    if (moves) speeds[column] = number - from;
    if (column !== "kind" && column !== "wait") last[column] = number;
    return number;
  };
}
