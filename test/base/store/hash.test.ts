import fc from 'fast-check';
import { expect, test } from 'vitest';
import xxhash from 'xxhash-wasm';
import { xxh64 } from '../../../src/base/store/hash.ts';

const { h64, h64Raw } = await xxhash();
const hex = (value) => value.toString(16).padStart(16, '0');

test('it is the xxh64 that names existing stores, for any text, length and alignment', () => {
  const bytes = Buffer.from(
    Array.from({ length: 300_000 }, (_, index) => (index * 131 + (index >> 8)) & 255),
  );
  const lengths = [...Array(100).keys(), 299_000];
  for (const length of lengths)
    for (const start of [0, 3, 8]) {
      const part = bytes.subarray(start, start + length);
      expect(xxh64(part)).toBe(hex(h64Raw(part)));
    }
  const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.constant('a lone \ud800'));
  fc.assert(
    fc.property(texts, (text) => xxh64(text) === hex(h64(text))),
    { seed: 1 },
  );
});
