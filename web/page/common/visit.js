// The state that recording and rerunning share: the step under way, and the values that the game reads in it.
//
// A step is one entry into the game's code: a frame, a timer, an event or a finished load. It lasts until the next.

/**
 * The last value that the game has read under one key.
 * @typedef {{key: string, value?: unknown, known?: boolean, step: number, reads: number}} Cell
 */

/**
 * What differs between recording and rerunning.
 * @typedef {object} Mode
 * @property {(cell: Cell, read: () => any, redact?: (value: any) => unknown) => any} observe
 * @property {(kind: "unowned" | "withheld", what: string) => void} note
 *   Notes something that a rerun may lack: a source of chance, or a private value.
 */

export const TICKS_PER_MS = 0.24;

export const visit = {
  /** Step 0 lasts until the page has been parsed. */
  step: 0,
  /** Whole milliseconds, on the scale of performance.now. */
  now: 0,
  /** Above 0 while a call of the game's is under way, so that any event is its own doing and no step. */
  depth: 0,
  /** The caller is Tidemark and not the game. */
  outside: false,
  /** @type {Mode} */
  mode: /** @type {any} */ (undefined),
};

/** @type {Map<string, Cell>} */
const cells = new Map();
/** @type {WeakMap<object, string>} */
const names = new WeakMap();
/** How many of each kind have been named in this step. @type {Map<string, number>} */
const namedCounts = new Map();

/** @param {number} time */
export function beginStep(time) {
  visit.step++;
  visit.now = Math.max(visit.now, time);
  if (namedCounts.size > 0) namedCounts.clear();
}

/** @param {string} key */
export function cellOf(key) {
  let cell = cells.get(key);
  if (!cell) {
    cell = { key, step: -1, reads: 0 };
    cells.set(key, cell);
  }
  return cell;
}

/**
 * Gives the game a value from outside. It is recorded whenever it changes, and a rerun gives the same.
 * @template T
 * @param {string} key @param {() => T} read It gives a string, a number, a boolean, null or undefined.
 * @param {(value: T) => unknown} [redact] It gives what to record in the value's place.
 * @returns {T}
 */
export function observe(key, read, redact) {
  if (visit.outside) return read();
  const cell = cellOf(key);
  cell.reads = cell.step === visit.step ? cell.reads + 1 : 0;
  cell.step = visit.step;
  return visit.mode.observe(cell, read, redact);
}

/** Is `observe` for a list or an object. @template T @param {string} key @param {() => T} read @returns {T} */
export const observeJSON = (key, read) => JSON.parse(observe(key, () => JSON.stringify(read())));

/** Gives a name that a rerun gives to the same thing: its kind, its step, and its place among that step's. @param {string} kind */
export function newName(kind) {
  const count = namedCounts.get(kind) ?? 0;
  namedCounts.set(kind, count + 1);
  return `${kind}${visit.step}.${count}`;
}

/** Names an object when the game first uses it. @param {object} object @param {string} kind */
export function nameOf(object, kind) {
  if (visit.outside) return kind;
  if (!names.has(object)) names.set(object, newName(kind));
  return /** @type {string} */ (names.get(object));
}

/** Runs Tidemark's own code, whose reads are not the game's. @template T @param {() => T} work */
export function outside(work) {
  const before = visit.outside;
  visit.outside = true;
  try {
    return work();
  } finally {
    visit.outside = before;
  }
}

/** Runs the game's code, or a call of the game's that fires events before it returns. @template T @param {() => T} work */
export function nested(work) {
  visit.depth++;
  try {
    return work();
  } finally {
    visit.depth--;
  }
}
