// The binary encoding of named fields that engine/field defines, and the hash of an encoded state.

const END = 0;
const NULL = 1;
const FALSE = 2;
const TRUE = 3;
const INT = 4;
const DECIMAL = 5;
const STRING = 6;
const LIST = 7;
const OBJECT = 8;

const MAX_PLACES = 9;
const MAX_DEPTH = 32;
const TENS = Array.from({ length: MAX_PLACES + 1 }, (_, places) => 10 ** places);

const MIX_HIGH = 0x9e3779b9;
const MIX_LOW = 0x7f4a7c15;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * Encodes a JSON value, giving the bytes that Go gives for the value's JSON text.
 * @param {unknown} value
 * @returns {Uint8Array}
 */
export function encode(value) {
  /** @type {number[]} */
  const out = [];
  put(out, value, 0);
  return Uint8Array.from(out);
}

/** @param {number[]} out @param {unknown} value @param {number} depth */
function put(out, value, depth) {
  if (depth > MAX_DEPTH) throw new RangeError(`nested more than ${MAX_DEPTH} deep`);
  if (typeof value === "boolean") {
    out.push(value ? TRUE : FALSE);
  } else if (typeof value === "number") {
    putNumber(out, value);
  } else if (typeof value === "string") {
    // Each frame's requests are a few ASCII names, for which a TextEncoder call is slow.
    const start = out.push(STRING, value.length);
    let bits = value.length;
    for (let i = 0; i < value.length && bits < 0x80; i++) bits |= out[out.push(value.charCodeAt(i)) - 1];
    if (bits < 0x80) return;
    const bytes = encoder.encode(value);
    out.length = start - 1;
    putUnsigned(out, BigInt(bytes.length));
    for (const byte of bytes) out.push(byte);
  } else if (Array.isArray(value)) {
    out.push(LIST);
    for (const item of value) put(out, item, depth + 1);
    out.push(END);
  } else if (value && typeof value === "object") {
    out.push(OBJECT);
    for (const [name, item] of Object.entries(value)) {
      if (item === undefined) continue;
      put(out, name, depth + 1);
      put(out, item, depth + 1);
    }
    out.push(END);
  } else {
    out.push(NULL);
  }
}

/**
 * Rounds the number's decimal text, as Go does when it reads a recording. Rounding its binary value could differ.
 * @param {number[]} out @param {number} value
 */
function putNumber(out, value) {
  if (Number.isInteger(value) && Math.abs(value) < 2 ** 30) {
    out.push(INT);
    let n = (value << 1) ^ (value >> 31);
    for (; n >= 0x80; n >>= 7) out.push((n & 0x7f) | 0x80);
    out.push(n);
    return;
  }
  if (!(Math.abs(value) < 2 ** 63)) throw new RangeError(`the number ${value} is too large`);
  const [mantissa, exponent = "0"] = String(Math.abs(value)).split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  let digits = BigInt(whole + fraction);
  let places = fraction.length - Number(exponent);
  if (places > MAX_PLACES) {
    digits = (digits / 10n ** BigInt(places - MAX_PLACES - 1) + 5n) / 10n;
    places = MAX_PLACES;
  }
  for (; places > 0 && digits % 10n === 0n; places--) digits /= 10n;
  out.push(places ? DECIMAL : INT);
  putUnsigned(out, value < 0 && digits ? digits * 2n - 1n : digits * 2n);
  if (places) out.push(places);
}

/** @param {number[]} out @param {bigint} n */
function putUnsigned(out, n) {
  for (; n >= 0x80n; n >>= 7n) out.push(Number(n & 0x7fn) | 0x80);
  out.push(Number(n));
}

// A scene repeats a dozen names thousands of times a second, and a TextDecoder call for each would cost more than the
// engine does. Short ASCII strings are kept here by a hash of their bytes.
/** @type {string[]} */
const recent = new Array(1024).fill("");

/** @param {Uint8Array} bytes @param {number} from @param {number} to */
function text(bytes, from, to) {
  let slot = 0;
  let bits = to - from > 24 ? 0x80 : 0;
  for (let i = from; i < to && bits < 0x80; i++) {
    slot = (slot * 31 + bytes[i]) & 1023;
    bits |= bytes[i];
  }
  if (bits >= 0x80) return decoder.decode(bytes.subarray(from, to));
  const known = recent[slot];
  let same = known.length === to - from;
  for (let i = from; same && i < to; i++) same = known.charCodeAt(i - from) === bytes[i];
  if (!same) recent[slot] = decoder.decode(bytes.subarray(from, to));
  return recent[slot];
}

/**
 * Decodes one value. The result shares no memory with the bytes.
 * @param {Uint8Array} bytes
 * @returns {any}
 */
export function decode(bytes) {
  let at = 0;

  /** @param {string} cause */
  const fault = (cause) => new RangeError(`byte ${at}: ${cause}`);

  function byte() {
    if (at >= bytes.length) throw fault("the data is cut off");
    return bytes[at++];
  }

  /** @param {number} [top] The worth of the last bit that fits. */
  function unsigned(top = 2 ** 63) {
    let n = 0;
    for (let scale = 1; ; scale *= 128) {
      const b = byte();
      if (scale === top && b > 1) throw fault("a number is longer than 64 bits");
      n += (b & 0x7f) * scale;
      if (b < 0x80) return n;
    }
  }

  // The sign bit is taken off first, so that every whole number within ±2^53 comes out exact.
  function signed() {
    const first = byte();
    const half = ((first & 0x7f) >> 1) + (first < 0x80 ? 0 : unsigned(2 ** 56) * 64);
    return first & 1 ? -half - 1 : half;
  }

  /** @param {number} depth @returns {any} */
  function value(depth) {
    if (depth > MAX_DEPTH) throw fault(`nested more than ${MAX_DEPTH} deep`);
    const tag = byte();
    switch (tag) {
      case NULL:
        return null;
      case FALSE:
      case TRUE:
        return tag === TRUE;
      case INT:
        return signed();
      case DECIMAL: {
        const digits = signed();
        const places = byte();
        if (places > MAX_PLACES) throw fault(`a number has more than ${MAX_PLACES} decimal places`);
        return digits / TENS[places];
      }
      case STRING: {
        const length = unsigned();
        if (length > bytes.length - at) throw fault("a string runs past the end");
        at += length;
        return text(bytes, at - length, at);
      }
      case LIST: {
        const items = [];
        // Most of a scene is one long list of whole numbers.
        while (bytes[at] === INT && depth < MAX_DEPTH) {
          at++;
          items.push(signed());
        }
        while (bytes[at] !== END) items.push(value(depth + 1));
        at++;
        return items;
      }
      case OBJECT: {
        /** @type {Record<string, unknown>} */
        const fields = {};
        while (bytes[at] !== END) {
          const name = value(depth + 1);
          if (typeof name !== "string") throw fault("a field's name is not a string");
          // Assigning to this one name would set the object's prototype.
          if (name === "__proto__") Object.defineProperty(fields, name, { writable: true, enumerable: true });
          fields[name] = value(depth + 1);
        }
        at++;
        return fields;
      }
      default:
        throw fault(`unknown tag ${tag}`);
    }
  }

  const result = value(0);
  if (at < bytes.length) throw fault("more data follows the value");
  return result;
}

/**
 * Gives engine.Hash of an encoded state, as 16 hexadecimal digits.
 * @param {Uint8Array} state
 */
export function hash(state) {
  const words = new DataView(new ArrayBuffer(Math.ceil(state.length / 8) * 8));
  new Uint8Array(words.buffer).set(state);
  // The halves are kept apart, since BigInts would take a good part of a frame.
  let [high, low] = [0, state.length];
  for (let i = 0; i < words.byteLength; i += 8) {
    const a = (low ^ words.getUint32(i, true)) >>> 0;
    const b = high ^ words.getUint32(i + 4, true);
    const carry = Math.floor(((a >>> 16) * MIX_LOW + Math.floor(((a & 0xffff) * MIX_LOW) / 2 ** 16)) / 2 ** 16);
    high = (carry + Math.imul(a, MIX_HIGH) + Math.imul(b, MIX_LOW)) >>> 0;
    low = (Math.imul(a, MIX_LOW) ^ high) >>> 0;
  }
  return high.toString(16).padStart(8, "0") + low.toString(16).padStart(8, "0");
}
