// A module may leave out any field that is zero, false or empty. These schemas put them back, so that nothing else
// has to allow for it.

/** @typedef {(value: any) => any} Schema */

/** @type {(item?: Schema) => Schema} */
const list = (item) => (items) => {
  if (item) items?.forEach(item);
  return items ?? [];
};

/** @type {(schema: Schema) => Schema} */
const optional = (schema) => (value) => (value ? schema(value) : null);

/** A field's default is a plain value or a schema. Objects are filled in place. @type {(fields: object) => Schema} */
function object(fields) {
  const entries = Object.entries(fields);
  return (given) => {
    const value = given ?? {};
    for (const [name, fallback] of entries) {
      if (typeof fallback === "function") value[name] = fallback(value[name]);
      else value[name] ??= fallback;
    }
    return value;
  };
}

/** @type {(fields: object) => Schema} */
const objects = (fields) => list(object(fields));

const point = { x: 0, y: 0 };
const path = objects(point);
const cell = { ...point, radius: 0, place: list() };
const piece = { ...cell, id: 0, kind: 0, angle: 0, distance: 0 };
const course = optional(object({ ...point, path, place: list() }));
const marks = objects({ ...cell, role: "", path, label: "" });

const shapes = objects({ ...point, width: 0, height: 0, corner: 0, fill: "", text: "", text_size: 0, text_fill: "" });
const noun = object({ singular: "", plural: "" });

const progress = object({
  status: object({ tick: 0, score: 0, outcome: "", busy: false, danger: 0, peak_danger: 0 }),
  events: objects({ ...point, tick: 0, type: "", kind: 0, count: 0, combo: 0, points: 0 }),
  turns: objects({
    began: 0,
    tick: 0,
    piece: 0,
    landed: list(),
    popped: 0,
    fallen: 0,
    score: 0,
    facts: objects({ name: "", value: 0, text: "" }),
    marks,
    board: list(),
  }),
});

const game = object({
  endless: false,
  goal_field: "",
  actions: objects({ pose: false, args: objects({ name: "", min: 0, max: 0, angle: false }) }),
  kinds: objects({ name: "", symbol: "" }),
  facts: objects({ name: "", title: "", unit: "", step: 0, edition: 0 }),
  levels: list(),
  words: object({ turn: noun, piece: noun }),
  measures: objects({ name: "", title: "", empty: "" }),
  level_fields: objects({
    path: "",
    title: "",
    help: "",
    type: "",
    unit: "",
    required: false,
    default: null,
    min: null,
    max: null,
    at_most: "",
    choices: list(),
  }),
  fact_labels: objects({ fact: "", value: "", text: "" }),
  invitations: objects({ fact: "", text: "", title: "", move_fact: "", move_texts: list(), measure: "" }),
});

const scene = object({
  pieces: objects(piece),
  shots: objects({ ...piece, course }),
  effects: objects({ ...piece, type: "", progress: 0 }),
  shooter: optional(object({ ...point, radius: 0, angle: 0, loaded: 0, next: 0 })),
  guide: course,
  gauges: objects({ name: "", value: 0, max: 0 }),
  stage: optional(
    object({
      min: object(point),
      max: object(point),
      lines: objects({ role: "", path, width: 0 }),
      cells: objects(cell),
      text: list(),
      shapes,
    }),
  ),
});

/** The schema of each call's answer. @type {Record<string, Schema>} */
export const complete = {
  describe: object({ games: list((info) => Object.assign(game(info), { title: info.title || info.name })) }),
  start: progress,
  input: progress,
  advance: progress,
  restore: progress,
  scene(answer) {
    // Most scenes have no shapes, and making an empty list for them would cost every frame.
    if (answer?.shapes) shapes(answer.shapes);
    return scene(answer);
  },
  check: object({ violations: objects({ invariant: "", message: "", marks }) }),
  moves: object({ moves: objects({ inputs: objects({ action: "", args: list() }), worth: 0, points: 0, path }) }),
  position: object({ level: null }),
};
