// Draws scenes on a canvas, for the player's page and the viewer alike. It
// decides nothing about the game. docs/architecture.md describes the layers.

import { clamp, prime } from "./brush.js";
import { restPose } from "./easing.js";
import { Feel } from "./feel.js";
import { paintAhead } from "./flourishes.js";
import { drawGuide } from "./guide.js";
import { enter, fit, stageRound } from "./layout.js";
import { courseMarks, drawCoordinates, drawMarks } from "./marks.js";
import { drawPieces, drawShooter, drawStillEffect, hideAboveStage, nextPlace } from "./pieces.js";
import { rotate, rotateBack, rotateScene, rotateStage, suitsSideways } from "./sideways.js";
import { loadSkin } from "./skins/index.js";
import { picture, Sprites } from "./sprites.js";

/** @import { Event, Info, Mark, Point, Scene, Shooter, Stage, Status } from "../engine/types.js" */
/** @import { Box, Context, Layout, Moment, Skin } from "./types.js" */

/**
 * @typedef {object} Frame
 * @property {Scene} scene
 * @property {Stage | null} [stage] by default the scene's own, or else the last one given
 * @property {Status} [status]
 * @property {Event[]} [events] those since the last draw; for effects only
 * @property {number} [seconds] the time since the last draw; for effects only
 * @property {number[]} [stars] how far along the track each lies, in per cent
 * @property {Mark[]} [marks] overlays
 * @property {boolean} [courses] show each shot's committed course; by default, when marks are given
 * @property {boolean} [coordinates] label each cell, or each piece of a chain
 * @property {Painting | null} [painting] drawn in place of the scene, under the overlays
 */

/** A game's own picture of a part of its scene. @typedef {{image: ImageBitmap, view: Box}} Painting */

/** Half the smallest target that a finger hits reliably, in CSS pixels. */
const TOUCH_RADIUS = 24;

/**
 * @param {HTMLCanvasElement} canvas sized by CSS, whose scroll-padding keeps the stage clear of what floats over it
 * @param {Info} info
 * @param {{effects?: boolean, mayTurn?: boolean}} [options] With mayTurn, an upright track lies on its side on a wide
 *   canvas. Marks and paintings do not rotate with it.
 */
export async function createRenderer(canvas, info, { effects = true, mayTurn = false } = {}) {
  return new Renderer(canvas, await loadSkin(info), info.kinds.length, effects, mayTurn);
}

export class Renderer {
  #canvas;
  #ctx;
  #skin;
  #kinds;
  #mayTurn;
  #rotated = false;
  /** @type {Feel | null} null while effects are off */
  #feel;
  /** @type {{width: number, height: number, ratio: number, layout: Layout, sprites: Sprites, backdrop: ImageBitmap} | null} */
  #fitted = null;
  /** @type {Frame | null} */
  #last = null;
  /** The lower edge of its lowest piece. */
  #front = -Infinity;
  /** The canvas's size in CSS pixels. Asking for it each frame would force a layout. @type {Point | null} */
  #size = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Skin} skin
   * @param {number} kinds how many the game has
   * @param {boolean} effects
   * @param {boolean} mayTurn
   */
  constructor(canvas, skin, kinds, effects, mayTurn) {
    this.#canvas = canvas;
    this.#ctx = /** @type {Context} */ (canvas.getContext("2d"));
    this.#skin = skin;
    this.#kinds = kinds;
    this.#mayTurn = mayTurn;
    this.#feel = effects ? new Feel() : null;
    // A paused page draws no frames, but its canvas can still change size.
    const redraw = () => this.#last && this.draw({ ...this.#last, events: [], seconds: 0 });
    new ResizeObserver(() => {
      this.#size = null;
      redraw();
    }).observe(canvas);
    // A phone may drop a hidden tab's canvases, the cached ones included.
    canvas.addEventListener("contextrestored", () => {
      this.#fitted = null;
      redraw();
    });
  }

  /** @param {Frame} frame */
  draw(frame) {
    const { status, events = [], seconds = 0 } = frame;
    const given = this.#complete(frame);
    if (given.scene.pieces !== this.#last?.scene.pieces) {
      this.#front = given.scene.pieces.reduce((lowest, { y, radius }) => Math.max(lowest, y + radius), -Infinity);
    }
    this.#last = { ...frame, ...given };
    const fitted = this.#fit(given.stage, given.scene.shooter);
    if (!fitted) return;
    const { layout, sprites, backdrop } = fitted;
    const { stage } = layout;
    const scene = this.#rotated ? rotateScene(given.scene) : given.scene;
    const ctx = this.#ctx;
    const feel = this.#feel;
    const front = Math.max(stage.min.y, this.#front);
    feel?.step(scene, this.#rotated ? events.map(rotate) : events, seconds, layout);

    ctx.resetTransform();
    ctx.drawImage(backdrop, 0, 0);
    enter(ctx, layout);
    ctx.save();
    if (feel && feel.shake > 0.02 && !frame.painting)
      ctx.translate(0, 4 * layout.hair * feel.shake * Math.sin(feel.clock * 70));
    this.#drawWorld(frame, {
      layout,
      scene,
      sprites,
      danger: clamp((status?.danger ?? 0) / 100),
      front: feel?.ease(front, seconds) ?? front,
      stars: frame.stars?.filter((place) => place > (status?.peak_danger ?? 0)) ?? [],
      outcome: status?.outcome ?? "",
      clock: feel?.clock ?? 0,
      recoil: feel?.recoil ?? 0,
    });
    ctx.restore();

    const { courses = Boolean(frame.marks) } = frame;
    const marks = (frame.marks ?? []).map((mark) => withDefaults(mark, { x: 0, y: 0, radius: 0, path: [] }));
    if (frame.coordinates) drawCoordinates(ctx, stage, scene, layout);
    if (marks.length > 0 || courses) drawMarks(ctx, courses ? [...courseMarks(scene), ...marks] : marks, layout);
  }

  /** How a frame would lie on the canvas, unless that is hidden. @param {Frame} frame */
  layoutOf(frame) {
    const { scene, stage } = this.#complete(frame);
    return this.#fit(stage, scene.shooter)?.layout;
  }

  /**
   * The scene's point under a pointer. Before the first draw it is the origin.
   * @type {(clientX: number, clientY: number) => Point}
   */
  toScene(clientX, clientY) {
    const { x, y, across, down } = this.#mapping();
    const point = { x: (clientX - x) / across, y: (clientY - y) / down };
    return this.#rotated ? rotateBack(point) : point;
  }

  /** @type {(point: Point) => Point} */
  toClient(point) {
    const { x, y, across, down } = this.#mapping();
    const shown = this.#shown(point);
    return { x: x + shown.x * across, y: y + shown.y * down };
  }

  /**
   * Whether a tap at a point of the scene is one on the next piece.
   * @param {Point} point
   */
  hitsNext(point) {
    const shooter = this.#last?.scene.shooter;
    if (!shooter || shooter.next < 0 || !this.#fitted) return false;
    const { x, y } = nextPlace(this.#skin, this.#shown(shooter), this.#fitted.layout);
    const reach = Math.max(shooter.radius * 1.2, TOUCH_RADIUS * this.#fitted.layout.hair);
    const shown = this.#shown(point);
    return Math.hypot(shown.x - x, shown.y - y) <= reach;
  }

  /** @param {boolean} on */
  setEffects(on) {
    this.#feel = on ? (this.#feel ?? new Feel()) : null;
  }

  /** Forgets easing and particles, for a new game or a seek. */
  reset() {
    this.#feel &&= new Feel();
  }

  /** @template {Point} T @param {T} thing */
  #shown(thing) {
    return this.#rotated ? rotate(thing) : thing;
  }

  /** @param {Frame} frame */
  #complete(frame) {
    const scene = withDefaults(frame.scene, { pieces: [], shots: [], effects: [], gauges: [] });
    const given = frame.stage ?? scene.stage ?? this.#last?.stage ?? stageRound(scene);
    return { scene, stage: withDefaults(given, { min: { x: 0, y: 0 }, lines: [], cells: [] }) };
  }

  /** @type {(frame: Frame, moment: Moment) => void} */
  #drawWorld({ status, seconds = 0, painting }, moment) {
    if (painting) {
      const { left, top, right, bottom } = painting.view;
      return this.#ctx.drawImage(painting.image, left, top, right - left, bottom - top);
    }
    const { scene, sprites, layout } = moment;
    const [ctx, skin, feel] = [this.#ctx, this.#skin, this.#feel];
    const poses = feel?.easing.follow(scene, layout.track, status?.tick ?? 0, seconds) ?? scene.pieces.map(restPose);

    skin.under?.(ctx, moment);
    const clipped = feel?.easing.sliding && hideAboveStage(ctx, poses, layout);
    drawPieces(ctx, poses, sprites, feel?.squashes() ?? []);
    if (clipped) ctx.restore();
    skin.over?.(ctx, moment);
    if (!moment.outcome) drawGuide(ctx, moment);
    if (scene.shooter) drawShooter(ctx, scene.shooter, moment, feel ?? { load: 0, swap: 0 });
    for (const shot of scene.shots) {
      feel?.streak(ctx, shot, sprites);
      sprites.piece(ctx, shot.kind, shot.x, shot.y, shot.radius);
    }
    if (feel) feel.draw(ctx, sprites);
    else for (const effect of scene.effects) drawStillEffect(ctx, effect, sprites);
  }

  /**
   * Follows the canvas's size and the stage, repainting the backdrop if either
   * has changed. It gives null while the canvas is hidden.
   * @param {Stage} given
   * @param {Shooter | null} shooter
   */
  #fit(given, shooter) {
    const canvas = this.#canvas;
    const ratio = devicePixelRatio;
    if (!(this.#size?.x && this.#size.y)) this.#size = { x: canvas.clientWidth, y: canvas.clientHeight };
    const width = Math.round(this.#size.x * ratio);
    const height = Math.round(this.#size.y * ratio);
    if (width === 0 || height === 0) return null;

    const rotated = this.#mayTurn && suitsSideways(given, this.#size);
    if (rotated !== this.#rotated) this.reset();
    this.#rotated = rotated;
    const stage = rotated ? rotateStage(given) : given;
    const old = this.#fitted;
    if (old?.width === width && old.height === height && old.ratio === ratio && sameBackdrop(old.layout.stage, stage)) {
      old.layout.stage = stage;
      return old;
    }
    canvas.width = width;
    canvas.height = height;
    prime(this.#ctx);
    const style = getComputedStyle(canvas);
    const [side, foot] = [style.scrollPaddingLeft, style.scrollPaddingBottom].map((px) => Number.parseFloat(px) || 0);
    const layout = fit(this.#skin, stage, shooter && this.#shown(shooter), { width, height, ratio }, { side, foot });
    const sprites = new Sprites(this.#skin, layout.scale);
    const paint = (/** @type {Context} */ ctx) => {
      enter(ctx, layout);
      this.#skin.backdrop(ctx, layout, sprites);
    };
    // An opaque picture is copied, where any other is blended pixel by pixel.
    const backdrop = picture(width, height, paint, { alpha: false });
    old?.backdrop.close();
    if (this.#feel && shooter) paintAhead(this.#kinds, shooter.radius, sprites);
    this.#fitted = { width, height, ratio, layout, sprites, backdrop };
    return this.#fitted;
  }

  /** Where the scene's origin is on the page, and the CSS pixels to a scene pixel. */
  #mapping() {
    const box = this.#canvas.getBoundingClientRect();
    const last = this.#last;
    this.#size = null;
    const view = (last?.stage && this.#fit(last.stage, last.scene.shooter))?.layout.view;
    if (!view) return { x: box.left, y: box.top, across: 1, down: 1 };
    const across = box.width / (view.right - view.left);
    const down = box.height / (view.bottom - view.top);
    return { x: box.left - view.left * across, y: box.top - view.top * down, across, down };
  }
}

/**
 * Fills in the fields that a module may leave out because they are empty.
 * @type {<T extends object>(value: T, empty: Partial<T>) => T}
 */
const withDefaults = (value, empty) =>
  Object.keys(empty).every((name) => name in value) ? value : { ...empty, ...value };

/**
 * Whether two stages have the same backdrop. The viewer asks for a new stage
 * every frame, in which only the cells differ.
 * @type {(a: Stage, b: Stage) => boolean}
 */
const sameBackdrop = (a, b) =>
  a === b || JSON.stringify([a.min, a.max, a.lines, a.shapes]) === JSON.stringify([b.min, b.max, b.lines, b.shapes]);
