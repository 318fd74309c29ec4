// Opens the game that the address asks for, and wires the page's buttons and keys to the table.

import { createRenderer } from "../draw/renderer.js";
import { EngineRefusal, loadMachine } from "../engine/machine.js";
import { challenge, playLink, randomSeed } from "../page/links.js";
import { recall, remember } from "../page/memory.js";
import { dialog, find, onCommand, reducedMotion, sentence, site, write } from "../page/page.js";
import { recorder } from "../page/recording.js";
import { keepOffline } from "../page/release.js";
import { captureErrors } from "../recorder.js";
import { showFault } from "./fault.js";
import { nextLevel } from "./menus.js";
import { openReport } from "./report.js";
import { readAddress, readLevelFile } from "./request.js";
import { Table } from "./table.js";

/** @import { Start } from "../recorder.js" */
/** @import { Setup } from "./game.js" */

/** @type {HTMLCanvasElement} */
const canvas = find("#board");

/** @param {WebAssembly.Module} module */
export async function openPage(module) {
  const info = (await loadMachine(module)).games.find(({ name }) => name === site.game);
  if (!info) throw new Error(`the engine module has no game ${site.game}`);
  const renderer = await createRenderer(canvas, info, { effects: !reducedMotion.matches });
  reducedMotion.addEventListener("change", () => renderer.setEffects(!reducedMotion.matches));
  const table = new Table(module, info, canvas, renderer);
  captureErrors((error) => table.fail(error));

  onCommand("report", () => {
    table.rest();
    if (table.game) openReport(table.game, canvas, renderer);
  });
  wireMenus(table);
  wireSound(table);
  wireLevelFiles(table);
  try {
    await openFirstGame(table);
  } catch (error) {
    if (!(error instanceof EngineRefusal || error instanceof RangeError)) throw error;
    showFault("request", error);
  }
  keepOffline();
}

/** @param {Table} table */
async function openFirstGame(table) {
  const asked = readAddress();
  const recording = asked.sandbox ? undefined : await recorder.resume((start) => answers(start, asked));
  if (!recording) return table.begin({ ...asked, seed: asked.seed || randomSeed() });
  const [{ seed, level = null }] = recording.lines();
  return table.begin({ seed, level, beat: asked.beat }, recording);
}

/** Whether an unfinished game is one that the address asks for. @param {Start} start @param {Setup} asked */
function answers({ game, build, sandbox, seed, level }, asked) {
  if (game !== site.game || build !== site.build || sandbox) return false;
  if (!asked.seed && !asked.level) return true;
  return (!asked.seed || seed === asked.seed) && JSON.stringify(level ?? null) === JSON.stringify(asked.level);
}

/** @param {Table} table */
function wireMenus(table) {
  const askedForSeed = /[?&]seed=|#handoff=/.test(location.href);
  function startAnew() {
    const { level = null, sandbox } = table.game?.setup ?? {};
    table.begin({ seed: randomSeed(), level, sandbox });
  }
  onCommand("anew", startAnew);
  onCommand("retry", () => table.game && table.begin(table.game.setup));
  onCommand("next", () => table.game && table.begin({ seed: randomSeed(), level: nextLevel(table.game) ?? null }));
  onCommand("decline", () => {
    // A friend's link or a reload names the seed, and the player wants that game afresh.
    const setup = table.game?.setup;
    if (setup && askedForSeed) table.begin({ ...setup, inputs: undefined, tick: undefined });
    else startAnew();
  });
  onCommand("pause", () => table.pause());
  onCommand("watch", () => table.watch());
  onCommand("stop-watching", () => table.stopWatching());
  onCommand("update", () => {
    const { game } = table;
    location.assign(playLink(site.game, { level: game && (nextLevel(game) ?? game.level) }));
  });
  onCommand("challenge", () => {
    const { game } = table;
    if (game) challenge(site.game, { seed: game.seed, level: game.level, beat: game.status.score });
  });

  addEventListener("keydown", (event) => {
    // Autofill sends a keydown that has no key.
    const key = event.key?.toLowerCase();
    if (!["r", "m", "escape"].includes(key)) return;
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || document.querySelector(".sheet[open]"))
      return;
    const inMenu = document.querySelector("dialog[open]");
    if (key === "r") startAnew();
    else if (key === "m") find('[data-do="mute"]').click();
    else if (key === "escape" && !inMenu) table.escape();
    else return;
    event.preventDefault();
  });
  document.addEventListener("visibilitychange", () => document.hidden && table.pause());
  addEventListener("hashchange", () => location.reload());

  // Space must fire, not press whichever button was last clicked.
  const refocus = () => table.playing && canvas.focus();
  addEventListener("click", ({ detail }) => detail > 0 && refocus());
  for (const element of document.querySelectorAll("dialog")) element.addEventListener("close", refocus);
  // Safari zooms on a pinch whatever touch-action says.
  canvas.addEventListener("gesturestart", (event) => event.preventDefault());
}

/** @param {Table} table */
function wireSound({ sound }) {
  function follow() {
    const muted = Boolean(recall("muted"));
    sound.setMuted(muted);
    for (const button of document.querySelectorAll('[data-do="mute"]')) button.setAttribute("aria-pressed", `${muted}`);
  }
  onCommand("mute", () => {
    remember("muted", !recall("muted"));
    follow();
  });
  follow();
  for (const type of ["pointerup", "keydown"]) addEventListener(type, () => sound.unlock(), { capture: true });
}

/** @param {Table} table */
function wireLevelFiles(table) {
  /** @param {File | undefined} file */
  async function open(file) {
    if (!file) return;
    try {
      await table.begin({ seed: randomSeed(), level: await readLevelFile(file), sandbox: table.game?.setup.sandbox });
    } catch (error) {
      table.pause();
      const message = `${file.name}: ${sentence(error)}`;
      if (dialog("pause").open) write(find("#level-error"), message);
      else showFault("request", message);
    }
  }
  /** @type {HTMLInputElement} */
  const input = find("#level-file");
  onCommand("open-level", () => input.click());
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
