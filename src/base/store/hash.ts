const PRIME_1 = 0x9e3779b185ebca87n;
const PRIME_2 = 0xc2b2ae3d27d4eb4fn;
const PRIME_3 = 0x165667b19e3779f9n;
const PRIME_4 = 0x85ebca77c2b2ae63n;
const PRIME_5 = 0x27d4eb2f165667c5n;

/** xxh64, as 16 hex digits. */
export type Hash = (data: string | Uint8Array) => string;

/**
 * Written out because the libraries use WebAssembly, which takes a twentieth of a hook to start, and cannot start under
 * a cap on virtual memory. A test holds it to one of them.
 */
export function xxh64(data: string | Uint8Array): string {
  const given = typeof data === 'string' ? Buffer.from(data) : data;
  // A BigUint64Array must start at a multiple of 8 bytes, so other data is copied first.
  const bytes = given.byteOffset % 8 === 0 ? given : new Uint8Array(given);
  const { buffer, byteOffset, length } = bytes;
  const words = new BigUint64Array(buffer, byteOffset, Math.floor(length / 8));
  const striped = words.length - (words.length % 4);
  let hash = wrap((striped > 0 ? mergeStripes(words.subarray(0, striped)) : PRIME_5) + BigInt(length));
  for (const word of words.subarray(striped))
    hash = wrap(rotate(hash ^ round(0n, word), 27n) * PRIME_1 + PRIME_4);
  const halves = new Uint32Array(buffer, byteOffset + words.byteLength, length % 8 >= 4 ? 1 : 0);
  for (const half of halves)
    hash = wrap(rotate(hash ^ wrap(BigInt(half) * PRIME_1), 23n) * PRIME_2 + PRIME_3);
  for (let index = length - (length % 4); index < length; index++)
    hash = wrap(rotate(hash ^ wrap(BigInt(bytes[index] ?? 0) * PRIME_5), 11n) * PRIME_1);
  hash = wrap((hash ^ (hash >> 33n)) * PRIME_2);
  hash = wrap((hash ^ (hash >> 29n)) * PRIME_3);
  return (hash ^ (hash >> 32n)).toString(16).padStart(16, '0');
}

function mergeStripes(words: BigUint64Array): bigint {
  const lanes = BigUint64Array.of(PRIME_1 + PRIME_2, PRIME_2, 0n, -PRIME_1);
  fillLanes(lanes, words);
  const [a = 0n, b = 0n, c = 0n, d = 0n] = lanes;
  const sum = wrap(rotate(a, 1n) + rotate(b, 7n) + rotate(c, 12n) + rotate(d, 18n));
  return lanes.reduce((hash, lane) => wrap((hash ^ round(0n, lane)) * PRIME_1 + PRIME_4), sum);
}

function fillLanes(lanes: BigUint64Array, words: BigUint64Array): void {
  for (let index = 0; index < words.length; index++)
    lanes[index & 3] = round(lanes[index & 3] ?? 0n, words[index] ?? 0n);
}

/** With each step cut to 64 bits and constant shifts, V8 compiles this to machine arithmetic: gigabytes a second. */
function round(lane: bigint, word: bigint): bigint {
  const sum = BigInt.asUintN(64, lane + BigInt.asUintN(64, word * PRIME_2));
  return BigInt.asUintN(64, (BigInt.asUintN(64, sum << 31n) | (sum >> 33n)) * PRIME_1);
}

function rotate(value: bigint, bits: bigint): bigint {
  return wrap(value << bits) | (value >> (64n - bits));
}

function wrap(value: bigint): bigint {
  return BigInt.asUintN(64, value);
}
