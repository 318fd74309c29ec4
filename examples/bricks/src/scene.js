// The one scene of Bricks: keep the ball up, and break every brick.

import Phaser from "phaser";
import { tidemark } from "tidemark";

export const WIDTH = 360;
export const HEIGHT = 560;

const COLOURS = [0xff6b6b, 0xffc857, 0x4ecdc4];
const BALL_SPEED = 420;
const PADDLE_SPEED = 0.5;
const PADDLE_HALF_WIDTH = 36;

export class Bricks extends Phaser.Scene {
  levelIndex = 0;
  /** @type {(milliseconds: number) => void} */
  #advance = () => {};

  preload() {
    this.load.image("ball", "/ball.svg");
    this.load.json("levels", "/levels.json");
  }

  create() {
    /** @type {{name: string, rows: string[]}[]} */
    const levels = this.cache.json.get("levels");
    const level = levels[this.levelIndex % levels.length];
    const bricks = this.#addBricks(level.rows);
    const paddle = this.add.rectangle(WIDTH / 2, HEIGHT - 40, 2 * PADDLE_HALF_WIDTH, 12, 0xf4f7ff);
    const ball = this.physics.add
      .image(WIDTH / 2, HEIGHT / 2, "ball")
      .setBounce(1)
      .setCollideWorldBounds(true);
    const label = this.add.text(12, 10, "0", { font: "20px sans-serif" });
    const arrows = this.input.keyboard?.createCursorKeys();
    let score = 0;
    let over = false;

    /** @param {number} degrees From straight up. */
    const launch = (degrees) => this.physics.velocityFromAngle(degrees - 90, BALL_SPEED, ball.body.velocity);

    /** @param {"won" | "lost"} outcome */
    const finish = (outcome) => {
      over = true;
      ball.disableBody(true, true);
      tidemark.end(outcome);
      this.levelIndex += Number(outcome === "won");
      label.setText(`You ${outcome} with ${score}. Tap or press Enter.`);
      this.input.once("pointerup", () => this.scene.restart());
      this.input.keyboard?.once("keydown-ENTER", () => this.scene.restart());
    };

    this.physics.world.setBoundsCollision(true, true, true, false);
    /** @type {Phaser.Physics.Arcade.Body} */ (this.physics.add.existing(paddle).body).setImmovable(true);
    this.physics.add.collider(ball, paddle, () => launch((60 * (ball.x - paddle.x)) / PADDLE_HALF_WIDTH));
    this.physics.add.collider(ball, bricks, (_, hit) => {
      const brick = /** @type {Phaser.GameObjects.Rectangle} */ (hit);
      score += 10;
      label.setText(`${score}`);
      tidemark.turn({ score, facts: { row: brick.getData("row") } });
      brick.destroy();
      if (bricks.getLength() === 0) finish("won");
    });

    /** @param {number} x */
    const movePaddle = (x) => paddle.setX(Phaser.Math.Clamp(x, PADDLE_HALF_WIDTH, WIDTH - PADDLE_HALF_WIDTH));
    this.input.on("pointermove", (/** @type {Phaser.Input.Pointer} */ pointer) => movePaddle(pointer.x));
    this.#advance = (milliseconds) => {
      movePaddle(paddle.x + (Number(arrows?.right.isDown) - Number(arrows?.left.isDown)) * PADDLE_SPEED * milliseconds);
      if (ball.y > HEIGHT && !over) finish("lost");
    };

    launch(Phaser.Math.Between(-35, 35));
    tidemark.level(level.name);
    tidemark.state(() => ({
      ball: { x: ball.x, y: ball.y },
      paddle: paddle.x,
      bricks: bricks.getLength(),
      score,
      over,
    }));
  }

  /** @param {number} _time @param {number} milliseconds */
  update(_time, milliseconds) {
    this.#advance(milliseconds);
  }

  /** @param {string[]} rows A digit is a brick of that colour. */
  #addBricks(rows) {
    const bricks = this.physics.add.staticGroup();
    for (const [row, cells] of rows.entries()) {
      for (const [column, cell] of [...cells].entries()) {
        if (cell === ".") continue;
        bricks.add(
          this.add.rectangle(26 + 44 * column, 70 + 22 * row, 40, 18, COLOURS[Number(cell) - 1]).setData("row", row),
        );
      }
    }
    return bricks;
  }
}
