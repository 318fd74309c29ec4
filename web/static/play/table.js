// Runs one game after another on the page's canvas: the frame loop, sound, and what happens when things go wrong.

import { EnginePanic, loadMachine } from "../engine/machine.js";
import { everyFrame } from "../page/frames.js";
import { playLink } from "../page/links.js";
import { recall, remember } from "../page/memory.js";
import { closeDialogs, find, hide, onChange, show, site } from "../page/page.js";
import { createSound } from "../sound/sound.js";
import { Controls } from "./controls.js";
import { BrokenInvariant, showFault } from "./fault.js";
import { Game, startRecording } from "./game.js";
import { announce, showHud } from "./hud.js";
import { bestScore, introduce, keepScore, offerResume, showResult } from "./menus.js";
import { Pace } from "./pace.js";
import { Rewatch } from "./rewatch.js";

/** @import { Renderer } from "../draw/renderer.js" */
/** @import { Info } from "../engine/types.js" */
/** @import { Frame } from "../page/frames.js" */
/** @import { Recording } from "../recorder.js" */
/** @import { Setup } from "./game.js" */

// The last pops play out before the result covers them, and a while longer behind it.
const RESULT_DELAY_SECONDS = 1;
const AFTERGLOW_SECONDS = 3;

/**
 * What belongs to the game on the table.
 * @typedef {object} Round
 * @property {Game} game
 * @property {Pace} pace
 * @property {number} best The best score before it.
 * @property {number} overSeconds
 * @property {boolean} faulted
 * @property {object} [guide] As last drawn.
 * @property {Rewatch} [rewatch]
 */

const dialogs = [...document.querySelectorAll("dialog")];
const inMenu = () => dialogs.some(({ open }) => open);

export class Table {
  sound = createSound();
  /** @type {Round | undefined} */
  #round;
  #module;
  #canvas;
  #renderer;
  #controls;
  #showCancelling = onChange((/** @type {boolean} */ on) => hide(find("#cancelling"), !on));

  /** @param {WebAssembly.Module} module @param {Info} info @param {HTMLCanvasElement} canvas @param {Renderer} renderer */
  constructor(module, info, canvas, renderer) {
    this.#module = module;
    this.#canvas = canvas;
    this.#renderer = renderer;
    const range = info.actions.find(({ name }) => name === "fire")?.args[0];
    if (!range) throw new Error(`${info.name} has no fire action for this page to play`);
    this.#controls = new Controls(canvas, renderer, range, {
      canPlay: () => this.playing,
      fire: (angle, pointer) => {
        if (!find("#hint").hidden) remember("hinted", true);
        find("#hint").hidden = true;
        this.#guard(({ game, guide }) => game.input({ action: "fire", args: [angle] }, { pointer, guide }));
      },
      swap: () => this.#guard(({ game }) => game.input({ action: "swap", args: [] })),
    });
    everyFrame((frame) => this.#guard((round) => this.#step(round, frame)));
  }

  get game() {
    return this.#round?.game;
  }

  get playing() {
    return this.game?.ended === false && !inMenu();
  }

  /**
   * Ends any game in progress and starts another. Each has a machine of its own, so a refused level leaves the old game
   * as it was, and a crashed machine is never used again.
   * @param {Setup} setup @param {Recording} [recording] One to go on with.
   * @throws {import("../engine/machine.js").EngineRefusal}
   */
  async begin(setup, recording) {
    const game = new Game(await loadMachine(this.#module), setup, recording);
    this.#guard((old) => {
      old.pace.flush();
      keepScore(old.game);
      if (old.faulted) old.game.crash();
      else old.game.quit();
    });
    this.#round = { game, pace: new Pace(game), best: bestScore(game), overSeconds: 0, faulted: false };
    if (!setup.sandbox) history.replaceState(null, "", playLink(site.game, setup));
    closeDialogs();
    find("#loading").hidden = true;
    find("#hint").hidden = Boolean(recall("hinted") || setup.sandbox);
    this.#setMode("play");
    introduce(game);
    this.#guard((round) => {
      game.catchUp();
      this.#controls.aim = game.picture(0).scene.shooter?.angle ?? 0;
      this.#draw(round, 0);
      if (recording || setup.inputs) offerResume(game);
    });
  }

  /** Cancels a drag if there is one, or else pauses. */
  escape() {
    if (this.#round?.rewatch) this.stopWatching();
    else if (!this.#controls.release()) this.pause();
  }

  pause() {
    if (!this.playing) return;
    this.rest();
    show("pause");
  }

  /** Notes that play has stopped. The perf line carries the tick, which is where a reload resumes. */
  rest() {
    this.#controls.release();
    this.#guard(({ pace }) => pace.flush());
  }

  async watch() {
    const round = this.#round;
    const machine = await loadMachine(this.#module);
    if (!round || round !== this.#round) return;
    round.rewatch = new Rewatch(machine, round.game, () => this.#renderer.reset());
    closeDialogs();
    this.#setMode("rewatch");
  }

  stopWatching() {
    this.#guard((round) => {
      round.rewatch = undefined;
      this.#setMode("play");
      this.#draw(round, 0);
      showResult(round.game, round.best);
    });
  }

  /** Records an error and tells the player. Only a script's error leaves the game fit to go on. @param {unknown} error */
  fail(error) {
    let kind = /** @type {"script" | "panic" | "invariant"} */ ("script");
    if (error instanceof EnginePanic) kind = "panic";
    if (error instanceof BrokenInvariant) kind = "invariant";
    const round = this.#round;
    const recording = round?.game.recording ?? startRecording({ seed: "0", level: null });
    recording.error(round?.game.target ?? 0, kind, error);
    if (round) round.faulted = true;
    if (round && kind !== "script") round.game.crash();
    if (round && kind === "invariant") this.#drawFault(round);
    if (!round) recording.end(0, "crashed");
    showFault(round || kind !== "script" ? kind : "load", error, recording);
  }

  /** Shows the state that broke an invariant, so that a report's picture holds the fault. @param {Round} round */
  #drawFault(round) {
    try {
      this.#renderer.reset();
      this.#draw(round, 0);
    } catch {
      // A state that broken leaves the frame before it on show.
    }
  }

  /** @param {(round: Round) => void} work */
  #guard(work) {
    try {
      if (this.#round) work(this.#round);
    } catch (error) {
      this.fail(error);
    }
  }

  /** @param {"play" | "rewatch"} mode */
  #setMode(mode) {
    document.body.dataset.mode = mode;
    this.#renderer.reset();
    (mode === "play" ? this.#canvas : find("#rewatch-play")).focus();
  }

  /** @param {Round} round @param {Frame} frame */
  #step(round, frame) {
    const { game, rewatch } = round;
    if (round.faulted) {
      if (inMenu()) return;
      if (game.ended && !game.status.outcome) return show("fault");
      round.faulted = false;
    }
    if (rewatch) {
      this.#present(round, rewatch.step(frame));
    } else if (game.ended) {
      if (round.overSeconds === 0) keepScore(game);
      if (round.overSeconds < AFTERGLOW_SECONDS) this.#draw(round, frame.seconds);
      round.overSeconds += frame.seconds;
      if (round.overSeconds >= RESULT_DELAY_SECONDS && !inMenu()) showResult(game, round.best);
    } else if (!inMenu()) {
      this.#controls.step(frame.seconds);
      game.advanceTo(game.status.tick + frame.ticks);
      game.sampleAim(this.#controls.aim);
      round.pace.note(frame.ms);
      if (game.ended) round.pace.flush();
      this.#draw(round, frame.seconds);
    }
  }

  /** @param {Round} round @param {number} seconds */
  #draw(round, seconds) {
    const { aim, cancelling } = this.#controls;
    const picture = round.game.picture(seconds, { aiming: true, aim });
    const { scene, status } = picture;
    if (cancelling) scene.guide = null;
    this.#showCancelling(cancelling);
    const { guide, shooter } = scene;
    round.guide = guide ? { tick: status.tick, angle: aim, place: guide.place, x: guide.x, y: guide.y } : undefined;
    this.#controls.shooter = shooter;
    this.#present(round, picture);
    announce(round.game.info, picture);
  }

  /** @param {Round} round @param {ReturnType<Game["picture"]>} picture */
  #present({ game, best }, picture) {
    this.#renderer.draw(picture);
    this.sound.play(picture.events);
    showHud(picture, { best, beat: game.setup.beat });
  }
}
