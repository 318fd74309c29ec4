// Merge's page draws scenes and passes on inputs. The rules are all in merge.wasm.

import { loadGame } from "tidemark/host/game.js";
import { draw } from "./tidemark-draw.js";

/** @import { Picture } from "tidemark/engine/types.js" */

const KEYS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];
const BOARD = { left: 0, top: 0, right: 400, bottom: 400 };
const SAVE_KEY = "merge.save";
const SWIPE_PIXELS = 24;
const GROW_MS = matchMedia("(prefers-reduced-motion)").matches ? 1 : 140;

/** @type {(selector: string) => any} */
const find = (selector) => document.querySelector(selector);
const [canvas, dialog, levels, message] = ["canvas", "dialog", "#level", "#message"].map(find);

const seed = new URLSearchParams(location.search).get("seed");
const game = await loadGame("merge.wasm", { seed });
levels.append(...game.levels.map(({ name, goal }) => new Option(`Reach ${goal}`, name)));
if (!seed) resume();
document.addEventListener("visibilitychange", keep);

/** Saves a game that has got somewhere, and forgets one that is over. */
function keep() {
  try {
    localStorage.setItem(SAVE_KEY, JSON.stringify(game.status.score > 0 ? game.save() : null));
  } catch (error) {
    // Storage may be blocked or full.
    console.warn(error);
  }
}

/** Goes on with the game of the last visit, if it was not over. */
function resume() {
  try {
    const save = JSON.parse(localStorage.getItem(SAVE_KEY) ?? "null");
    if (!save) return;
    game.start(save);
    levels.value = save.level.name ?? save.level;
  } catch (error) {
    // A new build may refuse an old one's state.
    console.warn(error);
    game.start();
  }
}

/** When each tile was first drawn, by id. @type {Map<number, number>} */
let born = new Map();
let note = "";

/** @param {number} now */
function paint(now) {
  canvas.width = canvas.height = canvas.clientWidth * devicePixelRatio;
  const ctx = canvas.getContext("2d");
  ctx.scale(canvas.width / BOARD.right, canvas.width / BOARD.right);
  const scene = /** @type {Picture["scene"]} */ (game.scene({ stage: true }));
  born = new Map(scene.pieces.map(({ id }) => [id, born.get(id) ?? now]));
  const sizeOf = (/** @type {number} */ id) => Math.min(0.7 + (0.3 * (now - (born.get(id) ?? 0))) / GROW_MS, 1);
  draw(ctx, { scene, state: game.state(), status: game.status, view: BOARD }, sizeOf);
}

/** @param {number} last The time of the frame before. */
function nextFrame(last) {
  requestAnimationFrame((now) => {
    nextFrame(now);
    if (!dialog.open) game.advance((now - last) / 1000);
    paint(now);
    find("#score").value = game.status.score;
    const result = { won: "You made it!", lost: "The board is jammed.", "": "" }[game.status.outcome];
    const text = note || result || "Swipe or use the arrow keys. Tiles that match join up.";
    if (message.textContent !== text) message.textContent = text;
  });
}
nextFrame(performance.now());

/** @param {number} direction */
function slide(direction) {
  note = "";
  game.input("slide", direction);
}

addEventListener("keydown", (event) => {
  if (dialog.open || event.target === levels || !KEYS.includes(event.key)) return;
  event.preventDefault();
  slide(KEYS.indexOf(event.key));
});

// Chromium takes a quick swipe for a fling even where nothing scrolls, and then spends the next tap on stopping it.
canvas.addEventListener("touchmove", (/** @type {TouchEvent} */ event) => event.preventDefault());

canvas.onpointerdown = (/** @type {PointerEvent} */ down) => {
  canvas.setPointerCapture(down.pointerId);
  canvas.onpointerup = (/** @type {PointerEvent} */ up) => {
    const [across, along] = [up.x - down.x, up.y - down.y];
    if (Math.hypot(across, along) < SWIPE_PIXELS) return;
    slide(Math.round(Math.atan2(across, -along) / (Math.PI / 2)) & 3);
  };
};

levels.onchange = find("#again").onclick = () => {
  game.start({ level: levels.value });
  note = "";
  levels.blur();
};

find("#report").onclick = () => dialog.showModal();
find("#send").onclick = () => {
  note = `Thank you. Your report's reference is ${game.report(find("textarea").value, canvas)}.`;
  find("form").reset();
};
