// The host's side of the engine ABI. It uses no DOM, so it runs in a page, a worker or Node.

import { complete } from "./complete.js";
import { decode, encode, hash } from "./field.js";
import { unflatten } from "./flat.js";
import { savedStateBytes } from "./saved.js";
import { createWasi } from "./wasi.js";

/** @import { Detail, Info, Level, Move, Piece, Progress, Scene, View, Violation } from "./types.js" */

const ABI_VERSION = 1;
const HEADER_BYTES = 8;
const MAX_SEED = 2n ** 64n - 1n;

// The codes in an answer's header.
const OK = 0;
const PANICKED = 2;
const UNSUPPORTED = 3;

/** The game panicked or the module trapped. After a trap the machine is of no more use. */
export class EnginePanic extends Error {
  name = "EnginePanic";
}

/** The engine refused a request, such as a bad level. The message says why. */
export class EngineRefusal extends Error {
  name = "EngineRefusal";
}

/**
 * Checks a seed that a person wrote and gives it in its plain decimal form.
 * @param {string} text
 * @throws {EngineRefusal}
 */
export function parseSeed(text) {
  if (/^\s*\d+\s*$/.test(text) && BigInt(text) <= MAX_SEED) return String(BigInt(text));
  throw new EngineRefusal(`the seed ${JSON.stringify(text.slice(0, 40))} is not a whole number from 0 to ${MAX_SEED}`);
}

/**
 * Fetches and compiles a module, which can then make any number of machines.
 * @param {string | URL} url
 * @returns {Promise<WebAssembly.Module>}
 */
export async function fetchModule(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the request for the engine module got status ${response.status}`);
  // Streaming lets the browser compile during the download and keep the code, but needs the exact type.
  if (response.headers.get("Content-Type") === "application/wasm") return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}

/**
 * @param {string | URL | BufferSource | WebAssembly.Module} source
 * @returns {Promise<Machine>}
 */
export async function loadMachine(source) {
  if (typeof source === "string" || source instanceof URL) return loadMachine(await fetchModule(source));
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) {
    return loadMachine(await WebAssembly.compile(/** @type {BufferSource} */ (source)));
  }
  /** @type {Record<string, any>} */
  let exports = {};
  const wasi = createWasi(source, () => exports.memory.buffer);
  exports = (await WebAssembly.instantiate(source, wasi.imports)).exports;
  exports._initialize?.();
  const version = exports.tidemark_abi?.();
  if (version !== ABI_VERSION) {
    throw new EngineRefusal(`the module has engine ABI ${version ?? "none"}, and this page needs ${ABI_VERSION}`);
  }
  return new Machine(exports, wasi.output);
}

/** Runs one game at a time, like engine.Machine. The optional calls give null if the game lacks that part. */
export class Machine {
  #exports;
  #output;
  /** The game last started. @type {Info | undefined} */
  #info;
  /** Those of the last scene. @type {Piece[] | undefined} */
  #pieces;
  /** The module's own tick at the game's tick 0. It is 0 unless the game began from a saved state. */
  #savedTick = 0;

  /** @param {Record<string, any>} exports @param {() => string} output */
  constructor(exports, output) {
    this.#exports = exports;
    this.#output = output;
    /** @type {Info[]} */
    this.games = this.#ask("describe").games;
  }

  /**
   * Drops any game in progress and starts another.
   * @param {string} game @param {string} seed In decimal. @param {Level} [level]
   * @param {string} [savedState] One to begin from, as text. Ticks then count from it.
   */
  start(game, seed, level = null, savedState) {
    this.#savedTick = 0;
    this.#info = named(this.games, game, `there is no game ${JSON.stringify(game)}; this engine has`);
    const { name, levels } = this.#info;
    const started = this.#step("start", {
      game: name,
      seed: BigInt(parseSeed(seed)).toString(16).padStart(16, "0"),
      level:
        typeof level === "string"
          ? named(levels, level, `${game} has no level ${JSON.stringify(level)}; it has`)
          : (level ?? levels[0] ?? {}),
    });
    return savedState ? this.#beginFrom(savedState) : started;
  }

  /**
   * @param {string} action @param {number[]} args
   * @throws {EngineRefusal} unless the game has the action, and that takes so many whole numbers.
   */
  checkInput(action, args) {
    if (!this.#info) throw new EngineRefusal("no game has been started");
    const { name, actions } = this.#info;
    const wanted = actions.find((known) => known.name === action)?.args;
    if (!wanted) throw new EngineRefusal(`${name} has no action ${JSON.stringify(action)}; it has ${names(actions)}`);
    if (args.length !== wanted.length || !args.every(Number.isSafeInteger)) {
      throw new EngineRefusal(`${action} takes the whole numbers [${names(wanted)}], but has ${JSON.stringify(args)}`);
    }
  }

  /** @param {string} action @param {number[]} [args] @param {Detail} [detail] */
  input(action, args = [], detail) {
    this.checkInput(action, args);
    return this.#step("input", { action, args, ...detail });
  }

  /**
   * Steps towards a tick, stopping early at the end of one in which a turn settled.
   * @param {number} to @param {Detail} [detail]
   */
  advance(to, detail) {
    return this.#step("advance", { to: to + this.#savedTick, ...detail });
  }

  /** @returns {Record<string, unknown>} */
  state(pose = false) {
    return decode(this.#state(pose));
  }

  hash() {
    return hash(this.#state(false));
  }

  /** Gives the state with its pose, for `restore`. @returns {Uint8Array} */
  save() {
    return this.#state(true).slice();
  }

  /** @param {Uint8Array} saved @returns {Progress | null} */
  restore(saved) {
    const answer = this.#call("restore", saved);
    return answer && this.#rebase(complete.restore(decode(answer)));
  }

  /**
   * Scenes share their list of pieces while it stays the same, so it must not be changed unless `kept` is false.
   * @param {View} [view] @returns {Scene | null}
   */
  scene(view = {}) {
    const kept = this.#pieces;
    // If this answer cannot be read, the next request must ask for the pieces again.
    this.#pieces = undefined;
    const answer = this.#ask("scene", { flat: true, kept: Boolean(kept), ...view });
    if (!answer) return null;
    const { flat_pieces: flat, same_pieces: same, ...scene } = answer;
    if (flat) scene.pieces = unflatten(flat);
    else if (same && kept) scene.pieces = kept;
    this.#pieces = scene.pieces;
    return scene;
  }

  /** @returns {Violation[] | null} */
  check() {
    return this.#ask("check")?.violations ?? null;
  }

  /** @returns {Move[] | null} */
  moves() {
    return this.#ask("moves")?.moves ?? null;
  }

  /** Gives a level that starts from where the game stands. @returns {object | null} */
  position() {
    return this.#ask("position")?.level ?? null;
  }

  /** @param {string} savedState */
  #beginFrom(savedState) {
    const state = savedStateBytes(savedState);
    try {
      if (!state) throw new EngineRefusal("it is damaged, or over 64 KB");
      const restored = this.restore(state);
      if (!restored) throw new EngineRefusal("the module lacks tidemark_restore");
      if (restored.status.outcome) throw new EngineRefusal("its game is over");
      this.#savedTick = restored.status.tick;
      return this.#rebase(restored);
    } catch (error) {
      if (!(error instanceof EngineRefusal)) throw error;
      throw new EngineRefusal(`the saved state cannot be restored: ${error.message}`);
    }
  }

  /** Counts ticks from the saved state's. A turn that was under way in it begins at 0. @param {Progress} progress */
  #rebase(progress) {
    if (this.#savedTick === 0) return progress;
    const since = (/** @type {number} */ tick) => Math.max(tick - this.#savedTick, 0);
    for (const timed of [progress.status, ...progress.events, ...progress.turns]) timed.tick = since(timed.tick);
    for (const turn of progress.turns) turn.began = since(turn.began);
    return progress;
  }

  /** @param {boolean} pose */
  #state(pose) {
    const answer = this.#call("state", encode({ pose }));
    if (!answer) throw new EngineRefusal("the module does not give its state");
    return answer;
  }

  /** @param {string} name @param {object} request @returns {Progress} */
  #step(name, request) {
    const answer = this.#ask(name, request);
    if (!answer) throw new EngineRefusal(`the module lacks tidemark_${name}`);
    return this.#rebase(answer);
  }

  /** @param {string} name @param {object} [request] */
  #ask(name, request = {}) {
    const answer = this.#call(name, encode(request));
    return answer && complete[name](decode(answer));
  }

  /**
   * @param {string} name @param {Uint8Array} request
   * @returns {Uint8Array | null} A view on the module's memory, good until the next call.
   */
  #call(name, request) {
    const { memory, tidemark_buffer: buffer, [`tidemark_${name}`]: call } = this.#exports;
    if (!call) return null;
    let code;
    let body;
    try {
      // Either call may grow the memory, which replaces memory.buffer.
      const to = buffer(request.length) >>> 0;
      new Uint8Array(memory.buffer).set(request, to);
      const from = call(request.length) >>> 0;
      const header = new DataView(memory.buffer, from, HEADER_BYTES);
      code = header.getUint32(4, true);
      body = new Uint8Array(memory.buffer, from + HEADER_BYTES, header.getUint32(0, true));
    } catch (cause) {
      throw new EnginePanic(this.#output().trim().split("\n")[0] || String(cause), { cause });
    }
    if (code === OK) return body;
    if (code === UNSUPPORTED) return null;
    throw new (code === PANICKED ? EnginePanic : EngineRefusal)(new TextDecoder().decode(body));
  }
}

/** @param {{name: string}[]} items */
const names = (items) => items.map(({ name }) => name).join(", ");

/**
 * Finds an item by its name, whatever the letter case.
 * @template {{name: string}} T
 * @param {T[]} items @param {string} wanted @param {string} refusal Followed by the names that there are.
 */
function named(items, wanted, refusal) {
  const item = items.find(({ name }) => name.toLowerCase() === wanted.trim().toLowerCase());
  if (!item) throw new EngineRefusal(`${refusal} ${names(items)}`);
  return item;
}
