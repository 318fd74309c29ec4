// Runs one game after another on the page's canvas: the frame loop, sound, and what happens when things go wrong.

import { EnginePanic, loadMachine } from "../engine/machine.js";
import { everyFrame } from "../page/frames.js";
import { playLink } from "../page/links.js";
import { closeDialogs, find, onChange, setHidden, show, site } from "../page/page.js";
import { readStored, writeStored } from "../page/storage.js";
import { createSound } from "../sound/sound.js";
import { catchBack, releaseBack } from "./back.js";
import { Controls } from "./controls.js";
import { BrokenInvariant, showFault } from "./fault.js";
import { FrameTimes } from "./frame-times.js";
import { Game, startRecording } from "./game.js";
import { announce, banner, showHud } from "./hud.js";
import { announceLevel, confirmEnd, offerResume, showResult, showTitle, showWatched } from "./menus.js";
import { placeNotices } from "./notices.js";
import { Progress, starPlaces } from "./progress.js";
import { Rewatch, runEntry } from "./rewatch.js";

/** @import { Renderer } from "../draw/renderer.js" */
/** @import { Info } from "../engine/types.js" */
/** @import { Replay } from "../host/leaderboards.js" */
/** @import { PublishedLevels } from "../host/levels.js" */
/** @import { Frame } from "../page/frames.js" */
/** @import { Recording } from "../recorder.js" */
/** @import { Setup } from "./game.js" */

// After the end, the result dialog waits for the last animations, which go on behind it for a while.
const RESULT_DELAY_SECONDS = 1;
const END_ANIMATION_SECONDS = 3;

/**
 * The current game and the page's state for it.
 * @typedef {object} Round
 * @property {Game} game
 * @property {FrameTimes} frameTimes
 * @property {Progress} progress
 * @property {number[]} stars Where they lie on the track.
 * @property {number} overSeconds
 * @property {boolean} faulted
 * @property {object} [guide] As last drawn.
 * @property {Rewatch} [rewatch]
 * @property {{name: string, stars: number[], after: () => void}} [entry] The leaderboard's entry that is being watched.
 */

const dialogs = [...document.querySelectorAll("dialog")];
const inMenu = () => dialogs.some(({ open }) => open);

export class Controller {
  sound = createSound();
  /** @type {Round | undefined} */
  #round;
  #module;
  #published;
  #canvas;
  #renderer;
  #controls;
  #showCancelling = onChange((/** @type {boolean} */ on) => setHidden(find("#cancelling"), !on));

  /**
   * @param {WebAssembly.Module} module @param {Info} info @param {PublishedLevels} published
   * @param {HTMLCanvasElement} canvas @param {Renderer} renderer
   */
  constructor(module, info, published, canvas, renderer) {
    this.#module = module;
    this.#published = published;
    this.#canvas = canvas;
    this.#renderer = renderer;
    const range = info.actions.find(({ name }) => name === "fire")?.args[0];
    if (!range) throw new Error(`${info.name} has no fire action for this page to play`);
    this.#controls = new Controls(canvas, renderer, range, {
      canPlay: () => this.playing,
      fire: (angle, pointer) => {
        if (!find("#hint").hidden) writeStored(`hinted.${site.game}`, true);
        find("#hint").hidden = true;
        this.#withRound(({ game, guide }) => game.input({ action: "fire", args: [angle] }, { pointer, guide }));
      },
      swap: () => this.#withRound(({ game }) => game.input({ action: "swap", args: [] })),
    });
    new ResizeObserver(() => this.#placeNotices()).observe(canvas);
    everyFrame((frame) => this.#withRound((round) => this.#step(round, frame)));
  }

  get game() {
    return this.#round?.game;
  }

  get playing() {
    return this.game?.ended === false && !this.#round?.rewatch && !inMenu();
  }

  /**
   * Ends any game in progress and starts another, if the player agrees. Each has a machine of its own, so a refused level
   * leaves the old game as it was, and a crashed machine is never used again.
   * @param {Setup} setup @param {Recording} [recording] One to resume.
   * @throws {import("../engine/machine.js").EngineRefusal}
   */
  async begin(setup, recording) {
    const game = new Game(await loadMachine(this.#module), setup, this.#published, recording);
    if (!(await this.#mayEnd())) return;
    if (this.#round?.rewatch) await releaseBack();
    this.#withRound((old) => {
      old.frameTimes.flush();
      if (old.faulted) old.game.crash();
      else old.game.quit();
      old.progress.save();
    });
    this.#round = {
      game,
      frameTimes: new FrameTimes(game),
      progress: new Progress(game),
      stars: starPlaces(game),
      overSeconds: 0,
      faulted: false,
    };
    if (!setup.sandbox && !setup.backdrop) history.replaceState(null, "", playLink(site.game, setup));
    closeDialogs();
    find("#loading").hidden = true;
    // Earlier releases stored one flag for all games, which holds wherever the player has a score.
    const hinted = readStored(`hinted.${site.game}`) || (readStored("hinted") && this.#round.progress.best > 0);
    find("#hint").hidden = Boolean(hinted || setup.sandbox || setup.backdrop);
    this.#setMode("play");
    showTitle(game);
    if (!setup.backdrop) announceLevel(game);
    this.#published.refresh();
    this.#withRound((round) => {
      game.catchUp(round.progress.reached);
      this.#controls.aim = game.picture(0).scene.shooter?.angle ?? 0;
      this.#draw(round, 0);
      this.#placeNotices();
      if ((recording || setup.inputs) && !game.ended) offerResume(game);
    });
  }

  #placeNotices() {
    this.#withRound(({ game, stars, rewatch }) => {
      if (!rewatch) placeNotices(this.#renderer, game.stage, this.#controls.shooter, stars);
    });
  }

  /** There is nothing to lose in a game that has not begun, has gone wrong or came from the dashboard. */
  #mayEnd() {
    const { game, faulted } = this.#round ?? {};
    if (!game?.begun || game.ended || faulted || game.setup.sandbox) return true;
    this.suspend();
    return confirmEnd(game);
  }

  /** Cancels a drag if there is one, or else pauses. */
  escape() {
    if (this.#round?.rewatch) this.stopWatching();
    else if (!this.#controls.release()) this.pause();
  }

  pause() {
    if (!this.playing) return;
    this.suspend();
    show("pause");
  }

  /** Releases the controls, and saves all that a reload needs. */
  suspend() {
    this.#controls.release();
    this.#withRound(({ frameTimes, progress }) => {
      frameTimes.flush();
      progress.save();
    });
  }

  async watch() {
    const round = this.#round;
    const machine = await loadMachine(this.#module);
    if (!round || round !== this.#round) return;
    this.#startWatching(round, new Rewatch(machine, round.game, () => this.#renderer.reset()));
  }

  /**
   * Plays a leaderboard's entry, while the player's own game waits.
   * @param {Replay} replay @param {string} level Its board's. @param {() => void} after It runs when they stop watching.
   * @throws {Error} as `runEntry` does.
   */
  async watchEntry(replay, level, after) {
    const round = this.#round;
    const machine = await loadMachine(this.#module);
    if (!round || round !== this.#round) return;
    this.#startWatching(round, new Rewatch(machine, runEntry(machine, replay), () => this.#renderer.reset()), {
      name: replay.name,
      stars: starPlaces({ info: round.game.info, level: replay.level }),
      after,
    });
    showWatched(round.game.info, level, replay.seed);
  }

  /** @param {Round} round @param {Rewatch} rewatch @param {Round["entry"]} [entry] */
  #startWatching(round, rewatch, entry) {
    Object.assign(round, { rewatch, entry });
    closeDialogs();
    this.#setMode("rewatch");
    catchBack(() => this.stopWatching());
  }

  stopWatching() {
    releaseBack();
    this.#withRound((round) => {
      const { entry } = round;
      round.rewatch = round.entry = undefined;
      this.#setMode("play");
      this.#draw(round, 0);
      showTitle(round.game);
      if (round.game.ended) showResult(round.game, round.progress.best);
      else if (round.game.begun) show("pause");
      entry?.after();
    });
  }

  /** Records an error and tells the player. Only after a script error can the game go on. @param {unknown} error */
  fail(error) {
    let kind = /** @type {"script" | "panic" | "invariant"} */ ("script");
    if (error instanceof EnginePanic) kind = "panic";
    if (error instanceof BrokenInvariant) kind = "invariant";
    const round = this.#round;
    const recording = round?.game.recording ?? startRecording({ seed: "0", level: null });
    recording.error(round?.game.targetTick ?? 0, kind, error);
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
      // If the state cannot be drawn, the last frame stays on the canvas.
    }
  }

  /** Runs work on the current round, if there is one, and handles any error. @param {(round: Round) => void} work */
  #withRound(work) {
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
      if (round.overSeconds === 0) {
        round.progress.save();
        this.#published.refresh();
      }
      if (round.overSeconds < END_ANIMATION_SECONDS) this.#draw(round, frame.seconds);
      round.overSeconds += frame.seconds;
      if (round.overSeconds >= RESULT_DELAY_SECONDS && !inMenu()) showResult(game, round.progress.best);
    } else if (!inMenu() && !game.setup.backdrop) {
      this.#controls.step(frame.seconds);
      game.advanceTo(game.status.tick + frame.ticks);
      game.sampleAim(this.#controls.aim);
      round.frameTimes.add(frame.ms);
      round.progress.step();
      if (round.progress.takeFork()) banner("This game is open in another tab", "From here, each is a game of its own");
      if (game.ended) round.frameTimes.flush();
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
  #present({ game, progress, stars, entry }, picture) {
    this.#renderer.draw({ ...picture, stars: entry?.stars ?? stars });
    this.sound.play(picture.events);
    showHud(picture, { best: progress.ranked ? progress.best : undefined, beat: game.setup.beat, player: entry?.name });
  }
}
