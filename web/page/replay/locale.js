// Gives the game the player's time zone and language.

import { globals, replace, words, wrapConstructor, wrapMethod } from "../common/patch.js";

const RealDate = Date;
const { DateTimeFormat } = Intl;
const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;
/** A date and a time with no zone after it, or a date that is not in ISO's form, is read as local. */
const HAS_ZONE = /^\d{4}(-\d\d){0,2}$|(Z|GMT|UTC?|[+-]\d\d:?\d\d)( \(.*\))?$/i;

/** Call it before the clock is replaced. @param {string} zone @param {string} locale */
export function imitateLocale(zone, locale) {
  const here = new DateTimeFormat().resolvedOptions();
  if (locale !== here.locale || zone !== here.timeZone) imitateFormats(zone, locale);
  if (zone !== here.timeZone) imitateZone(zone);
}

/** @param {string} timeZone @param {string} locale */
function imitateFormats(timeZone, locale) {
  /** @param {any[]} args */
  const withDefaults = ([locales, options]) => [
    locales?.length === 0 ? locale : (locales ?? locale),
    { timeZone, ...options },
  ];
  for (const name of words("DateTimeFormat NumberFormat Collator PluralRules RelativeTimeFormat ListFormat")) {
    wrapMethod(Intl, name, (real, self, args) => real.apply(self, withDefaults(args)));
    wrapConstructor(Intl, name, (make, args) => make(withDefaults(args)));
  }
  for (const owner of [RealDate.prototype, Number.prototype, BigInt.prototype]) {
    for (const name of words("toLocaleString toLocaleDateString toLocaleTimeString")) {
      wrapMethod(owner, name, (real, self, args) => real.apply(self, withDefaults(args)));
    }
  }
  wrapMethod(String.prototype, "localeCompare", (real, self, [other, ...args]) =>
    real.call(self, other, ...withDefaults(args)),
  );
}

/** @param {string} timeZone */
function imitateZone(timeZone) {
  const offsets = new DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  const names = new DateTimeFormat("en-US", { timeZone, timeZoneName: "long" });
  const prototype = /** @type {any} */ (RealDate.prototype);
  const { getTimezoneOffset } = prototype;
  const { parse } = RealDate;

  /** Gives how far the zone is ahead of UTC at a time. @param {number} time */
  function aheadMs(time) {
    if (Number.isNaN(time)) return NaN;
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(offsets.format(time)) ?? [];
    return (sign === "-" ? -1 : 1) * (+hours * 60 + +minutes) * MINUTE_MS;
  }

  /** Gives the date whose UTC fields are a date's local ones. @param {Date} date @returns {any} */
  const onTheWall = (date) => new RealDate(date.getTime() + aheadMs(date.getTime()));

  /** A time that the clocks skip or repeat is read by the offset before the change. @param {number} wall */
  function fromTheWall(wall) {
    const [before, after] = [aheadMs(wall - DAY_MS), aheadMs(wall + DAY_MS)];
    return aheadMs(wall - before) !== before && aheadMs(wall - after) === after ? wall - after : wall - before;
  }

  /** @param {string} text */
  function parseLocal(text) {
    const time = parse(text);
    return HAS_ZONE.test(text.trim())
      ? time
      : fromTheWall(time - getTimezoneOffset.call(new RealDate(time)) * MINUTE_MS);
  }

  for (const field of words("FullYear Month Date Day Hours Minutes Seconds")) {
    wrapMethod(prototype, `get${field}`, (_, self) => onTheWall(self)[`getUTC${field}`]());
    wrapMethod(prototype, `set${field}`, (_, self, args) =>
      self.setTime(fromTheWall(onTheWall(self)[`setUTC${field}`](...args))),
    );
  }
  wrapMethod(prototype, "getTimezoneOffset", (_, self) => 0 - aheadMs(self.getTime()) / MINUTE_MS);

  /** @type {Record<string, (date: Date) => string>} */
  const texts = {
    toDateString: (date) =>
      onTheWall(date)
        .toUTCString()
        .replace(/, (\d+) (\w+) (\S+).*/, " $2 $1 $3"),
    toTimeString(date) {
      const offset = /GMT[+-]\d+:\d+/.exec(offsets.format(date))?.[0].replace(":", "") ?? "GMT+0000";
      return `${onTheWall(date).toUTCString().slice(-12, -4)} ${offset} (${names.formatToParts(date).at(-1)?.value})`;
    },
    toString: (/** @type {Date} */ date) => `${date.toDateString()} ${date.toTimeString()}`,
  };
  for (const [name, write] of Object.entries(texts)) {
    wrapMethod(prototype, name, (real, self) => (Number.isNaN(self.getTime()) ? real.call(self) : write(self)));
  }
  replace(RealDate, "parse", (/** @type {unknown} */ text) => parseLocal(`${text}`));
  wrapConstructor(globals, "Date", (make, args) => {
    if (args.length > 1) return make([fromTheWall(RealDate.UTC(.../** @type {[number, number]} */ (args)))]);
    return make(typeof args[0] === "string" ? [parseLocal(args[0])] : args);
  });
}
