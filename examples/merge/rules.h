// The rules of Merge. Every tile slides one way; two alike that meet join into
// their sum; then a new tile comes. Reach the level's goal before the board jams.

#include <stdbool.h>
#include <stdint.h>

enum { SIDE = 4, CELLS = SIDE * SIDE, SLIDE_TICKS = 28, TOP_POWER = 12 };
enum { UP, RIGHT, DOWN, LEFT, DIRECTIONS };
enum { STILL = -1, NOWHERE = -1 };

// A tile is held as its power of two, and an empty cell as 0.
static struct game {
  int64_t tick, score, dice, tiles[CELLS];
  // While the tiles are sliding, they are still where they were at tick `began`.
  int64_t sliding, began;
  int64_t peak_danger;
  // Only the scene needs these: each tile's id, and the last given out.
  int64_t ids[CELLS], last_id;
} game;

static int64_t goal_power;

// What a slide would do.
struct slide {
  int64_t tiles[CELLS], points;
  // `to` is where each tile goes, and `best` the cell of the largest join.
  int to[CELLS], best, joins;
  bool moves;
};

static int roll(int sides) {
  game.dice = (game.dice * 0x5deece66dull + 11) & 0xffffffffffff;
  return (game.dice >> 17) % sides;
}

// cell_in gives a lane's nth cell, counted from the wall that the tiles slide to.
static int cell_in(int direction, int lane, int n) {
  if (direction == DOWN || direction == RIGHT) n = SIDE - 1 - n;
  return direction == UP || direction == DOWN ? n * SIDE + lane : lane * SIDE + n;
}

static struct slide plan(int direction) {
  struct slide s = {.best = NOWHERE};
  for (int lane = 0; lane < SIDE; lane++) {
    int filled = 0, open = NOWHERE; // a tile joins once in a slide, so only the last one put down is open
    for (int n = 0; n < SIDE; n++) {
      int from = cell_in(direction, lane, n);
      if (!game.tiles[from]) continue;
      if (open != NOWHERE && s.tiles[open] == game.tiles[from]) {
        s.points += 1 << ++s.tiles[open];
        s.joins++;
        if (s.best == NOWHERE || s.tiles[open] > s.tiles[s.best]) s.best = open;
        s.to[from] = open;
        open = NOWHERE;
      } else {
        s.to[from] = open = cell_in(direction, lane, filled++);
        s.tiles[open] = game.tiles[from];
      }
      s.moves |= s.to[from] != from;
    }
  }
  return s;
}

static int empty_cells(void) {
  int n = 0;
  for (int cell = 0; cell < CELLS; cell++) n += !game.tiles[cell];
  return n;
}

static int largest_power(void) {
  int power = 0;
  for (int cell = 0; cell < CELLS; cell++) power = game.tiles[cell] > power ? game.tiles[cell] : power;
  return power;
}

static int danger(void) { return 100 - 100 * empty_cells() / CELLS; }

static const char *outcome(void) {
  if (largest_power() >= goal_power) return "won";
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    if (plan(direction).moves) return "";
  }
  return "lost";
}

static void add_tile(void) {
  for (int cell = 0, skip = roll(empty_cells()); cell < CELLS; cell++) {
    if (game.tiles[cell] || skip-- != 0) continue;
    game.tiles[cell] = roll(10) == 0 ? 2 : 1;
    game.ids[cell] = ++game.last_id;
  }
  if (danger() > game.peak_danger) game.peak_danger = danger();
}

static void begin(uint64_t seed) {
  // The multiplier spreads neighbouring seeds apart.
  game = (struct game){.dice = seed * 0x9e3779b97f4a7c15ull >> 16, .sliding = STILL};
  add_tile();
  add_tile();
}

// finish_slide puts the sliding tiles down and brings a new one.
static struct slide finish_slide(void) {
  struct slide s = plan(game.sliding);
  int64_t ids[CELLS] = {0};
  for (int cell = 0; cell < CELLS; cell++) {
    if (game.tiles[cell]) ids[s.to[cell]] = s.tiles[s.to[cell]] == game.tiles[cell] ? game.ids[cell] : ++game.last_id;
  }
  for (int cell = 0; cell < CELLS; cell++) game.tiles[cell] = s.tiles[cell], game.ids[cell] = ids[cell];
  game.score += s.points;
  game.sliding = STILL;
  add_tile();
  return s;
}
