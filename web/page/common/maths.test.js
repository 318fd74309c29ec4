import assert from "node:assert/strict";
import { test } from "node:test";
import { hash } from "./hash.js";
import { maths } from "./maths.js";

const view = new DataView(new ArrayBuffer(8));
function ordinal(x) {
  view.setFloat64(0, x);
  return view.getBigInt64(0);
}
const ulps = (a, b) => (Object.is(a, b) ? 0 : Math.abs(Number(ordinal(a) - ordinal(b))));

function* samples(count) {
  let state = 12345;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const sizes = [1e-9, 0.01, 1, 1, 4, 30, 700, 1e6, 2e12];
  const one = () => (2 * next() - 1) * sizes[Math.floor(next() * sizes.length)];
  for (let i = 0; i < count; i++) yield [one(), i % 5 ? one() : Math.round(20 * next() - 10)];
}

const EDGES = [0, -0, 1, -1, 0.5, 2, -2, 3, Infinity, -Infinity, NaN, 5e-324, 1e-310, Number.MAX_VALUE, 710, -745];

for (const [name, own] of Object.entries(maths)) {
  test(`${name} is within a few units in the last place of this engine's`, () => {
    const edges = EDGES.flatMap((x) => EDGES.map((y) => [x, y]));
    for (const [x, y] of [...samples(20000), ...edges]) {
      // The angle of a number this large is not reduced exactly.
      if (/^(sin|cos|tan)$/.test(name) && Math.abs(x) === Number.MAX_VALUE) continue;
      const [got, want] = [own(x, y), Math[name](x, y)];
      assert.ok(ulps(got, want) <= 4, `${name}(${x}, ${y}) is ${got}, not ${want}`);
    }
  });
}

test("what games round or compare is exact", () => {
  for (let n = 0; n <= 22; n++) {
    assert.equal(maths.pow(10, n), Number(`1e${n}`));
    assert.equal(maths.pow(10, -n), Number(`1e-${n}`));
    assert.equal(maths.log10(Number(`1e${n}`)), n);
    assert.equal(maths.cbrt(n * n * n), n);
    assert.equal(maths.hypot(3 * n, 4 * n), 5 * n);
  }
  for (let n = 0, power = 1; n < 1000; n++, power *= 2) {
    assert.equal(maths.pow(2, n), power);
    assert.equal(maths.log2(power), n);
  }
  const { PI } = Math;
  assert.deepEqual(
    [maths.sin(PI / 2), maths.cos(PI), maths.cos(0), maths.exp(1), maths.log(Math.E)],
    [1, -1, 1, Math.E, 1],
  );
  assert.deepEqual(
    [maths.atan2(1, 1), maths.atan2(1, 0), maths.atan2(0, -1), maths.acos(-1)],
    [PI / 4, PI / 2, PI, PI],
  );
  assert.equal(maths.pow("3", "2"), 9);
});

test("no result has changed, since recordings depend on them", () => {
  const results = Object.keys(maths)
    .sort()
    .flatMap((name) => Array.from(samples(2000), ([x, y]) => maths[name](x, y)));
  assert.equal(hash(results.join()), "fff8fec1576d904a");
});
