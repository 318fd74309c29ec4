// Plays the engine's events as sounds. Where there is no audio it does nothing.

import { cueName, heard, playCue } from "./cues.js";

/** @import { Event } from "../engine/types.js" */

export function createSound() {
  /** @type {AudioContext | null} */
  let audio = null;
  let muted = false;

  /** Browsers refuse audio in many ways, none of which should stop a game. */
  const follow = async () => {
    try {
      if (muted) await audio?.suspend();
      else await audio?.resume();
    } catch {
      audio = null;
    }
  };

  /** Each cue that has been heard, or null while it is being rendered. @type {Map<string, AudioBuffer | null>} */
  const samples = new Map();

  /**
   * To make a cue's voices takes a good part of a frame, so from its second time on it is played as a sample.
   * @param {AudioContext} output @param {Event} event
   */
  function sound(output, event) {
    const name = cueName(event);
    const buffer = samples.get(name);
    if (buffer) {
      const source = output.createBufferSource();
      source.buffer = buffer;
      source.connect(output.destination);
      return source.start();
    }
    const seconds = playCue(output, event);
    if (samples.has(name)) return;
    samples.set(name, null);
    // Where that fails, the cue is made afresh each time.
    render(event, seconds, output.sampleRate).then(
      (sample) => samples.set(name, sample),
      () => {},
    );
  }

  return {
    /** Starts the audio. Browsers allow that only during a user's gesture. */
    unlock() {
      if (audio?.state === (muted ? "suspended" : "running")) return;
      try {
        audio ??= new AudioContext();
      } catch {
        return;
      }
      follow();
    },

    /** @param {Event[]} events those of one frame */
    play(events) {
      // A suspended context would save the sounds up and play them all at once.
      if (events.length === 0 || muted || audio?.state !== "running") return;
      for (const event of heard(events)) sound(audio, event);
    },

    /** @param {boolean} on */
    setMuted(on) {
      muted = on;
      follow();
    },
  };
}

/** @param {Event} event @param {number} seconds @param {number} rate Samples a second. */
async function render(event, seconds, rate) {
  // The frame in which the cue is first heard has done enough.
  await new Promise((resume) => setTimeout(resume));
  const studio = new OfflineAudioContext(1, Math.ceil(seconds * rate), rate);
  playCue(studio, event);
  return studio.startRendering();
}
