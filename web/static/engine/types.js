// The types that cross an engine module's boundary, as engine/fields.go lists them. Lengths are scene pixels with y
// pointing down. Angles are ten-thousandths of a radian, 0 straight up and positive to the right.

/** @typedef {{x: number, y: number}} Point */

/** A built-in level's name or a whole level. Null stands for the game's first. @typedef {string | object | null} Level */

/**
 * @typedef {object} Info
 * @property {string} name
 * @property {string} title
 * @property {boolean} endless
 * @property {string} goal_field A level of an endless game can be won if it has this field.
 * @property {Action[]} actions
 * @property {{name: string, symbol: string}[]} kinds
 * @property {{name: string, title: string, unit: string, step: number, edition: number}[]} facts
 * @property {{fact: string, value: string, text: string}[]} fact_labels
 * @property {Invitation[]} invitations
 * @property {({name: string} & Record<string, unknown>)[]} levels
 * @property {{turn: Noun, piece: Noun}} words As the module gives them, so they may be empty.
 * @property {Measure[]} measures
 * @property {LevelField[]} level_fields
 */

/** @typedef {{singular: string, plural: string}} Noun */
/** @typedef {Record<"fact" | "text" | "title" | "move_fact" | "measure", string> & {move_texts: string[]}} Invitation */
/** @typedef {{name: "piece" | "landed" | "popped" | "fallen", title: string, empty: string}} Measure */

/**
 * @typedef {object} LevelField
 * @property {string} path
 * @property {string} title
 * @property {string} help
 * @property {string} type
 * @property {string} unit
 * @property {boolean} required
 * @property {unknown} default Null if there is no fixed one.
 * @property {number | null} min
 * @property {number | null} max
 * @property {string} at_most
 * @property {unknown[]} choices
 * @property {string[]} [cells]
 * @property {string} [kind_count]
 */

/** @typedef {{name: string, args: Arg[], pose: boolean}} Action */
/** @typedef {{name: string, min: number, max: number, angle: boolean}} Arg */
/** @typedef {{action: string, args: number[]}} Input */

/**
 * @typedef {object} Status
 * @property {number} tick
 * @property {number} score
 * @property {"" | "won" | "lost"} outcome
 * @property {boolean} busy A turn has begun and has not settled.
 * @property {number} danger From 0 to 100.
 * @property {number} peak_danger
 */

/** @typedef {Point & {tick: number, type: string, kind: number, count: number, combo: number, points: number}} Event */

/**
 * @typedef {object} Turn
 * @property {number} began
 * @property {number} tick
 * @property {number} piece
 * @property {number[]} landed Empty if the turn has no place, as after a miss.
 * @property {number} popped
 * @property {number} fallen
 * @property {number} score The running total.
 * @property {Fact[]} facts
 * @property {Mark[]} marks
 * @property {string[]} board
 */

/** @typedef {{name: string, value: number, text: string}} Fact */
/** @typedef {Point & {role: string, radius: number, path: Point[], place: number[], label: string}} Mark */
/** @typedef {{invariant: string, message: string, marks: Mark[]}} Violation */
/** @typedef {{inputs: Input[], worth: number, points: number, path: Point[]}} Move */

/** What a call that moves the game on gives back. @typedef {{status: Status, events: Event[], turns: Turn[]}} Progress */

/** The costly parts of each turn to fill in. @typedef {{marks?: boolean, board?: boolean}} Detail */

/** @typedef {{stage?: boolean, aiming?: boolean, aim?: number, flat?: boolean, kept?: boolean}} View */

/**
 * @typedef {object} Scene
 * @property {Piece[]} pieces
 * @property {Shot[]} shots
 * @property {Effect[]} effects
 * @property {Shooter | null} shooter
 * @property {Course | null} guide
 * @property {Gauge[]} gauges
 * @property {Stage | null} stage
 * @property {Shape[]} [shapes]
 */

/**
 * A rectangle, a line of text or both, centred on its point.
 * @typedef {Point & {width: number, height: number, corner: number, fill: string} & ShapeText} Shape
 * @typedef {{text: string, text_size: number, text_fill: string}} ShapeText
 */

/** @typedef {{min: Point, max: Point, lines: Line[], cells: Cell[], text: string[], shapes?: Shape[]}} Stage */
/** @typedef {{role: string, path: Point[], width: number}} Line */
/** @typedef {Point & {place: number[], radius: number, square?: boolean}} Cell */
/** @typedef {Point & {id: number, kind: number, radius: number, place: number[], angle: number, distance: number}} Piece */
/** @typedef {Piece & {course: Course | null}} Shot */
/** @typedef {Piece & {type: string, progress: number}} Effect */
/** @typedef {Point & {path: Point[], place: number[]}} Course */
/** @typedef {Point & {radius: number, angle: number, loaded: number, next: number}} Shooter */
/** @typedef {{name: string, value: number, max: number}} Gauge */

/**
 * What a game's drawing module exports as `draw`. The context is in the scene's coordinates.
 * @typedef {(ctx: DrawContext, picture: Picture) => void | Promise<void>} Draw
 * @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} DrawContext
 */

/**
 * @typedef {object} Picture
 * @property {Scene & {stage: Stage}} scene
 * @property {Record<string, any>} state With its pose.
 * @property {Status} status
 * @property {{left: number, top: number, right: number, bottom: number}} view The whole canvas, which may reach past the stage.
 */

export const TICKS_PER_SECOND = 240;
export const TICKS_PER_FRAME = 4;
export const ANGLE_PER_RADIAN = 10000;
