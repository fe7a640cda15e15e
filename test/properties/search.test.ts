import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Search } from '../../src/base/text/search.ts';

// Few characters, some 32 apart, so that parts overlap and share slots.
const textOf = (limits) => fc.string({ unit: fc.constantFrom(...'abAB!" \0é把😀'), ...limits });

test('a search finds exactly the parts that start at a place that counts', () => {
  const parts = fc.array(textOf({ minLength: 1, maxLength: 5 }), { maxLength: 60, size: 'max' });
  const text = textOf({ maxLength: 300, size: 'max' });
  fc.assert(
    fc.property(parts, text, fc.nat(100), (parts, text, from) => {
      const search = new Search();
      for (const part of parts) search.add([part], part);
      expect(search.in(text)).toEqual(new Set(parts.filter((part) => text.includes(part))));
      expect(search.in(text, (at) => at >= from)).toEqual(
        new Set(parts.filter((part) => text.includes(part, from))),
      );
    }),
    { seed: 16, numRuns: 300 },
  );
});
