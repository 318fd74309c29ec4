// Moves the opening banner and the hint up or down, off the things that they tell the player about.

import { Track } from "../draw/track.js";
import { find } from "../page/page.js";

/** @import { Renderer } from "../draw/renderer.js" */
/** @import { Point, Stage } from "../engine/types.js" */

const STEP_PIXELS = 4;
/** How far the end of the track, a star or the shooter reaches from its centre. */
const REACH_PIXELS = 26;

/**
 * Puts each as near to its usual place as it can be while covering the least. It moves nothing on a board with no track.
 * @param {Renderer} renderer @param {Stage | null} stage @param {Point | null} shooter
 * @param {number[]} stars Where they lie on the track, in per cent.
 */
export function placeNotices(renderer, stage, shooter, stars) {
  const line = stage?.lines.find(({ role }) => role === "track");
  if (!line || !shooter) return;
  const track = new Track(line.path);
  const taken = [shooter, ...[100, ...stars].map((place) => track.at((track.length * place) / 100))]
    .map((point) => renderer.toClient(point))
    .map(({ x, y }) => new DOMRect(x - REACH_PIXELS, y - REACH_PIXELS, 2 * REACH_PIXELS, 2 * REACH_PIXELS));
  for (const button of document.querySelectorAll(".pad button")) taken.push(button.getBoundingClientRect());
  const board = find("#board").getBoundingClientRect();

  for (const notice of [find("#hint"), find("#banner")]) {
    notice.style.removeProperty("--shift");
    const { left, right, top, height } = notice.getBoundingClientRect();
    const inLine = taken.filter((box) => box.left < right && box.right > left);
    let best = { y: top, cost: Infinity };
    for (let y = board.top + STEP_PIXELS; y + height < board.bottom; y += STEP_PIXELS) {
      const covered = inLine.reduce(
        (sum, box) => sum + Math.max(0, Math.min(box.bottom, y + height) - Math.max(box.top, y)),
        0,
      );
      const cost = covered * board.height + Math.abs(y - top);
      if (cost < best.cost) best = { y, cost };
    }
    notice.style.setProperty("--shift", `${best.y - top}px`);
    taken.push(notice.getBoundingClientRect());
  }
}
