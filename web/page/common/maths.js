// The functions of Math whose last bits the standard leaves to each browser, made of the operations that it fixes:
// + - * / % and the square root. Recordings depend on every bit of the results, so these cannot change.
//
// A pair [high, low] stands for the exact sum of two numbers, and has about twice the precision of one.

const { abs, round, sqrt, sign, max, floor, PI, LN2, SQRT2 } = Math;

/** @typedef {[number, number]} Pair */

// What each constant lacks of its true value.
const HALF_PI_LOW = 6.123233995736766e-17;
const HALF_PI_LOWER = -1.4973849048591698e-33;
const LN2_LOW = 2.3190468138462996e-17;
/** @type {Pair} */
const LN10 = [Math.LN10, -2.1707562233822494e-16];
/** @type {Pair} */
const ATAN_HALF = [0.4636476090008061, 2.2698777452961687e-17];

const bits = new DataView(new ArrayBuffer(8));

/** Gives 2 to a whole power from -1022 to 1023. @param {number} exponent */
function powerOfTwo(exponent) {
  bits.setUint32(0, (exponent + 1023) << 20);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}

/** Gives the whole part of the logarithm to base 2, and -1023 for a number too small to have one. @param {number} x */
function exponentOf(x) {
  bits.setFloat64(0, x);
  return ((bits.getUint32(0) >>> 20) & 0x7ff) - 1023;
}

/** @param {number} x @param {number} exponent Up to twice the range of powerOfTwo. */
const scale = (x, exponent) => x * powerOfTwo(exponent >> 1) * powerOfTwo(exponent - (exponent >> 1));

/** @param {number} a @param {number} b @returns {Pair} */
function exactSum(a, b) {
  const sum = a + b;
  const share = sum - a;
  return [sum, a - (sum - share) + (b - share)];
}

/** Gives the first 26 bits of a number, so that the product of two such is exact. @param {number} x */
const upperHalf = (x) => 134217729 * x - (134217729 * x - x);

/** Gives what a * b loses by rounding. @param {number} a @param {number} b */
function productError(a, b) {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  return aHigh * bHigh - a * b + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/** @param {Pair} a @param {Pair} b */
function add(a, b) {
  const [high, low] = exactSum(a[0], b[0]);
  return exactSum(high, low + a[1] + b[1]);
}

/** @param {Pair} a @param {Pair} b */
const multiply = (a, b) => exactSum(a[0] * b[0], productError(a[0], b[0]) + a[0] * b[1] + a[1] * b[0]);

/** @param {Pair} a @param {Pair} b */
function divide(a, b) {
  const quotient = a[0] / b[0];
  return exactSum(quotient, add(a, multiply(b, [-quotient, 0]))[0] / b[0]);
}

/** Gives a polynomial with so many terms. @param {number} terms @param {(power: number) => number} coefficientOf */
function series(terms, coefficientOf) {
  const coefficients = Float64Array.from({ length: terms }, (_, power) => coefficientOf(power));
  return (/** @type {number} */ x) => {
    let sum = 0;
    for (let power = terms - 1; power >= 0; power--) sum = sum * x + coefficients[power];
    return sum;
  };
}

/** @param {number} n @returns {number} */
const factorial = (n) => (n > 1 ? n * factorial(n - 1) : 1);

// Taylor's series, each without its first terms, which the callers add with more care.
const sinTail = series(8, (k) => 1 / factorial(2 * k + 3));
const cosTail = series(8, (k) => 1 / factorial(2 * k + 4));
const expTail = series(13, (k) => 1 / factorial(k + 2));
const oddTail = series(14, (k) => 1 / (2 * k + 5));

/** Gives the sine of x plus so many quarter turns. @param {number} angle @param {number} quarters */
function turnedSine(angle, quarters) {
  // Past this size the quarter turns cannot be counted exactly.
  const x = abs(angle) < 1e15 ? angle : angle % (2 * PI);
  const turns = round(x / (PI / 2));
  const [near, nearLow] = exactSum(x - turns * (PI / 2), -productError(turns, PI / 2));
  const [rest, restLow] = exactSum(near, -turns * HALF_PI_LOW);
  const low = restLow + nearLow - productError(turns, HALF_PI_LOW) - turns * HALF_PI_LOWER;
  const square = rest * rest;
  const quadrant = ((turns % 4) + 4 + quarters) % 4;
  const [one, oneLow] = exactSum(1, -square / 2);
  const value =
    quadrant % 2
      ? one + (oneLow + square * square * cosTail(-square) - rest * low)
      : rest + (low * one - rest * square * sinTail(-square));
  return quadrant < 2 ? value : -value;
}

/** @param {number} x */
const sin = (x) => x && turnedSine(x, 0);
/** @param {number} x */
const cos = (x) => turnedSine(x, 1);

/** @param {number} x Finite and above 0. */
function logPair(x) {
  const lift = x < 1e-300 ? 100 : 0;
  let exponent = exponentOf(scale(x, lift)) - lift;
  if (scale(x, -exponent) > SQRT2) exponent++;
  const mantissa = scale(x, -exponent);
  // log m is 2 atanh s.
  const s = divide([mantissa - 1, 0], exactSum(mantissa, 1));
  const square = multiply(s, s);
  const tail = multiply(multiply(s, square), add(divide([1, 0], [3, 0]), [square[0] * oddTail(square[0]), 0]));
  return add(multiply([exponent, 0], [LN2, LN2_LOW]), multiply(add(s, tail), [2, 0]));
}

/** @param {Pair} base The natural logarithm of the base. */
const logarithm = (base) => (/** @type {number} */ x) => {
  if (x > 0) return x === Infinity ? x : divide(logPair(x), base)[0];
  return x === 0 ? -Infinity : NaN;
};
const log = logarithm([1, 0]);

/** @param {number} x */
function log1p(x) {
  const [sum, lost] = exactSum(1, x);
  if (sum === 1) return x;
  return sum > 0 && sum < Infinity ? add(logPair(sum), [lost / sum, 0])[0] : log(sum);
}

/** @param {Pair} x */
function expPair(x) {
  if (!(abs(x[0]) < 750)) return x[0] < 0 ? 0 : x[0] + Infinity;
  const exponent = round(x[0] / LN2);
  const [rest, low] = add(x, multiply([-exponent, 0], [LN2, LN2_LOW]));
  const [one, oneLow] = exactSum(1, rest);
  return scale(one + (oneLow + low * one + rest * rest * expTail(rest)), exponent);
}

/** @param {number} x */
const exp = (x) => expPair([x, 0]);
/** @param {number} x */
const expm1 = (x) => x && (abs(x) < 0.35 ? x + x * x * expTail(x) : exp(x) - 1);

/** @param {number} x @param {number} y */
function pow(x, y) {
  if (y === 2) return x * x;
  if (y === 0.5 && x > 0) return sqrt(x);
  // The standard fixes the results for zeros, ones and what is not finite. The rest here are 0, Infinity or NaN.
  const whole = y === floor(y);
  if (!x || !y || abs(x) === 1 || !(abs(x) < Infinity && abs(y) < 1e30) || (x < 0 && !whole)) return x ** y;
  const exponent = multiply(logPair(abs(x)), [y, 0]);
  if (!whole || abs(y) > 64 || abs(exponent[0]) > 300) return (x < 0 && y % 2 ? -1 : 1) * expPair(exponent);
  // Multiplying gives a whole power exactly, wherever a number can hold it.
  /** @type {Pair} */
  let product = [1, 0];
  for (let count = abs(y); count > 0; count--) product = multiply(product, [x, 0]);
  return (y < 0 ? divide([1, 0], product) : product)[0];
}

/** @param {number} x */
const cbrt = (x) => (x && abs(x) < Infinity ? sign(x) * cubeRoot(abs(x)) : x);

/** One step of Newton's method makes the root of a cube exact. @param {number} x */
function cubeRoot(x) {
  const root = expPair(divide(logPair(x), [3, 0]));
  return x > 1e-200 && x < 1e200
    ? root - add(multiply(multiply([root, 0], [root, 0]), [root, 0]), [-x, 0])[0] / (3 * root * root)
    : root;
}

/** @param {Pair} ratio From 0 to 1. @returns {Pair} */
function atanPair(ratio) {
  // atan r is atan c + atan((r - c) / (1 + r c)), and the nearest of three values of c makes the second small.
  const centre = round(2 * ratio[0]) / 2;
  const rest = divide(add(ratio, [-centre, 0]), add([1, 0], [ratio[0] * centre, ratio[1] * centre]));
  const square = rest[0] * rest[0];
  /** @type {Pair[]} */
  const known = [[0, 0], ATAN_HALF, [PI / 4, HALF_PI_LOW / 2]];
  return add(known[2 * centre], [rest[0], rest[1] + rest[0] * square * (square * oddTail(-square) - 1 / 3)]);
}

/** @param {number} x */
const isNegative = (x) => x < 0 || 1 / x < 0;

/** @param {number} y @param {number} x */
function atan2(y, x) {
  if (Number.isNaN(x) || Number.isNaN(y)) return NaN;
  const steep = abs(y) > abs(x);
  const [small, large] = steep ? [abs(x), abs(y)] : [abs(y), abs(x)];
  const shift = -exponentOf(large);
  let angle = atanPair(
    small > 0 && large < Infinity
      ? divide([scale(small, shift), 0], [scale(large, shift), 0])
      : [Number(small === Infinity), 0],
  );
  if (steep) angle = add([PI / 2, HALF_PI_LOW], [-angle[0], -angle[1]]);
  if (isNegative(x)) angle = add([PI, 2 * HALF_PI_LOW], [-angle[0], -angle[1]]);
  return isNegative(y) ? -angle[0] : angle[0];
}

/** @param {number[]} sides */
function hypot(...sides) {
  const lengths = sides.map(abs);
  if (lengths.includes(Infinity)) return Infinity;
  const shift = exponentOf(max(0, ...lengths));
  return scale(sqrt(lengths.reduce((sum, side) => sum + scale(side, -shift) * scale(side, -shift), 0)), shift);
}

/** Past this, e to the minus x is lost beside e to the x. */
const FAR = 22;
/** Gives half of e to the x, which may be finite when that is not. @param {number} x */
const halfExp = (x) => (x < Infinity ? expPair(add([x, 0], [-LN2, -LN2_LOW])) : x);

/** @type {Record<string, (x: number) => number>} */
const UNARY = {
  sin,
  cos,
  tan: (x) => sin(x) / cos(x),
  asin: (x) => atan2(x, sqrt((1 - x) * (1 + x))),
  acos: (x) => atan2(sqrt((1 - x) * (1 + x)), x),
  atan: (x) => atan2(x, 1),
  exp,
  expm1,
  log,
  log1p,
  log2: logarithm([LN2, LN2_LOW]),
  log10: logarithm(LN10),
  cbrt,
  sinh: (x) => (abs(x) < FAR ? (expm1(x) - expm1(-x)) / 2 : sign(x) * halfExp(abs(x))),
  cosh: (x) => (abs(x) < FAR ? (exp(x) + exp(-x)) / 2 : halfExp(abs(x))),
  tanh: (x) => sign(x) * (abs(x) < FAR ? expm1(2 * abs(x)) / (expm1(2 * abs(x)) + 2) : 1),
  asinh: (x) => sign(x) * (abs(x) < 1e9 ? log1p(abs(x) + (x * x) / (1 + sqrt(1 + x * x))) : log(abs(x)) + LN2),
  acosh: (x) => (x < 1e9 ? log1p(x - 1 + sqrt(x - 1) * sqrt(x + 1)) : log(x) + LN2),
  atanh: (x) => (sign(x) * log1p((2 * abs(x)) / (1 - abs(x)))) / 2,
};

/** Replacements for the functions of Math. Like those, they take anything that converts to a number. @type {Record<string, (...args: any[]) => number>} */
export const maths = {
  ...Object.fromEntries(Object.entries(UNARY).map(([name, unary]) => [name, (/** @type {any} */ x) => unary(+x)])),
  atan2: (y, x) => atan2(+y, +x),
  pow: (x, y) => pow(+x, +y),
  hypot,
};
