// The "Report a problem" form.

import { dialog, find, setText, show } from "../page/page.js";
import { recorder } from "../page/recording.js";
import { readStored, writeStored } from "../page/storage.js";
import { capture } from "../recorder.js";
import { ignorePresses } from "./presses.js";

/** @import { Renderer } from "../draw/renderer.js" */
/** @import { Point, Turn } from "../engine/types.js" */
/** @import { Game } from "./game.js" */

const RECENT_SHOTS = 8;
const MARGIN_SCENE_PIXELS = 16;
const SPOT_STEP = 0.03;

const STATUS_TEXT = {
  queued: "Queued. It will be sent as soon as there is a connection, even if that is on your next visit.",
  unsaved: "Not sent yet, and this browser can’t save it. Keep this page open until it has gone.",
  sent: "Sent. Thank you!",
  held: "Not sent.",
  refused: "Sent, though the server would not take all of this game’s moves. Thank you!",
};

/** @type {HTMLFormElement} */
const form = find("#report-form");
/** @type {HTMLTextAreaElement} */
const text = find("#report-text");
/** @type {HTMLSelectElement} */
const shots = find("#report-turn");
const picture = find("#report-picture");
const marker = find("#report-spot");

/** @type {{game: Game, tick: number, capture?: string, corners: Point[]} | null} */
let draft = null;
/** As fractions of the picture's width and height. @type {Point | null} */
let spot = null;

/**
 * Opens the form as it was left. The text lasts until it is sent, the shot as long as the game, and the spot until the
 * board moves on.
 * @param {Game} game @param {HTMLCanvasElement} canvas @param {Renderer} renderer
 */
export function openReport(game, canvas, renderer) {
  const { tick } = game.status;
  const sameGame = draft?.game === game && !form.hidden;
  const chosenShot = sameGame ? shots.value : "";
  if (!sameGame || draft?.tick !== tick) setSpot(null);
  draft = { game, tick, ...captureBoard(game, canvas, renderer) };
  text.value = readStored("report") ?? "";
  form.hidden = false;
  find("#report-done").hidden = true;
  picture.hidden = !draft.capture;
  if (draft.capture) find("img", picture).setAttribute("src", draft.capture);
  const recent = game.turns
    .map((turn, i) => new Option(describe(turn, i + 1), String(i + 1)))
    .filter(({ value }, i) => value === chosenShot || i >= game.turns.length - RECENT_SHOTS);
  shots.replaceChildren(new Option("No shot in particular", ""), ...recent.reverse());
  shots.value = chosenShot;
  show("report");
  marker.scrollIntoView({ block: "center" });
}

/**
 * Captures the board as it is shown, without the scenery round it. The corners are the scene's points at the picture's
 * top left, top right and bottom left, since a track may lie on its side.
 * @param {Game} game @param {HTMLCanvasElement} canvas @param {Renderer} renderer
 */
function captureBoard({ stage }, canvas, renderer) {
  const box = canvas.getBoundingClientRect();
  let { left, top, right, bottom } = box;
  if (stage) {
    const a = renderer.toClient({ x: stage.min.x - MARGIN_SCENE_PIXELS, y: stage.min.y - MARGIN_SCENE_PIXELS });
    const b = renderer.toClient({ x: stage.max.x + MARGIN_SCENE_PIXELS, y: stage.max.y + MARGIN_SCENE_PIXELS });
    [left, right] = [Math.max(left, Math.min(a.x, b.x)), Math.min(right, Math.max(a.x, b.x))];
    [top, bottom] = [Math.max(top, Math.min(a.y, b.y)), Math.min(bottom, Math.max(a.y, b.y))];
  }
  const scale = canvas.width / box.width;
  const board = document.createElement("canvas");
  board.width = (right - left) * scale;
  board.height = (bottom - top) * scale;
  board.getContext("2d")?.drawImage(canvas, (box.left - left) * scale, (box.top - top) * scale);
  const corners = [renderer.toScene(left, top), renderer.toScene(right, top), renderer.toScene(left, bottom)];
  return { capture: capture(board), corners };
}

/** @param {Point} fractions Of the picture's width and height. @param {Point[]} corners */
function inScene({ x, y }, [origin, across, down]) {
  const on = (/** @type {"x" | "y"} */ axis) =>
    Math.round(origin[axis] + x * (across[axis] - origin[axis]) + y * (down[axis] - origin[axis]));
  return { x: on("x"), y: on("y") };
}

/** @param {Turn} turn @param {number} number */
function describe({ landed, popped, fallen }, number) {
  const quiet = landed.length > 0 ? "no match" : "missed";
  return `Shot ${number}: ${popped ? `${popped} popped` : quiet}${fallen ? `, ${fallen} fell` : ""}`;
}

/** @param {Point | null} fractions */
function setSpot(fractions) {
  const clamp = (/** @type {number} */ fraction) => Math.min(1, Math.max(0, fraction));
  const first = !spot;
  spot = fractions && { x: clamp(fractions.x), y: clamp(fractions.y) };
  marker.hidden = !spot;
  if (spot) Object.assign(marker.style, { left: `${spot.x * 100}%`, top: `${spot.y * 100}%` });
  // The first mark enlarges the picture.
  marker.scrollIntoView({ block: first ? "center" : "nearest" });
}

picture.addEventListener("click", ({ clientX, clientY, detail }) => {
  const box = picture.getBoundingClientRect();
  if (detail === 0) setSpot(spot ? null : { x: 0.5, y: 0.5 });
  else setSpot({ x: (clientX - box.left) / box.width, y: (clientY - box.top) / box.height });
});

picture.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  if (!step) return;
  event.preventDefault();
  const { x, y } = spot ?? { x: 0.5, y: 0.5 };
  setSpot({ x: x + step[0] * SPOT_STEP, y: y + step[1] * SPOT_STEP });
});

text.addEventListener("input", () => writeStored("report", text.value));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!draft) return;
  const { game, corners } = draft;
  game.report({
    text: text.value.trim(),
    turn: Number(shots.value) || undefined,
    spot: spot ? inScene(spot, corners) : undefined,
    capture: draft.capture,
  });
  writeStored("report", "");
  ignorePresses();
  form.hidden = true;
  find("#report-done").hidden = false;
  find("#report-done button").focus();
  showStatus();
});

function showStatus() {
  if (!draft || !dialog("report").open) return;
  const { reference, status, stored } = draft.game.recording;
  setText(find("#report-reference"), reference);
  setText(find("#report-status"), STATUS_TEXT[status === "queued" && !stored ? "unsaved" : status]);
}

recorder.addEventListener("change", showStatus);
