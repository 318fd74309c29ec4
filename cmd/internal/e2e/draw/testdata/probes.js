// Measurements for the Go tests, which judge them.

import { Easing } from "/static/draw/easing.js";
import { kindColour, markColour } from "/static/draw/palette.js";
import { createRenderer } from "/static/draw/renderer.js";
import { loadSkin } from "/static/draw/skins/index.js";
import { Track } from "/static/draw/track.js";
import { decode, encode, hash } from "/static/engine/field.js";
import { heard, playCue } from "/static/sound/cues.js";
import { createSound } from "/static/sound/sound.js";
import { Game, machine } from "./game.js";
import { playBothWays } from "./plain.js";
import * as shortcuts from "./shortcuts.js";

const differing = (a, b) => a.filter((pixel, i) => pixel !== b[i]).length;
const hex = (pixel) => `#${[0, 8, 16].map((shift) => ((pixel >>> shift) & 255).toString(16).padStart(2, "0")).join("")}`;
const isPop = ({ type }) => type === "pop";

function trackOf({ stage }) {
  return new Track(stage.lines.find(({ role }) => role === "track").path);
}

window.probes = {
  kindColour,
  markColour,
  createSound,
  playBothWays,
  ...shortcuts,

  /** Gives the JSON that each encoding in base 64 decodes to, or the error's message. */
  decode: (encodings) =>
    encodings.map((text) => {
      try {
        return { json: JSON.stringify(decode(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)))) };
      } catch ({ message }) {
        return { error: message };
      }
    }),

  encode: (json) => btoa(String.fromCharCode(...encode(JSON.parse(json)))),

  hash: (states) => states.map((text) => hash(Uint8Array.from(atob(text), (c) => c.charCodeAt(0)))),

  /** Each kind's outline, as a string of 0 and 1, and its commonest colours. */
  async pieces(name) {
    const info = machine.games.find((game) => game.name === name);
    const skin = await loadSkin(info);
    return info.kinds.map(({ name }, kind) => {
      const ctx = new OffscreenCanvas(80, 80).getContext("2d");
      ctx.setTransform(30, 0, 0, 30, 40, 40);
      skin.piece(ctx, kind);
      const pixels = [...new Uint32Array(ctx.getImageData(0, 0, 80, 80).data.buffer)];
      const solid = (pixel) => pixel >>> 24 === 255;
      const colours = [...Map.groupBy(pixels.filter(solid), hex)].sort((a, b) => b[1].length - a[1].length);
      return { name, outline: pixels.map((pixel) => +solid(pixel)).join(""), colours: colours.slice(0, 4).map(([c]) => c) };
    });
  },

  /** Counts pixels of a frame in mid-pop that differ from those of a renderer that has drawn nothing else. */
  async history(name, skin) {
    const game = await Game.start(name, { skin });
    game.renderer.draw({ ...game.frame(), scene: { ...machine.scene(), pieces: [] } });
    game.draw();
    game.playUntil(isPop);
    game.draw();
    game.advance(20);
    game.renderer.draw({ ...game.frame(), marks: [], coordinates: true });
    game.draw();
    const lively = game.pixels();
    game.renderer.setEffects(false);
    game.renderer.draw({ ...game.frame(), events: [{ type: "shot" }], seconds: 0.3 });
    const afterPlay = game.pixels();

    await game.newCanvas(false);
    game.draw();
    const fresh = game.pixels();
    const frame = game.frame();
    game.renderer.draw({ ...frame, scene: { ...frame.scene, effects: [] } });
    return {
      afterPlay: differing(fresh, afterPlay),
      withEffects: differing(fresh, lively),
      withoutPops: differing(fresh, game.pixels()),
      // An opaque backdrop starts out pure black, which no skin paints.
      unpainted: fresh.filter((pixel) => pixel === 0xff000000).length,
    };
  },

  /** The furthest that any piece is drawn from its place while nobody shoots, over uneven frames. */
  async creep(name) {
    const game = await Game.start(name);
    const [easing, track] = [new Easing(), trackOf(game)];
    const result = { lag: 0, travelled: 0 };
    for (let frame = 0; frame < 150; frame++) {
      const ticks = [4, 1, 60, 2, 4][frame % 5];
      game.advance(ticks);
      const scene = machine.scene();
      for (const [i, { x, y }] of easing.follow(scene, track, game.status.tick, ticks / 240).entries()) {
        result.lag = Math.max(result.lag, Math.hypot(x - scene.pieces[i].x, y - scene.pieces[i].y));
        result.travelled = Math.max(result.travelled, scene.pieces[i].distance);
      }
    }
    return result;
  },

  /** Follows the head of a chain that a clear pulls back round a bend. */
  async jump() {
    const level = {
      track: { points: [[0, 100], [200, 100], [200, 600]] },
      shooter: [60, 300],
      kinds: 4,
      speed: 10,
      chain: [1, 2, 3, 1, 0, 0, 0, 0, 2, 3],
      queue: [0],
    };
    const game = await Game.start("chimpchain", { level });
    const [easing, track] = [new Easing(), trackOf(game)];
    const follow = () => {
      const scene = machine.scene();
      const [pose] = easing.follow(scene, track, game.status.tick, 1 / 60);
      return { lag: pose.distance - scene.pieces[0].distance, offTrack: track.distanceTo(pose) };
    };
    let first;
    game.playUntil(isPop, () => {
      first = follow();
    });
    return [first, ...Array.from({ length: 60 }, () => (game.advance(4), follow()))];
  },

  /** Draws a game that has pieces and nothing else, and gives the colour at each one's rim. */
  async bare() {
    const canvas = document.createElement("canvas");
    document.body.replaceChildren(canvas);
    const renderer = await createRenderer(canvas, { name: "bare", kinds: [] });
    const pieces = [0, 1, 14].map((kind) => ({ id: kind, kind, x: 30 * kind - 100, y: 5 * kind, radius: 14 }));
    renderer.draw({ scene: { pieces }, marks: [{ role: "note", x: 150, y: 0, label: "here" }], coordinates: true });
    const box = canvas.getBoundingClientRect();
    return pieces.map((piece) => {
      const { x, y } = renderer.toClient({ x: piece.x, y: piece.y - 10 });
      return hex(new Uint32Array(canvas.getContext("2d").getImageData(x - box.left, y - box.top, 1, 1).data.buffer)[0]);
    });
  },

  /** Finds a lone piece by its pixels, and gives the scene's point for that place on the page. */
  async locate(x, y) {
    const game = await Game.start("marshfall", { effects: false, skin: "plain" });
    const scene = { ...machine.scene(), pieces: [], guide: null };
    game.renderer.draw({ scene, stage: game.stage });
    const empty = game.pixels();
    game.renderer.draw({ scene: { ...scene, pieces: [{ id: 1, kind: 0, x, y, radius: 17, angle: 0, distance: 0 }] } });
    const { width, height } = game.canvas;
    const drawn = game.pixels();
    const changed = [];
    for (let i = 0; i < drawn.length; i++) if (drawn[i] !== empty[i]) changed.push(i);
    const middle = (values) => (Math.min(...values) + Math.max(...values) + 1) / 2;
    const box = game.canvas.getBoundingClientRect();
    const seen = {
      x: box.left + (middle(changed.map((i) => i % width)) * box.width) / width,
      y: box.top + (middle(changed.map((i) => Math.floor(i / width))) * box.height) / height,
    };
    return { seen, scene: game.renderer.toScene(seen.x, seen.y), client: game.renderer.toClient({ x, y }), width };
  },

  /** Renders events to samples, and gives the peak in each window of 70 ms, which is one note of an arpeggio. */
  async listen(events) {
    const rate = 22050;
    const audio = new OfflineAudioContext(1, 2 * rate, rate);
    for (const event of heard(events)) playCue(audio, event);
    const samples = (await audio.startRendering()).getChannelData(0);
    const size = Math.round(0.07 * rate);
    const windows = [];
    for (let start = 0; start < samples.length; start += size) {
      const part = samples.subarray(start, start + size);
      windows.push(part.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0));
    }
    return windows;
  },
};
