// Starfall's rules: catch the stars before they reach the ground. Places are shares of the window, from 0 to 1.

/** @typedef {{x: number, y: number, sway: number, golden: boolean}} Star */
/** @typedef {{basket: number, stars: Star[], score: number, lives: number, seconds: number, nextStar: number}} Game */

export const BASKET_Y = 0.88;
export const BASKET_HALF_WIDTH = 0.09;
export const LIVES = 3;

/** @returns {Game} */
export const newGame = () => ({ basket: 0.5, stars: [], score: 0, lives: LIVES, seconds: 0, nextStar: 0 });

/**
 * Lets time pass, and gives the stars that have reached the basket's height.
 * @param {Game} game @param {number} aim Where the player wants the basket. @param {number} seconds
 */
export function advance(game, aim, seconds) {
  game.seconds += seconds;
  game.basket += (aim - game.basket) * (1 - Math.exp(-20 * seconds));
  if (game.seconds >= game.nextStar) {
    game.stars.push({ x: 0.15 + 0.7 * Math.random(), y: 0, sway: 6 * Math.random(), golden: Math.random() < 0.2 });
    game.nextStar = game.seconds + Math.max(0.3, 0.7 - game.seconds / 200);
  }
  for (const star of game.stars) {
    star.y += (0.5 + game.seconds / 150) * seconds;
    star.x += 0.12 * Math.sin(star.sway + 3 * game.seconds) * seconds;
  }
  const arrived = game.stars.filter(({ y }) => y >= BASKET_Y);
  game.stars = game.stars.filter(({ y }) => y < BASKET_Y);
  return arrived.map((star) => {
    const caught = Math.abs(star.x - game.basket) <= BASKET_HALF_WIDTH;
    if (caught) game.score += star.golden ? 50 : 10;
    else game.lives = Math.max(game.lives - 1, 0);
    return { caught, golden: star.golden };
  });
}
