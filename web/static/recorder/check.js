// Refuses the lines that the server would, while the caller can still be told. A test holds the two to each other.

/** @import { Line } from "../recorder.js" */

/** What a value must be, in words and as a test. @typedef {[wanted: string, accepts: (value: any) => unknown]} Rule */

export const MAX_TICK = 20_736_000;
export const MAX_REPORT_CHARACTERS = 2000;
const MAX_LINE_BYTES = 262_144;
const MAX_LEVEL_BYTES = 65_536;
const MAX_NESTING = 24;

/** @param {string} text */
const countBytes = (text) => (text.length < 10_000 ? text.length : new Blob([text]).size);

/** @param {unknown} value @returns {number} */
const nesting = (value) =>
  Object(value) === value
    ? 1 + Object.values(Object(value)).reduce((most, item) => Math.max(most, nesting(item)), 0)
    : 0;

/** @param {any} value */
const isWhole = (value) => /^"? *-?\d+ *"?$/.test(JSON.stringify(value)) && Number.isSafeInteger(+value);

/** @param {string} wanted @param {RegExp} pattern @returns {Rule} */
const textRule = (wanted, pattern) => [wanted, (value) => typeof value === "string" && pattern.test(value.trim())];
/** @param {number} digits */
const hexRule = (digits) => textRule(`${digits} hexadecimal digits`, new RegExp(`^[0-9a-f]{${digits}}$`, "i"));

/** @type {Rule} */
const WHOLE = ["a whole number", isWhole];
/** @type {Rule} */
const LIST = ["a list of up to 16 whole numbers", (value) => value.every?.(isWhole) && value.length <= 16];
const LABEL = textRule("text of up to 128 characters", /^.{0,128}$/su);
const ID = hexRule(32);
const CLAIM = { score: WHOLE, hash: hexRule(16) };

/** For each type of line, its rules and the fields that it must have. @type {Record<string, [Record<string, Rule>, string?]>} */
const TYPES = {
  start: [
    {
      format: ["1", (value) => isWhole(value) && +value === 1],
      id: ID,
      player: ID,
      parent: ID,
      build: hexRule(64),
      game: textRule("a name", /^.{1,128}$/su),
      seed: [
        "a whole number below 2^64",
        (value) => /^"? *\d+ *"?$/.test(JSON.stringify(value)) && BigInt(value) < 2 ** 64,
      ],
      level: ["a name, or an object of up to 64 KB with numbers below 2^63", isLevel],
      bot: LABEL,
      release: LABEL,
      sandbox: LABEL,
    },
    "id game seed",
  ],
  input: [{ action: LABEL, args: LIST }, "tick action"],
  turn: [{ ...CLAIM, turn: WHOLE, piece: WHOLE, landed: LIST, popped: WHOLE, fallen: WHOLE }, "tick turn score hash"],
  end: [
    { ...CLAIM, outcome: textRule("won, lost, quit or crashed", /^(won|lost|quit|crashed)$/i) },
    "tick outcome score hash",
  ],
  report: [{ text: ["up to 2000 characters", (text) => !text.trim || [...text].length <= MAX_REPORT_CHARACTERS] }],
  error: [{}],
  perf: [{}],
  event: [{}],
  identify: [{}],
};

/** @param {any} value */
function isLevel(value) {
  let fits = true;
  const text = JSON.stringify(value, (_, item) => {
    fits &&= typeof item !== "number" || Math.abs(item) < 2 ** 63;
    return item;
  });
  return fits && /^["{]/.test(text) && countBytes(text) <= MAX_LEVEL_BYTES;
}

/** @param {string} cause @returns {never} */
export function refuse(cause) {
  throw new TypeError(`Tidemark cannot record this: ${cause}`);
}

/**
 * Gives a line's fields as the server reads them, with their names and the type in lower case.
 * @param {string} text @returns {Line}
 * @throws {TypeError} with the cause, if the server would refuse the line.
 */
export function checkLine(text) {
  const given = JSON.parse(text);
  if (countBytes(text) > MAX_LINE_BYTES || nesting(given) > MAX_NESTING) refuse("a line is at most 256 KB and 24 deep");
  const line = Object.create(null);
  for (const [key, value] of Object.entries(given)) {
    const name = key.trim().toLowerCase();
    if (name in line) refuse(`"${name}" is given twice`);
    line[name] = value;
  }
  /** @param {string} name @param {Rule} rule */
  const checkField = (name, [wanted, accepts]) =>
    line[name] == null ||
    accepts(line[name]) ||
    refuse(`"${name}" must be ${wanted}, but is ${JSON.stringify(line[name]).slice(0, 80)}`);

  line.type = `${line.type}`.trim().toLowerCase();
  checkField("type", [Object.keys(TYPES).join(" or "), (type) => Object.hasOwn(TYPES, type)]);
  checkField("tick", [`a whole number up to ${MAX_TICK}`, (tick) => isWhole(tick) && tick >= 0 && tick <= MAX_TICK]);
  const [rules, required] = TYPES[line.type];
  for (const [name, rule] of Object.entries(rules)) checkField(name, rule);
  const crashed = line.type === "end" && /crashed/i.test(line.outcome);
  for (const name of crashed ? ["tick"] : (required?.split(" ") ?? [])) line[name] ?? refuse(`"${name}" is missing`);
  return line;
}
