// Starfall's page. The calls of window.tidemark are optional: without them the game is still recorded and replayed.

import { draw } from "./draw.js";
import { advance, LIVES, newGame } from "./rules.js";

const KEY_SPEED = 1.4;
/** A tab that comes back from the background does not skip ahead. */
const MAX_STEP_SECONDS = 0.05;

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const over = /** @type {HTMLElement} */ (document.getElementById("over"));
const keys = new Set();
let game = newGame();
let aim = 0.5;
let best = Number(localStorage.getItem("starfall best"));
let then = performance.now();

window.tidemark?.state(() => game);
window.tidemark?.check(function lives() {
  return (game.lives >= 0 && game.lives <= LIVES) || `there are ${game.lives}`;
});
window.tidemark?.level("night");

function playAgain() {
  game = newGame();
  over.hidden = true;
  window.tidemark?.level("night");
}

function finish() {
  best = Math.max(best, game.score);
  localStorage.setItem("starfall best", `${best}`);
  over.children[0].textContent = `You scored ${game.score}.`;
  over.hidden = false;
  window.tidemark?.end("lost");
}

/** @param {number} now */
function frame(now) {
  requestAnimationFrame(frame);
  const seconds = Math.min(Math.max(now - then, 0) / 1000, MAX_STEP_SECONDS);
  then = now;
  if (game.lives > 0) {
    const direction = Number(keys.has("ArrowRight")) - Number(keys.has("ArrowLeft"));
    aim = Math.min(Math.max(aim + direction * KEY_SPEED * seconds, 0), 1);
    for (const facts of advance(game, aim, seconds)) window.tidemark?.turn({ score: game.score, facts });
    if (game.lives === 0) finish();
  }
  draw(pen, game, best);
}

function fit() {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
}

/** @param {PointerEvent} event */
function point(event) {
  aim = event.offsetX / canvas.clientWidth;
}

canvas.addEventListener("pointerdown", point);
canvas.addEventListener("pointermove", point);
over.children[1].addEventListener("click", playAgain);
addEventListener("keydown", ({ key }) => (key === "Enter" && game.lives === 0 ? playAgain() : keys.add(key)));
addEventListener("keyup", ({ key }) => keys.delete(key));
addEventListener("resize", fit);
fit();
requestAnimationFrame(frame);
