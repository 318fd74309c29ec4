// A real game, played by a greedy bot and drawn on a canvas of its own.

import { createRenderer } from "/static/draw/renderer.js";
import { loadMachine } from "/static/engine/machine.js";

export const machine = await loadMachine("/engine.wasm");

export class Game {
  events = [];

  static async start(name, { level = null, effects = true, skin = name } = {}) {
    const game = new Game();
    game.info = { ...machine.games.find((info) => info.name === name), name: skin };
    const chosen = typeof level === "number" ? game.info.levels.at(level).name : level;
    game.status = machine.start(name, "7", chosen).status;
    game.stage = machine.scene({ stage: true }).stage;
    await game.newCanvas(effects);
    return game;
  }

  async newCanvas(effects) {
    this.canvas = document.createElement("canvas");
    document.body.replaceChildren(this.canvas);
    this.renderer = await createRenderer(this.canvas, this.info, { effects });
  }

  #take({ status, events }) {
    this.status = status;
    this.events.push(...events);
  }

  advance(ticks) {
    const to = this.status.tick + ticks;
    while (this.status.tick < to && !this.status.outcome) this.#take(machine.advance(to));
  }

  shoot() {
    const best = machine.moves().reduce((a, b) => (b.worth > a.worth ? b : a), { worth: -Infinity, inputs: [] });
    for (const { action, args } of best.inputs) this.#take(machine.input(action, args));
  }

  /** Plays frame by frame until a frame has a wanted event, calling each after every one. */
  playUntil(wanted, each = () => {}) {
    while (!this.status.outcome) {
      this.events = [];
      if (this.status.tick % 240 === 0) this.shoot();
      this.advance(4);
      const found = this.events.some(wanted);
      each();
      if (found) return;
    }
    throw new Error("the game ended first");
  }

  frame() {
    return { scene: machine.scene(), stage: this.stage, status: this.status, events: this.events, seconds: 1 / 60 };
  }

  draw() {
    this.renderer.draw(this.frame());
    this.events = [];
  }

  pixels(canvas = this.canvas) {
    const { width, height } = canvas;
    return new Uint32Array(canvas.getContext("2d").getImageData(0, 0, width, height).data.buffer);
  }
}
