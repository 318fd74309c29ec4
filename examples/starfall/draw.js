// Draws a game of Starfall over the whole canvas.

import { BASKET_HALF_WIDTH, BASKET_Y } from "./rules.js";

/** @param {CanvasRenderingContext2D} pen @param {import("./rules.js").Game} game @param {number} best */
export function draw(pen, game, best) {
  const { width, height } = pen.canvas;
  const size = Math.min(width, height) / 28;
  const sky = pen.createLinearGradient(0, 0, 0, height);
  sky.addColorStop(0, "#0a1030");
  sky.addColorStop(1, "#3a2a6a");
  pen.fillStyle = sky;
  pen.fillRect(0, 0, width, height);

  for (const star of game.stars) {
    pen.fillStyle = star.golden ? "#ffd45e" : "#dfe8ff";
    pen.beginPath();
    for (let corner = 0; corner < 10; corner++) {
      const [angle, reach] = [star.sway + game.seconds + (corner * Math.PI) / 5, corner % 2 ? size / 2 : size];
      pen.lineTo(star.x * width + reach * Math.cos(angle), star.y * height + reach * Math.sin(angle));
    }
    pen.fill();
  }

  pen.fillStyle = "#e08a4a";
  pen.beginPath();
  pen.ellipse(game.basket * width, BASKET_Y * height, BASKET_HALF_WIDTH * width, 1.6 * size, 0, 0, Math.PI);
  pen.fill();

  pen.fillStyle = "#ffffff";
  pen.font = `${1.3 * size}px system-ui, sans-serif`;
  pen.fillText(`${game.score}   best ${best}   ${"♥".repeat(game.lives)}`, size, 2 * size);
}
