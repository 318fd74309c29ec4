// Plays the engine's events as sounds. Where there is no audio it does nothing.

import { playCues } from "./cues.js";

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

  return {
    /** Starts the audio. Browsers allow that only during a user's gesture. */
    unlock() {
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
      if (!muted && audio?.state === "running" && events.length > 0) playCues(audio, events);
    },

    /** @param {boolean} on */
    setMuted(on) {
      muted = on;
      follow();
    },
  };
}
