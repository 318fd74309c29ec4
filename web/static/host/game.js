// The API for an added game's page: it runs the game's module in the page and records it. docs/your-game.md is its manual.

import { EnginePanic, loadMachine, parseSeed } from "../engine/machine.js";
import { MAX_SAVED_STATE_BYTES, savedStateText } from "../engine/saved.js";
import { TICKS_PER_SECOND } from "../engine/types.js";
import { capture, captureErrors, createRecorder } from "../recorder.js";
import { Entries } from "./entries.js";
import { Leaderboards } from "./leaderboards.js";
import { PublishedLevels } from "./levels.js";
import { RecordedRun } from "./recorded-run.js";
import { sha256 } from "./sha256.js";

/** @import { Machine } from "../engine/machine.js" */
/** @import { Event, Level, Turn, View } from "../engine/types.js" */
/** @import { Options, Recorder } from "../recorder.js" */

/**
 * @typedef {object} Setup
 * @property {string} [game]
 * @property {string | null} [seed]
 * @property {Level} [level]
 * @property {string} [savedState]
 * @property {string} [release]
 * @property {string} [environment] Where the page is deployed. It holds for the later games too.
 * @property {string} [user] The studio's own id for the player. It holds for the later games too.
 */

/** A tab that comes back from the background does not skip ahead. */
const MAX_STEP_SECONDS = 0.25;
/** How long a report waits for the page's next frame. */
const MAX_PICTURE_WAIT_MS = 250;

/**
 * Loads a module and gives the game that it plays, started. The defaults are the module's first game, a random seed
 * and the first level.
 * @param {string | URL} url @param {Setup | null} [setup] @param {Options} [options] For the recorder.
 */
export async function loadGame(url, setup, options) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the request for ${url} got status ${response.status}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  const [machine, build, recorder] = [await loadMachine(bytes), sha256(bytes), createRecorder(options)];
  const recordingsUrl = options?.url ?? new URL("../api/v1/recordings", import.meta.url);
  const published = new Map(
    machine.games.map(({ name }) => [name, new PublishedLevels(recordingsUrl, { game: name, build }, recorder)]),
  );
  await Promise.all([...published.values()].map((levels) => levels.refresh()));
  const game = new HostedGame(machine, build, recorder, { published, recordingsUrl }, setup);
  captureErrors((error) => {
    if (!(error instanceof EnginePanic)) game.recording.error(game.status.tick, "script", error);
  });
  return game;
}

/** The released API over one RecordedRun after another. */
class HostedGame {
  /** @type {RecordedRun} */
  #run;
  #spareTicks = 0;
  /** Each sends a report that is waiting for its picture. @type {Set<() => void>} */
  #waitingReports = new Set();

  #published;
  #recordingsUrl;
  #entries;
  /** @type {Pick<Setup, "environment" | "user">} */
  #origin = {};

  /**
   * @param {Machine} machine @param {string} build @param {Recorder} recorder
   * @param {{published: Map<string, PublishedLevels>, recordingsUrl: string | URL}} server The levels are by game.
   * @param {Setup | null} [setup]
   */
  constructor(machine, build, recorder, { published, recordingsUrl }, setup) {
    this.#published = published;
    this.#recordingsUrl = recordingsUrl;
    this.#entries = new Entries(recorder);
    this.machine = machine;
    this.build = build;
    this.recorder = recorder;
    this.#run = this.#newRun(setup);
    document.addEventListener("visibilitychange", () => this.#sendWaitingReports());
  }

  get status() {
    return this.#run.status;
  }

  get recording() {
    return this.#run.recording;
  }

  /** The game's levels as this player has them: the module's own in their published revisions, and then the new ones. */
  get levels() {
    const { name, levels } = this.#run.info;
    return this.#published.get(name)?.merge(levels) ?? levels;
  }

  /** Whether the game is won, lost or quit, or its engine has panicked. */
  get over() {
    return this.#run.ended;
  }

  /** Quits any game in progress and starts another. @param {Setup | null} [setup] */
  start(setup) {
    this.quit();
    this.#run = this.#newRun(setup);
    this.#spareTicks = 0;
    this.#published.get(this.#run.info.name)?.refresh();
  }

  /** Gives an input at the current tick. @param {string} action @param {number[]} args */
  input(action, ...args) {
    // An input that cannot be rerun must not reach the recording.
    this.machine.checkInput(action, args);
    return this.#step((run) => run.input({ action, args }));
  }

  /** Lets time pass. @param {number} seconds */
  advance(seconds) {
    this.#spareTicks += Math.min(Math.max(seconds || 0, 0), MAX_STEP_SECONDS) * TICKS_PER_SECOND;
    const to = this.status.tick + Math.floor(this.#spareTicks);
    this.#spareTicks %= 1;
    return this.#step((run) => run.advanceTo(to));
  }

  /** @param {View} [view] */
  scene(view) {
    // A game's own page may change the scene that it is given, so scenes must not share their pieces.
    return this.machine.scene({ ...view, kept: false });
  }

  state() {
    return this.machine.state(true);
  }

  /**
   * Gives a setup that begins where this game stands, or null if it is over. JSON can hold it.
   * @returns {Setup | null}
   * @throws {RangeError} if the state is too large for a recording.
   */
  save() {
    const { ended, info, seed, level } = this.#run;
    if (ended) return null;
    const state = this.machine.save();
    if (state.length > MAX_SAVED_STATE_BYTES) {
      throw new RangeError(`the state has ${state.length} bytes, and a saved one may have ${MAX_SAVED_STATE_BYTES}`);
    }
    // A later build may have another first level, so the save names this one.
    return { game: info.name, seed, level: level ?? info.levels[0]?.name, savedState: savedStateText(state) };
  }

  /**
   * Sends a player's report, and gives the reference that finds it in the dashboard.
   * @param {string} text @param {HTMLCanvasElement} [canvas]
   */
  report(text, canvas) {
    const picture = canvas && capture(canvas);
    if (picture || !canvas || document.hidden) {
      this.#run.report({ text, capture: picture });
    } else {
      // A WebGL canvas can be read only in the frame that draws it. The page has asked for its next one already, so
      // this callback comes after the drawing.
      this.#waitingReports.add(() => this.#run.report({ text, capture: capture(canvas) }));
      requestAnimationFrame(() => this.#sendWaitingReports());
      setTimeout(() => this.#sendWaitingReports(), MAX_PICTURE_WAIT_MS);
    }
    return this.recording.reference;
  }

  /** Names the player of this game and of the later ones. With no id, the later ones have none. @param {string | null} [user] */
  identify(user) {
    const isAnothers = this.over && this.#origin.user;
    this.#origin.user = user ?? undefined;
    if (user != null && !isAnothers) this.#run.identify(`${user}`);
  }

  /** Enters the game that has just ended on its leaderboards. @param {string} name A nickname. */
  enter(name) {
    return this.#entries.enter(this.#boards.url, this.recording, `${name ?? ""}`);
  }

  /** Reads a leaderboard. The default is that of all seeds on this game's level. @param {{level?: string, seed?: string}} [board] */
  leaderboard({ level, seed } = {}) {
    const played = this.#run.level;
    level ??= typeof played === "string" ? played : Object(played).name;
    return this.#boards.read({ level, seed, environment: this.#origin.environment });
  }

  get #boards() {
    return new Leaderboards(this.#recordingsUrl, this.#run.info.name, this.recorder);
  }

  quit() {
    this.#sendWaitingReports();
    this.#run.quit();
  }

  #sendWaitingReports() {
    for (const send of this.#waitingReports) send();
    this.#waitingReports.clear();
  }

  /** @param {Setup | null} [setup] */
  #newRun(setup) {
    const { game = this.machine.games[0].name, seed, level: asked, savedState, release } = setup ?? {};
    const { environment = this.#origin.environment, user = this.#origin.user } = setup ?? {};
    this.#origin = { environment, user };
    const chosenSeed = parseSeed(seed ?? String(crypto.getRandomValues(new BigUint64Array(1))[0]));
    const own = this.machine.games.find(({ name }) => name === game)?.levels ?? [];
    // A saved game goes on with the level that it was saved with.
    const published = savedState ? undefined : this.#published.get(game);
    const level = published?.isGone(asked, own) ? null : asked;
    const offer = published?.offerFor(level, own);
    const start = { game, seed: chosenSeed, build: this.build, level: offer?.level ?? level ?? undefined, release };
    return new RecordedRun(this.machine, { ...start, savedState }, () =>
      this.recorder.start({ ...start, ...this.#origin, saved_state: savedState }),
    );
  }

  /**
   * Changes the game unless it is over, and gives the events and turns of that change. An error ends it as crashed.
   * @param {(run: RecordedRun) => void} change @returns {{events: Event[], turns: Turn[]}}
   */
  #step(change) {
    const run = this.#run;
    if (run.ended) return { events: [], turns: [] };
    const turnsBefore = run.turns.length;
    try {
      change(run);
    } catch (error) {
      run.recording.error(run.targetTick, "panic", error);
      run.crash();
      throw error;
    }
    if (run.ended) this.#published.get(run.info.name)?.refresh();
    return { events: run.takeEvents(), turns: run.turns.slice(turnsBefore) };
  }
}
