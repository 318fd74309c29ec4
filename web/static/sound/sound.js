// Plays the engine's events as sounds. Where there is no audio it does nothing.

import { cueName, cueSeconds, EVERY_CUE, heard, playCue } from "./cues.js";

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

  /** To make a cue's voices takes a good part of a frame, so each is rendered once. @type {Map<string, AudioBuffer>} */
  const samples = new Map();

  /** @param {number} rate Samples a second. */
  async function renderSamples(rate) {
    for (const cue of EVERY_CUE) {
      // The gesture and the frames go first.
      await new Promise((resume) => setTimeout(resume));
      const studio = new OfflineAudioContext(1, Math.ceil(cueSeconds(cue) * rate), rate);
      playCue(studio, cue);
      samples.set(cueName(cue), await studio.startRendering());
    }
  }

  function open() {
    const output = new AudioContext();
    // Where that fails, a cue is made afresh each time.
    renderSamples(output.sampleRate).catch(() => {});
    return output;
  }

  /** @param {AudioContext} output @param {Event} event */
  function sound(output, event) {
    const buffer = samples.get(cueName(event));
    if (!buffer) return playCue(output, event);
    const source = output.createBufferSource();
    source.buffer = buffer;
    source.connect(output.destination);
    source.start();
  }

  return {
    /** Starts the audio. Browsers allow that only during a user's gesture. */
    unlock() {
      if (audio?.state === (muted ? "suspended" : "running")) return;
      try {
        audio ??= open();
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
