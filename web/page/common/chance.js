// Math.random and crypto's random values, from the seed.
//
// Each step has a sequence of its own. So a draw that only one side makes, as by an advertisement's script or a
// changed build, changes nothing beyond its step.

import { hash, scramble } from "./hash.js";
import { random } from "./native.js";
import { replace, wrapMethod } from "./patch.js";
import { visit } from "./visit.js";

/** How many 32-bit numbers the game has drawn. */
export let draws = 0;

/** @param {string} seed */
export function ownChance(seed) {
  const [high, low] = [0, 8].map((at) => Number.parseInt(hash(seed).slice(at, at + 8), 16));
  let step = -1;
  let counter = 0;
  let key = 0;

  function nextWord() {
    if (step !== visit.step) {
      step = visit.step;
      counter = scramble(high + step);
      key = scramble(low + counter);
    }
    draws++;
    counter = (counter + 0x9e3779b9) | 0;
    return scramble(scramble(counter) ^ key);
  }

  replace(Math, "random", () =>
    visit.outside ? random() : (nextWord() * 0x200000 + (nextWord() >>> 11)) / 0x20000000000000,
  );
  wrapMethod(Crypto.prototype, "getRandomValues", (real, self, args) => {
    // The browser refuses what it would have refused.
    const array = real.apply(self, args);
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    if (!visit.outside) bytes.set(bytes.map(nextWord));
    return array;
  });
  wrapMethod(Crypto.prototype, "randomUUID", () =>
    "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (place) =>
      (place === "x" ? nextWord() % 16 : 8 + (nextWord() % 4)).toString(16),
    ),
  );
}
