// Types for Tidemark's recorder. docs/recorder.md is its manual.

/** What a recording's start line says. The recorder adds the id, the player and the client. */
export interface Start {
  game: string;
  /** In decimal, because JavaScript rounds large numbers. */
  seed: string;
  /** The SHA-256 of the engine module, in hexadecimal. */
  build: string;
  /** A built-in level's name or a whole level. */
  level?: string | object;
  /** The state from which the game begins, if it was saved earlier. docs/abi.md gives its form. */
  saved_state?: string;
  /** The version of the pages. */
  release?: string;
  /** Where the page is deployed, such as "staging". The default is "production". */
  environment?: string;
  /** The studio's own id for the player. For one who signs in later, add a line of the type "identify" with it. */
  user?: string;
  /** Keeps the recording out of analytics. */
  sandbox?: string;
  /** The id of the recording that this one was forked from. */
  parent?: string;
}

/** A line of a recording. The start line has no `n` or `tick`. */
export interface Line {
  type: string;
  n: number;
  tick: number;
  // biome-ignore lint/suspicious/noExplicitAny: each type of line has its own fields.
  [field: string]: any;
}

/** A settled turn, as the engine gives it. */
export interface Turn {
  tick: number;
  score: number;
  piece?: number;
  landed?: number[] | null;
  popped?: number;
  fallen?: number;
}

export interface Report {
  /** Cut to 2,000 characters. */
  text?: string;
  /** The engine's state, without its pose. It may have cycles and BigInts, and is left out if it is too large. */
  state?: unknown;
  /** The turn that the player chose. */
  turn?: number;
  /** Where the player pointed, in scene pixels. */
  spot?: { x: number; y: number };
  /** A picture from {@link capture}. */
  capture?: string;
}

/**
 * - queued: lines are waiting for the server.
 * - sent: the server has every line that may be sent.
 * - held: uploads are off and there is no report, so nothing is sent.
 * - refused: the server will take no more of this recording. Its reports have gone without the game.
 */
export type Status = "queued" | "sent" | "held" | "refused";

/**
 * One game. No method waits for storage or the network. A line that the server would refuse throws a TypeError and
 * changes nothing; `report` and `error` never throw.
 */
export interface Recording {
  /** It changes if another tab goes on with the same game, so read it when it is needed. */
  readonly id: string;
  /** Its secret, which enters it on a leaderboard. It changes with the id. */
  readonly key: string;
  /** The short form of the id that the dashboard's search finds. */
  readonly reference: string;
  readonly status: Status;
  /** It is false while storage fails, so that lines which the server lacks would be lost with the page. */
  readonly stored: boolean;
  /** Every line so far, the start line first. */
  lines(): Line[];
  /** Appends a line of any type in the format, such as "event" or "perf". A tick below the last line's is raised to it. */
  add(type: string, tick: number, fields?: object): void;
  /** Call it before the engine takes the input, so that a panic can be rerun. */
  input(tick: number, action: string, args?: number[], fields?: object): void;
  /** Adds an input that changes only the scene, such as an aim. It is stored with the next other line or upload. */
  pose(tick: number, action: string, args?: number[]): void;
  /** The hash is that of the state right after the call that settled the turn. */
  turn(turn: Turn, hash: string): void;
  end(tick: number, outcome: "won" | "lost" | "quit" | "crashed", score?: number, hash?: string): void;
  /** Sends the recording up to here, even when uploads are off. */
  report(tick: number, report: Report): void;
  /** Takes whatever was thrown. A recording keeps 20 different errors, and counts their repeats. */
  error(tick: number, kind: "script" | "panic" | "invariant" | "load", error: unknown): void;
}

/** It dispatches "change" when a recording's status, id or `stored` may have changed. */
export interface Recorder extends EventTarget {
  /** The player's choice, remembered on the device. A game played while it is false is only ever sent by a report. */
  uploads: boolean;
  /** @throws {TypeError} if the server would refuse the start line. */
  start(start: Start): Recording;
  /** Gives the newest recording on this device that has not ended and whose start line matches. */
  resume(matches: (start: Start) => boolean): Promise<Recording | undefined>;
  /** Tries to send what is waiting now, unless the server has asked for a pause. */
  flush(): void;
}

export interface Options {
  /** Where to send recordings. The default suits a recorder imported from Tidemark's /recorder.js. */
  url?: string;
  /**
   * Lets turns wait for the next save, as poses do, which halves the writes to storage. Set it only if, on resuming, the
   * page writes the turns that the rerun gives and `lines()` lacks.
   */
  lazyTurns?: boolean;
}

/** Makes the page's recorder, which starts on whatever earlier visits left unsent. */
export function createRecorder(options?: Options): Recorder;

/**
 * Gives a JPEG of a canvas as a data: URL small enough for a report, or undefined if it is blank or cannot be read. A
 * WebGL canvas is blank except in the task that draws it, unless its context has preserveDrawingBuffer.
 */
export function capture(canvas: HTMLCanvasElement): string | undefined;

/** Gives the random id that this browser's recordings have as their player. */
export function playerId(): string;

/**
 * Passes the page's uncaught errors and unhandled rejections to a handler. Where the browser gives only a message, as
 * for a script of another origin, the handler gets that text.
 */
export function captureErrors(handler: (error: unknown) => void): void;
