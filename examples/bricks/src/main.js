// Bricks: a Phaser game whose scene is a chunk of its own, as a larger game's would be.

import Phaser from "phaser";

import("./scene.js").then(({ Bricks, HEIGHT, WIDTH }) => {
  new Phaser.Game({
    backgroundColor: "#1b2333",
    scale: { mode: Phaser.Scale.FIT, autoCenter: Phaser.Scale.CENTER_BOTH, width: WIDTH, height: HEIGHT },
    physics: { default: "arcade" },
    scene: Bricks,
  });
});
