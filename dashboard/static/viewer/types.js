// What the server gives the viewer, as dashboard/internal/viewer/script.go lists it, and what the worker gives back.

/** @import { Event, Input, Level, Mark, Scene, Status, Turn, Violation } from "../../../web/static/engine/types.js" */

/**
 * @typedef {object} Data
 * @property {{machine: string, renderer: string, marks: string}} scripts Addresses of the player's own modules.
 * @property {{build: string, module: string, end: number, art: ArtSource | null}[]} panes Each one's build, its module, the
 *   last tick to run it to, and its drawing module.
 * @property {Recording} recording
 * @property {Row[]} turns
 * @property {Highlight[]} highlights
 * @property {number} tick Where to open.
 * @property {number} turn The turn to open on, or 0.
 * @property {number} [report] The line of the report whose picture is on show.
 * @property {boolean} atPanic Open on the last frame before the panic, which only the worker can find.
 * @property {{width: number, height: number} | null} screen The player's.
 * @property {Words} words
 */

/** The fenced page that runs a drawing module, and the module's path from there. @typedef {{page: string, module: string}} ArtSource */

/**
 * The game's own terms.
 * @typedef {object} Words
 * @property {string} turn What a player does in one: "shot", "slide".
 * @property {boolean} aims An action's only argument is an angle.
 * @property {Record<"landed" | "nowhere" | "popped" | "fallen", string>} phrases Each is empty if the game lacks it.
 */

/**
 * @typedef {object} Recording
 * @property {string} id Empty unless this server stores it.
 * @property {string} game
 * @property {string} seed
 * @property {Level} level
 * @property {string} [savedState] The state from which it began.
 * @property {(Input & {tick: number})[]} inputs
 */

/**
 * A turn in words.
 * @typedef {object} Row
 * @property {number} began
 * @property {number} tick
 * @property {number} previewTick The tick at which it is shown: the last before its piece arrives.
 * @property {number} [inputs] If other turns share that tick, how many inputs its own frame has.
 * @property {string[]} cells
 * @property {string} summary
 * @property {string[]} facts A value for each fact that the page lists.
 * @property {string} [reading] Of the pointer and the guide.
 * @property {string} [flag] "failed" or "odd".
 * @property {Mark[]} [marks] The pointer and the guide.
 */

/**
 * Marks that show from one tick to another, and only with one turn unless that is 0.
 * @typedef {{from: number, to: number, turn: number, marks: Mark[]}} Highlight
 */

/** The parts of a frame that cost extra. @typedef {Partial<Record<"stage" | "state" | "posed" | "check" | "best", boolean>>} Wanted */

/**
 * @typedef {object} Frame
 * @property {Status} status
 * @property {Scene | null} scene
 * @property {Event[]} events Those since the last frame, if the game ran straight on from it.
 * @property {Mark[] | null} marks Of the turn in view, or null if they are no longer true of the board.
 * @property {Violation[]} violations
 * @property {Record<string, unknown> | null} state
 * @property {Record<string, unknown> | null} posed The state with its pose.
 * @property {Best | null} best
 */

/**
 * The engine's best move where a turn began, and the turn that it would have made.
 * @typedef {{inputs: Input[], points: number, playerPoints: number, turn: Turn | null, marks: Mark[]}} Best
 */

/** The names and indexes that lead to a field of the state. @typedef {(string | number)[]} FieldPath */

/**
 * How a piece stands from a tick on. It is there as a "piece", as a "shot" or as an effect of some type, or is "gone".
 * @typedef {{tick: number, as: string, kind: number, place: number[]}} Sighting
 */

export const TICKS_PER_SECOND = 240;
export const TICKS_PER_FRAME = 4;
