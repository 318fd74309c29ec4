// Runs a visit's steps on the page, each in a task of its own.

import { createAPI, tickOf } from "../common/api.js";
import { given } from "../common/checks.js";
import { listen } from "../common/native.js";
import { ownPage } from "../common/own.js";
import { globals } from "../common/patch.js";
import { listed } from "../common/privacy.js";
import { ownPromises } from "../common/promises.js";
import { call, frameCallbacks, ownTimers, runFrame, runTimer, timers, timersDueAt } from "../common/timers.js";
import { beginStep, newName, visit } from "../common/visit.js";
import { imitateFeatures, quieten } from "./device.js";
import { drawing, skipDrawing } from "./drawing.js";
import { blockRealEvents, dispatch, observerEntries, observers, prepareEvent } from "./events.js";
import { leadToFiles, localAddress, shortAddress } from "./files.js";
import { Findings } from "./findings.js";
import { imitateLocale } from "./locale.js";
import { heldModules, heldPromises, hold, replayNetwork } from "./network.js";
import { decodeSteps, loadReads, rerunMode } from "./steps.js";
import { loads, nextTask, waitBriefly } from "./waiting.js";

/** @import { Payload } from "../record/journal.js" */
/** @import { Claim } from "../common/api.js" */
/** @import { Page } from "../common/own.js" */
/** @import { Step } from "./steps.js" */

/**
 * A game with those before it in its visit, as internal/page writes it.
 * @typedef {object} Visit
 * @property {string} seed
 * @property {Page} page The first game's.
 * @property {Payload[]} payloads
 * @property {number} game The place in the visit of the game under test.
 * @property {number} began
 * @property {Claim[]} claims
 * @property {boolean} otherBuild The page is not the one that was played.
 */

/** On another build, a timer that the recording lacks runs once it is this late. */
const OVERDUE_MS = 100;
/** A change may remove a few timers from a game that has no loop. This many are a loop. */
const LOOP_TIMERS = 10;

export class Rerun {
  /** @type {Step[]} */
  steps;
  findings;
  #subject;
  /** When the recorded timers were due, if the build is another. @type {Set<number> | undefined} */
  #recordedDues;
  /** A frame or a timer has found a callback of the game's. */
  #hasRun = false;
  /** The build's scripts that did not load. @type {string[]} */
  #missingScripts = [];

  /** Takes over the page. @param {Visit} given */
  constructor({ seed, page, payloads, game, began, claims, otherBuild }) {
    this.steps = decodeSteps(payloads, page.began);
    this.#subject = { index: game, began, turns: 0, score: 0 };
    const findings = new Findings(this.#subject, claims, payloads.at(-1)?.from ?? 0);
    this.findings = findings;
    if (otherBuild) {
      this.#recordedDues = new Set(
        this.steps.filter(({ kind }) => kind === "timer").map((step) => step.time - step.numbers.late),
      );
    }

    visit.mode = rerunMode((kind, what) => findings.note(kind, what));
    Object.assign(listed, page.listed);
    loadReads(this.steps[0]);
    findings.enter(this.steps[0]);
    listen(
      window,
      "error",
      (event) => event instanceof ErrorEvent && findings.addError(event.error?.message ?? event.message),
    );
    listen(window, "error", ({ target }) => {
      if (target instanceof HTMLScriptElement && localAddress(target.src))
        this.#missingScripts.push(shortAddress(target.src));
    });
    listen(window, "unhandledrejection", ({ reason }) => findings.addError(`${reason?.message ?? reason}`));

    imitateFeatures(page.features);
    imitateLocale(page.zone, page.locale);
    quieten();
    skipDrawing();
    leadToFiles(page.root);
    replayNetwork();
    ownPage(seed, page);
    ownTimers(
      () => {},
      () => {},
    );
    blockRealEvents();
    globals.tidemarkImport = ownPromises(hold);
    globals.tidemark = createAPI(
      { index: 0, began: page.began, turns: 0, score: 0 },
      {
        begin: (played) => findings.begin(played),
        claim: (played, line) => findings.claim(played, line),
        tell() {},
        report: () => "",
        uploads: () => false,
        levels: () => hold(newName("levels"), async () => {}, "device").then(() => "[]"),
      },
    );
  }

  /** The tick of a step, in the game under test. @param {Step} step */
  tickOf(step) {
    return tickOf(this.#subject, step.time);
  }

  /** Gives the last step of a tick. @param {number} tick */
  lastStepBy(tick) {
    return this.steps.findLastIndex((step) => this.tickOf(step) <= tick);
  }

  /** Runs the steps up to one. @param {number} target @param {(step: Step) => void} [onStep] It is called before each. */
  async advance(target, onStep) {
    while (visit.step < target) {
      const step = this.steps[visit.step + 1];
      while (loads.size > 0) await Promise.all(loads);
      const waiting = this.#prepare(step);
      const settle = waiting && (await waiting);
      // A load's own promises run before the step does.
      if (waiting) await nextTask();
      onStep?.(step);
      beginStep(step.time);
      loadReads(step);
      this.findings.enter(step);
      this.findings.requireClaims(false);
      this.#run(step, settle);
      await nextTask();
      if (this.#recordedDues) await this.#runOverdueTimers(this.#recordedDues);
    }
    if (visit.step === this.steps.length - 1) this.findings.requireClaims(true);
  }

  /** Says why another build seems to have no game in it, or gives "". It would pass for one with no errors. */
  whyNoGame() {
    const { lines, errors } = this.findings;
    if (!this.#recordedDues || this.#hasRun || given.state || lines.length + errors.length > 0) return "";
    const [missing] = this.#missingScripts;
    if (missing) return `the page loads ${missing}, which the build lacks`;
    /** @param {string} wanted */
    const count = (wanted) => this.steps.slice(0, visit.step + 1).filter(({ kind }) => kind === wanted).length;
    if (count("frame") > 0 || count("timer") >= LOOP_TIMERS)
      return "the page asked for none of the frames and timers that the player’s did";
    return "";
  }

  /** @param {Step} step @returns {Promise<any> | undefined} */
  #prepare(step) {
    const { kind, details } = step;
    if (kind === "event") return prepareEvent(details[0]);
    if (kind === "settle") {
      const [name, failure] = details;
      // A module that awaits something at its top level starts before its own step.
      if (!heldPromises.has(name)) [...heldModules][0]?.();
      return waitBriefly(() => heldPromises.has(name)).then(() => heldPromises.get(name)?.(failure));
    }
    if (kind === "frame" && frameCallbacks.size === 0) return waitBriefly(() => frameCallbacks.size);
    if (kind === "timer" && !timerOf(step)) return waitBriefly(() => timerOf(step));
    return undefined;
  }

  /** @param {Step} step @param {(() => void) | undefined} settle */
  #run(step, settle) {
    const { kind, details, numbers } = step;
    const timer = kind === "timer" && timerOf(step);
    this.#hasRun ||= Boolean(timer) || (kind === "frame" && frameCallbacks.size > 0);
    if (timer) runTimer(timer);
    if (kind === "frame") {
      drawing.frames++;
      runFrame();
    }
    if (kind === "event") dispatch(details[0], numbers);
    if (kind === "settle") settle?.();
    if (kind === "observer") call(() => observers.get(details[0])?.(observerEntries(details[1])));
    if (kind === "check") this.findings.check();
  }

  /** @param {Set<number>} recordedDues */
  async #runOverdueTimers(recordedDues) {
    for (const timer of [...timers.values()]) {
      if (timer.due + OVERDUE_MS > visit.now || recordedDues.has(timer.due) || !timers.has(timer.id)) continue;
      this.#hasRun = true;
      runTimer(timer);
      await nextTask();
    }
  }
}

/** @param {Step} step */
const timerOf = ({ time, numbers, details }) => timersDueAt(time - numbers.late)[details[0]];
