// Says how a page game's rerun has gone up to a tick. It follows the rules of Review in internal/page/errors.go.

/** @import { Shown } from "../../../web/page/replay/view.js" */

/** @typedef {{tick: number, message: string, invariant?: boolean}} RecordedError */

/**
 * @param {Shown} shown @param {number} tick
 * @param {{otherBuild: boolean, recorded: RecordedError[], withheld: string[]}} source
 * @returns {{caption: string, message: string, isGood?: boolean}}
 */
export function outcomeOf({ findings, noGame }, tick, { otherBuild, recorded, withheld }) {
  const { divergence, visible, broken, errors, notes } = findings;
  const caption = divergence ? `differs from tick ${divergence.tick}` : "as recorded so far";
  if (noGame) return { caption, message: `No game ran: ${noGame}.` };
  if (broken) return { caption, message: `At tick ${broken.tick} ${broken.what}.` };

  /** @param {RecordedError} error @param {(typeof errors)[0]} thrown */
  const isSame = (error, thrown) => !error.invariant && (thrown.what === error.message || thrown.tick === error.tick);
  const thrown = errors.at(-1);
  const still = otherBuild && thrown && recorded.some((error) => isSame(error, thrown)) ? "still " : "";
  const aboutThrow = thrown ? `At tick ${thrown.tick} the game ${still}throws “${thrown.what}”.` : "";

  const gone = recorded.find((error) => error.tick <= tick && !errors.some((other) => isSame(error, other)));
  if (otherBuild && gone && !(visible && visible.tick < gone.tick)) {
    const aboutGone = `The error of tick ${gone.tick} is gone, so a difference from there on is expected.`;
    return thrown
      ? { caption, message: `${aboutThrow} ${aboutGone}` }
      : { caption: "the error is gone", message: aboutGone, isGood: true };
  }
  const unread = [...withheld, ...notes.withheld];
  const hint = !otherBuild && unread.length > 0 ? ` The game read what is not recorded: ${unread.join("; ")}.` : "";
  const aboutDifference = divergence ? `At tick ${divergence.tick} ${divergence.what}.${hint}` : "";
  return { caption, message: `${aboutDifference} ${aboutThrow}`.trim() };
}
