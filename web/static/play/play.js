// Opens the game that the address asks for, and wires the page's buttons and keys to the controller.

import { createRenderer } from "../draw/renderer.js";
import { EngineRefusal, loadMachine } from "../engine/machine.js";
import { fillLevelList } from "../page/level-list.js";
import { challenge, playLink, randomSeed } from "../page/links.js";
import { dialog, find, onCommand, reducedMotion, sentence, setText, show, site } from "../page/page.js";
import { recorder } from "../page/recording.js";
import { cacheForOffline } from "../page/release.js";
import { levelIndex } from "../page/storage.js";
import { captureErrors } from "../recorder.js";
import { Controller } from "./controller.js";
import { isForeign, showFault } from "./fault.js";
import { LeaderboardSheet } from "./leaderboard.js";
import "./presses.js";
import { nextLevel } from "./progress.js";
import { openReport } from "./report.js";
import { readAddress, readLevelFile } from "./request.js";
import { wireSound } from "./sound-controls.js";

/** @import { Info } from "../engine/types.js" */
/** @import { PublishedLevels } from "../host/levels.js" */
/** @import { Start } from "../recorder.js" */
/** @import { Setup } from "./game.js" */

/** @type {HTMLCanvasElement} */
const canvas = find("#board");
const LEVEL_SHEET = `levels-${site.game}`;

/** @param {WebAssembly.Module} module @param {PublishedLevels} published */
export async function openPage(module, published) {
  const info = (await loadMachine(module)).games.find(({ name }) => name === site.game);
  if (!info) throw new Error(`the engine module has no game ${site.game}`);
  const renderer = await createRenderer(canvas, info, { effects: !reducedMotion.matches, mayTurn: true });
  reducedMotion.addEventListener("change", () => renderer.setEffects(!reducedMotion.matches));
  const controller = new Controller(module, info, published, canvas, renderer);
  captureErrors((error) => isForeign(error) || controller.fail(error));

  onCommand("report", () => {
    controller.suspend();
    if (controller.game) openReport(controller.game, canvas, renderer);
  });
  const withPublished = () => ({ ...info, levels: published.merge(info.levels) });
  wireMenus(controller, withPublished);
  recorder.addEventListener("change", () => {
    document.body.toggleAttribute("data-unsaved", controller.game?.recording.stored === false);
  });
  wireSound(controller.sound);
  wireLevelList(controller, published);
  wireLevelFiles(controller);
  const leaderboard = new LeaderboardSheet(controller);
  const { hash } = location;
  try {
    if (hash === "#leaders") await controller.begin({ ...readAddress(), seed: randomSeed(), backdrop: true });
    else await openFirstGame(controller, withPublished());
    if (hash === "#leaders" || hash === "#leaderboard") leaderboard.open();
  } catch (error) {
    if (!(error instanceof EngineRefusal || error instanceof RangeError)) throw error;
    showFault("request", error);
  }
  cacheForOffline();
}

/** @param {Controller} controller @param {Info} info */
async function openFirstGame(controller, info) {
  const asked = readAddress();
  const recording = asked.sandbox ? undefined : await recorder.resume((start) => matchesAddress(start, asked, info));
  if (!recording) return controller.begin({ ...asked, seed: asked.seed || randomSeed() });
  const [{ seed, level = null, published }] = recording.lines();
  return controller.begin({ seed, level: published ?? level, beat: asked.beat }, recording);
}

/** Whether an unfinished game is one that the address asks for. @param {Start & {published?: string}} start @param {Setup} asked @param {Info} info */
function matchesAddress({ game, build, sandbox, seed, level, published, saved_state }, asked, info) {
  if (game !== site.game || build !== site.build || sandbox || saved_state) return false;
  if (!asked.seed && !asked.level) return true;
  if (asked.seed && seed !== asked.seed) return false;
  // A published level may have been taken back since, and its game still goes on.
  if (published && published === asked.level) return true;
  const index = levelIndex(info, published ?? level ?? null);
  return index < 0 ? JSON.stringify(level) === JSON.stringify(asked.level) : index === levelIndex(info, asked.level);
}

/** @param {Controller} controller @param {() => Info} currentInfo It has the levels that are published now. */
function wireMenus(controller, currentInfo) {
  const askedForSeed = /[?&]seed=|#handoff=/.test(location.href);
  /** Takes the first level in place of one that has been rolled back. @param {Setup} setup */
  function begin(setup) {
    const isGone = typeof setup.level === "string" && levelIndex(currentInfo(), setup.level) < 0;
    controller.begin(isGone ? { ...setup, level: null } : setup);
  }
  function startNewGame() {
    const { level = null, sandbox } = controller.game?.setup ?? {};
    begin({ seed: randomSeed(), level, sandbox });
  }
  onCommand("anew", startNewGame);
  onCommand("retry", () => controller.game && begin(controller.game.setup));
  onCommand("next", () => controller.game && begin({ seed: randomSeed(), level: nextLevel(controller.game) ?? null }));
  onCommand("decline", () => {
    // A friend's link or a reload names the seed, and the player wants that game from its start.
    const setup = controller.game?.setup;
    if (setup && askedForSeed) begin({ ...setup, inputs: undefined, tick: undefined });
    else startNewGame();
  });
  onCommand("end", () => dialog("end").close("end"));
  dialog("end").addEventListener("keydown", ({ key }) => /^y$/i.test(key) && dialog("end").close("end"));
  onCommand("pause", () => controller.pause());
  onCommand("help", () => show("help"));
  const more = find("#over details");
  more.addEventListener("toggle", () => more.scrollIntoView({ block: "nearest" }));
  onCommand("watch", () => controller.watch());
  onCommand("stop-watching", () => controller.stopWatching());
  onCommand("update", () => {
    const { game } = controller;
    location.assign(playLink(site.game, { level: game && (nextLevel(game) ?? game.setup.level) }));
  });
  onCommand("challenge", () => {
    const { game } = controller;
    if (game) challenge(site.game, { seed: game.seed, level: game.setup.level, beat: game.status.score });
  });

  addEventListener("keydown", (event) => {
    // Autofill sends a keydown that has no key.
    const key = event.key?.toLowerCase();
    if (!["r", "m", "escape"].includes(key)) return;
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || document.querySelector(".sheet[open]"))
      return;
    const inMenu = document.querySelector("dialog[open]");
    if (key === "r") startNewGame();
    else if (key === "m") find('[data-do="mute"]').click();
    else if (key === "escape" && !inMenu) controller.escape();
    else return;
    event.preventDefault();
  });
  document.addEventListener("visibilitychange", () => document.hidden && controller.pause());
  addEventListener("pagehide", () => controller.suspend());
  addEventListener("hashchange", () => location.reload());

  // Space must fire, not press whichever button was last clicked.
  const refocus = () => controller.playing && canvas.focus();
  addEventListener("click", ({ detail }) => detail > 0 && refocus());
  for (const element of document.querySelectorAll("dialog")) element.addEventListener("close", refocus);
  // Safari zooms on a pinch whatever touch-action says.
  canvas.addEventListener("gesturestart", (event) => event.preventDefault());
}

/** @param {Controller} controller @param {PublishedLevels} published */
function wireLevelList(controller, published) {
  onCommand("open-level", () => {
    fillLevelList(site.game, published);
    show(LEVEL_SHEET);
  });
  dialog(LEVEL_SHEET).addEventListener("click", (event) => {
    const level = event.target instanceof Element && event.target.closest("a")?.dataset.level;
    if (!level || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    dialog(LEVEL_SHEET).close();
    controller.begin({ seed: randomSeed(), level, sandbox: controller.game?.setup.sandbox });
  });
}

/** @param {Controller} controller */
function wireLevelFiles(controller) {
  /** @param {File | undefined} file */
  async function open(file) {
    if (!file) return;
    try {
      await controller.begin({
        seed: randomSeed(),
        level: await readLevelFile(file),
        sandbox: controller.game?.setup.sandbox,
      });
    } catch (error) {
      controller.pause();
      const message = `${file.name}: ${sentence(error)}`;
      if (dialog("pause").open) setText(find("#level-error"), message);
      else showFault("request", message);
    }
  }
  /** @type {HTMLInputElement} */
  const input = find("#level-file");
  onCommand("open-file", () => {
    dialog(LEVEL_SHEET).close();
    input.click();
  });
  input.addEventListener("change", async () => {
    await open(input.files?.[0]);
    input.value = "";
  });
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (file) event.preventDefault();
    open(file);
  });
}
