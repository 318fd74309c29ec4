// Date and performance.now, on the visit's clock. It stands still during a step.

import { dateNow, performanceNow } from "./native.js";
import { define, replace } from "./patch.js";
import { cellOf, observe, visit } from "./visit.js";

// The clock does move in a step that reads it often or lasts long, or a loop that waits for it would never end.
const BUSY_READS = 16;
const BUSY_STRIDE_MS = 4;
const IDLE_STRIDE_MS = 50;
/** performance.now may stand still while a device sleeps, and Date does not. */
const MAX_DRIFT_MS = 1000;

/** @param {number} epoch The date at which performance.now was 0. */
export function ownClock(epoch) {
  const busy = cellOf("clock");
  const drift = cellOf("drift");

  function readBusyClock() {
    const real = Math.floor(performanceNow());
    const stride = busy.reads >= BUSY_READS ? BUSY_STRIDE_MS : IDLE_STRIDE_MS;
    return LIVE && real - visit.now >= stride ? real : Number(busy.value ?? 0);
  }

  function readDrift() {
    const [real, last] = [Math.round(dateNow() - performanceNow() - epoch), Number(drift.value ?? 0)];
    return LIVE && Math.abs(real - last) > MAX_DRIFT_MS ? real : last;
  }

  function now() {
    if (!visit.outside) visit.now = Math.max(visit.now, observe(busy.key, readBusyClock));
    return visit.now;
  }
  const date = () => epoch + now() + observe(drift.key, readDrift);

  replace(Performance.prototype, "now", now);
  define(Performance.prototype, "timeOrigin", { get: () => epoch });
  replace(Date, "now", date);
  const ownDate = new Proxy(Date, {
    apply: (real) => new real(date()).toString(),
    construct: (real, args, newTarget) => Reflect.construct(real, args.length > 0 ? args : [date()], newTarget),
  });
  replace(window, "Date", ownDate);
  replace(Date.prototype, "constructor", ownDate);
}
