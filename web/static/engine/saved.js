// The text form of a saved state, as a start line holds it. replay/saved.go reads the same.

const PREFIX = "tidemark-state-1:";
export const MAX_SAVED_STATE_BYTES = 65_536;

/** @param {Uint8Array} state */
export const savedStateText = (state) => PREFIX + btoa(Array.from(state, (byte) => String.fromCharCode(byte)).join(""));

/** Gives null unless the text is a saved state that a recording can hold. @param {string} text */
export function savedStateBytes(text) {
  try {
    const state = Uint8Array.from(atob(text.slice(PREFIX.length)), (character) => character.charCodeAt(0));
    // atob allows spellings that the server does not.
    return state.length > 0 && state.length <= MAX_SAVED_STATE_BYTES && savedStateText(state) === text ? state : null;
  } catch {
    return null;
  }
}
