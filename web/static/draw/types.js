// The types that the renderer and the skins share. Lengths are scene pixels.

/** @import { Point, Scene, Shooter, Stage } from "../engine/types.js" */
/** @import { Sprites } from "./sprites.js" */
/** @import { Track } from "./track.js" */

/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context */
/** @typedef {string | CanvasGradient} Ink */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/**
 * How a stage lies on the canvas.
 * @typedef {object} Layout
 * @property {Stage} stage
 * @property {Box} view the whole canvas, which reaches past the stage
 * @property {number} scale device pixels to a scene pixel
 * @property {number} hair scene pixels to a CSS pixel, for text and thin lines
 * @property {Track | null} track
 * @property {number} room from the shooter to the track
 * @property {Shooter | null} shooter as first seen: only its place and size hold
 */

/**
 * What a skin needs to draw the things that move. With effects off, clock and
 * recoil stay 0.
 * @typedef {object} Moment
 * @property {Layout} layout
 * @property {Scene} scene
 * @property {Sprites} sprites
 * @property {number} danger from 0 to 1
 * @property {number} front the lower edge of the lowest piece
 * @property {number[]} stars how far along the track, in per cent, lie those that the chain has not reached
 * @property {string} outcome empty until the game ends
 * @property {number} clock seconds, for idle movement
 * @property {number} recoil 1 as a shot leaves, dying away to 0
 */

/**
 * Where to draw a piece. Heading and distance are those along a track.
 * @typedef {{id: number, kind: number, x: number, y: number, radius: number, heading: number, distance: number}} Pose
 */

/**
 * The look of one game. docs/architecture.md says how to add one.
 * @typedef {object} Skin
 * @property {(kind: number) => string} colour as "#rrggbb", for sparks and the guide
 * @property {(ctx: Context, kind: number) => void} piece paints one of radius 1 at the origin; cached
 * @property {(ctx: Context, layout: Layout, sprites: Sprites) => void} backdrop paints all of the view; cached
 * @property {(ctx: Context, shooter: Shooter, moment: Moment) => void} shooter draws it at the
 *   origin, in units of its radius, without the pieces that it holds
 * @property {(shooter: Shooter, layout: Layout) => Point} next where the next piece waits, in those units
 * @property {(stage: Stage, shooter: Shooter | null) => Box} [bounds] what must be in view, if more than the stage
 * @property {(ctx: Context, poses: Pose[], sprites: Sprites) => void} [rolling] draws the pieces, if they turn
 * @property {(ctx: Context, moment: Moment) => void} [under] draws below the pieces
 * @property {(ctx: Context, moment: Moment) => void} [over] draws above them
 */

export {};
