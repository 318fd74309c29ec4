// What each event sounds like. Notes come from one pentatonic scale, so that
// cues which overlap stay in tune.

import { Synth } from "./synth.js";

/** @import { Event } from "../engine/types.js" */
/** @import { Voice } from "./synth.js" */

/** @typedef {Pick<Event, "type" | "combo">} Cue */
/** @typedef {Pick<Synth, "tone" | "noise">} Voices */

const SCALE = [0, 2, 4, 7, 9];
const NOTE_SECONDS = 0.07;
const MAX_NOTES = 9;

/** @param {number} step up the scale from middle C */
const hertz = (step) => 261.63 * 2 ** (Math.floor(step / 5) + SCALE[((step % 5) + 5) % 5] / 12);

/** @type {(synth: Voices, steps: number[], gap: number, seconds: number, delay?: number) => void} */
function tune(synth, steps, gap, seconds, delay = 0) {
  for (const [i, step] of steps.entries()) {
    synth.tone({ from: hertz(step), seconds, delay: delay + i * gap, level: 0.3, wave: "triangle" });
  }
}

/** @type {Record<string, (synth: Voices, cue: Cue) => void>} */
const CUES = {
  shot(synth) {
    synth.noise({ from: 2200, to: 300, seconds: 0.14, level: 0.5 });
    synth.tone({ from: 190, to: 70, seconds: 0.12, level: 0.35 });
  },
  swap: (synth) => synth.tone({ from: 520, to: 780, seconds: 0.08, level: 0.2 }),
  land: (synth) => synth.tone({ from: 300, to: 170, seconds: 0.09, level: 0.35 }),
  insert: (synth) => synth.tone({ from: 1100, to: 700, seconds: 0.05, level: 0.25, wave: "triangle" }),
  join: (synth) => synth.tone({ from: 760, to: 420, seconds: 0.07, level: 0.35, wave: "triangle" }),
  miss: (synth) => synth.tone({ from: 260, to: 190, seconds: 0.18, level: 0.15 }),
  rollback: (synth) => synth.noise({ from: 250, to: 900, seconds: 0.3, level: 0.3, attack: 0.15 }),
  fall: (synth) => synth.tone({ from: 1050, to: 260, seconds: 0.45, level: 0.16, delay: 0.15 }),
  pop(synth, { combo }) {
    const steps = Array.from({ length: Math.min(MAX_NOTES, 3 + combo) }, (_, i) => 5 + i);
    tune(synth, steps, NOTE_SECONDS, 0.2);
  },
  tide(synth) {
    synth.noise({ from: 260, to: 1100, seconds: 0.8, level: 0.4, attack: 0.3 });
    synth.tone({ from: hertz(-5), to: hertz(-2), seconds: 0.5, level: 0.2, attack: 0.1 });
  },
  danger: (synth) => tune(synth, [4, 1, 4, 1], 0.16, 0.15),
  // A fanfare that climbs to a held major chord.
  win(synth) {
    tune(synth, [5, 7, 8, 10, 8, 10], 0.11, 0.3, 0.3);
    for (const step of [10, 12, 13, 15]) {
      synth.tone({ from: hertz(step), seconds: 0.9, delay: 1, level: 0.16, wave: "triangle" });
    }
  },
  // A thud, and three buzzing notes that sag out of tune.
  loss(synth) {
    synth.noise({ from: 400, to: 60, seconds: 0.5, level: 0.5 });
    for (const [i, from] of [196, 175, 147].entries()) {
      const seconds = i < 2 ? 0.4 : 1;
      synth.tone({ from, to: from * (1 - seconds / 3), seconds, delay: 0.2 + 0.3 * i, level: 0.2, wave: "sawtooth" });
    }
  },
};

/**
 * Picks the events of one frame that are heard. Of several of one type only the
 * last is: for pops that is the deepest step of the combo.
 * @param {Event[]} events
 */
export const heard = (events) =>
  events.filter(
    ({ type }, i) => Object.hasOwn(CUES, type) && events.every((later, j) => j <= i || later.type !== type),
  );

/** Events with the same name sound the same. @param {Cue} cue */
export const cueName = ({ type, combo }) => (type === "pop" ? type + Math.min(MAX_NOTES, 3 + combo) : type);

/** One cue of each name. @type {Cue[]} */
export const EVERY_CUE = Object.keys(CUES).flatMap((type) =>
  Array.from({ length: type === "pop" ? MAX_NOTES - 2 : 1 }, (_, combo) => ({ type, combo })),
);

/** @param {Cue} cue */
export function cueSeconds(cue) {
  let end = 0;
  const note = (/** @type {Voice} */ { delay = 0, seconds }) => {
    end = Math.max(end, delay + seconds);
  };
  CUES[cue.type]({ tone: note, noise: note }, cue);
  return end;
}

/** Schedules the sound of an event that is heard. @param {BaseAudioContext} audio @param {Cue} cue */
export const playCue = (audio, cue) => CUES[cue.type](new Synth(audio), cue);
