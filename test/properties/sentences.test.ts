import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GAP } from '../../src/base/text/clip.ts';
import { splitPastes } from '../../src/session/dialogue/pastes.ts';
import { selectWords } from '../../src/session/dialogue/select.ts';
import { splitSentences } from '../../src/session/dialogue/sentences.ts';

const MAX_BYTES = 300;
const piece = fc.oneof(
  fc.constantFrom(
    ...' \n\t.!?,;:()`"\'#*-/=<>@$_1aAé。、把😀',
    GAP,
    '```\n',
    '\r\n',
    '\n\n',
    'e.g. ',
    'a.b',
    'at f(',
    'Error: ',
  ),
  fc.constantFrom('never ', 'instead of ', 'Go. ', 'commit 1a2b3c4\n', '    x', '> ', '12:00:', "don't "),
  fc.string({ unit: 'binary', minLength: 1, maxLength: 3 }),
);
const cost = ({ text }) => Buffer.byteLength(text);
const quote = (text, maxBytes) =>
  selectWords([{ turn: 1, at: '2026-01-01T00:00:00.000Z', status: 'open', text }], { maxBytes, cost });

test('any text is cut into whole, ordered sentences that hold all of it', () => {
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 400, size: 'max' }), (parts) => {
      const text = parts.join('');
      const spans = splitSentences(text, MAX_BYTES);
      const sentences = spans.map(({ start, end }) => text.slice(start, end));
      expect(spans.every(({ start }, index) => start >= (spans[index - 1]?.end ?? 0))).toBe(true);
      expect(sentences.filter((each) => !each.isWellFormed() || Buffer.byteLength(each) > MAX_BYTES)).toEqual(
        [],
      );
      expect(sentences.join('').replace(/\s/g, '')).toBe(text.replaceAll(GAP, '').replace(/\s/g, ''));
      expect(
        quote(splitPastes(text).typed, 200).reduce((sum, request) => sum + cost(request), 0),
      ).toBeLessThanOrEqual(200);
    }),
    { seed: 19, numRuns: 300 },
  );
});

// No clock is read: at this size a quadratic rule would run into the test's timeout.
test('work is linear in a prompt that repeats a few pieces', () => {
  for (const parts of fc.sample(fc.array(piece, { minLength: 1, maxLength: 3 }), { seed: 19, numRuns: 30 })) {
    const unit = parts.join('');
    const text = `Start here. ${unit.repeat(2 ** 18 / unit.length)} The end.`;
    const { typed, pasted } = splitPastes(text);
    expect(typed + pasted, unit).toContain('Start here.');
    expect(quote(text, 4000)[0].text.length, unit).toBeLessThanOrEqual(4000);
  }
});
