// Reads and changes a level's text, which is JSON that may have comments and trailing commas. A change touches only
// the field that it is about, so the rest stays as its author typed it.

/** Names and list indexes, from the top of the level. @typedef {(string | number)[]} Path */
/** @typedef {{start: number, end: number, value: any, members: Member[]}} Node */
/** `comma` is where the one after it is. @typedef {{key: string | number, start: number, node: Node, comma?: number}} Member */

const TOKEN = /\/\/[^\n]*|\/\*[\s\S]*?\*\/|("(?:\\.|[^"\\])*"|[{}[\]:,]|[^\s{}[\]:,"/]+|\S)/g;
/** The longest list that is written on one line. */
const INLINE_WIDTH = 44;

/** Games ignore letter case and outer spaces in a field's name. @param {string | number} key */
const plain = (key) => (typeof key === "string" ? key.trim().toLowerCase() : key);

/** Splits "track.points[2]". @param {string} text @returns {Path} */
export const parsePath = (text) =>
  Array.from(text.matchAll(/\[(\d+)\]|[^.[]+/g), ([name, index]) => (index ? Number(index) : plain(name)));

/** @param {Path} path @param {Path} prefix */
export const startsWith = (path, prefix) => prefix.every((key, i) => key === path[i]);

/** @param {string} text @returns {Node | undefined} The level's object, if the text is one. */
function parse(text) {
  const tokens = [...text.matchAll(TOKEN)].filter((token) => token[1]);
  let at = 0;
  /** @param {string} wanted */
  const take = (wanted) => (tokens[at][0] === wanted ? tokens[at++] : undefined);

  /** @returns {Node} */
  function readValue() {
    const { 0: first, index: start } = tokens[at++];
    if (first !== "{" && first !== "[")
      return { start, end: start + first.length, value: JSON.parse(first), members: [] };
    /** @type {Member[]} */
    const members = [];
    while (!take(first === "{" ? "}" : "]")) {
      if (members.length > 0 && members.at(-1)?.comma === undefined) throw new SyntaxError("a comma is missing");
      const begins = tokens[at].index;
      const key = first === "{" ? JSON.parse(tokens[at++][0]) : members.length;
      if (first === "{" && !take(":")) throw new SyntaxError("a colon is missing");
      members.push({ key, start: begins, node: readValue(), comma: take(",")?.index });
    }
    const entries = members.map(({ key, node }) => [key, node.value]);
    const value = first === "{" ? Object.fromEntries(entries) : entries.map(([, item]) => item);
    return { start, end: tokens[at - 1].index + 1, value, members };
  }

  try {
    const top = readValue();
    // A file may hold its one level in a list.
    const level = Array.isArray(top.value) && top.members.length === 1 ? top.members[0].node : top;
    return at === tokens.length && isObject(level.value) ? level : undefined;
  } catch {
    // The server says what is wrong with the text.
    return undefined;
  }
}

/** @param {unknown} value */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {string} text @returns {object | undefined} */
export const readLevel = (text) => parse(text)?.value;

/** A field that is null counts as left out. @param {any} value @param {Path} path @returns {any} */
export function valueAt(value, path) {
  return path.reduce((within, key) => {
    if (typeof key === "number" || !isObject(within)) return Array.isArray(within) ? within[Number(key)] : undefined;
    return Object.entries(within).find(([name]) => plain(name) === key)?.[1] ?? undefined;
  }, value);
}

/** Writes a value as a person would, with a board's rows one under another. @param {any} value @param {string} indent @returns {string} */
function format(value, indent) {
  if (isObject(value)) {
    const members = Object.entries(value).map(([name, each]) => `${JSON.stringify(name)}: ${format(each, indent)}`);
    return `{${members.join(", ")}}`;
  }
  if (!Array.isArray(value)) return JSON.stringify(value);
  const items = value.map((item) => format(item, `${indent}  `));
  const line = items.join(", ");
  const isBoard = typeof value[0] === "string" && value.length > 1;
  if (typeof value[0] === "number" || (line.length <= INLINE_WIDTH && !isBoard)) return `[${line}]`;
  return `[\n${indent}  ${items.join(`,\n${indent}  `)}\n${indent}]`;
}

/** @param {string} text @param {number} offset */
const indentAt = (text, offset) => /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";

/** @type {(text: string, start: number, end: number, inserted?: string) => string} */
const splice = (text, start, end, inserted = "") => text.slice(0, start) + inserted + text.slice(end);

/**
 * Gives the text with a field set, or left out if the value is undefined. Text that is no level is given back as it is.
 * @param {string} text @param {Path} path @param {unknown} value
 */
export function withField(text, path, value) {
  let node = parse(text);
  if (!node) return text;
  for (const [depth, key] of path.entries()) {
    /** @type {Member | undefined} */
    const member = node.members.find((each) => plain(each.key) === key);
    if (value === undefined && !member) return text;
    if (member && value === undefined && depth === path.length - 1) return remove(text, node, member);
    if (member) {
      node = member.node;
      continue;
    }
    const nested = path.slice(depth + 1).reduceRight((inner, name) => ({ [name]: inner }), value);
    if (isObject(node.value)) return insert(text, node, key, nested);
    return splice(text, node.start, node.end, format({ [key]: nested }, indentAt(text, node.start)));
  }
  return splice(text, node.start, node.end, format(value, indentAt(text, node.start)));
}

/** @param {string} text @param {Node} object @param {string | number} key @param {unknown} value */
function insert(text, object, key, value) {
  const last = object.members.at(-1);
  const end = text.slice(0, object.end - 1).trimEnd().length;
  const indent = last ? indentAt(text, last.start) : `${indentAt(text, object.start)}  `;
  const lead = text.slice(end, object.end).includes("\n") ? `\n${indent}` : last ? " " : "";
  const added = splice(text, end, end, `${lead}${JSON.stringify(key)}: ${format(value, indent)}`);
  return last && last.comma === undefined ? splice(added, last.node.end, last.node.end, ",") : added;
}

/** @param {string} text @param {Node} within @param {Member} member */
function remove(text, within, member) {
  const end = member.comma === undefined ? member.node.end : member.comma + 1;
  const before = text.slice(0, member.start);
  const hasOwnLine = /\n[ \t]*$/.test(before) && /^[ \t]*\n/.test(text.slice(end));
  const start = hasOwnLine ? before.lastIndexOf("\n") : before.replace(/(?<=\S) +$/, "").length;
  const without = splice(text, start, end);
  const comma = member.comma === undefined ? within.members.at(-2)?.comma : undefined;
  return comma === undefined ? without : splice(without, comma, comma + 1);
}
