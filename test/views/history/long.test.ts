import { expect, test } from 'vitest';
import { agent, scratch } from '../../support/index.ts';

test('a journal larger than the heap is searched and listed', () => {
  const box = scratch();
  agent(box).prompt('first');
  const journal = box.files('.harnery').find((file) => file.endsWith('journal.jsonl'));
  const line = (index, text) =>
    `${JSON.stringify({ schema_version: 1, at: new Date(1.7e12 + index * 1000), type: 'prompt', text, bytes: 1 })}\n`;
  const filler = `${JSON.stringify({ schema_version: 1, at: new Date(), type: 'tool', tool: 'x'.repeat(30_000) })}\n`;
  const lines = Array.from(
    { length: 1500 },
    (_, index) =>
      line(index, `retry ${index} ${index % 3 ? '' : 'thrice '}${'é'.repeat(index === 700 ? 100_000 : 0)}`) +
      filler,
  );
  box.write(journal, box.read(journal) + lines.join('') + line(2000, 'retry 3 thrice '));
  const small = (args) =>
    box.json([...args, '--session', 'session-a'], { env: { NODE_OPTIONS: '--max-old-space-size=40' } });

  const { matches, omitted, words, unreadable_lines } = small(['recall', 'retry', 'thrice', '--limit', '2']);
  expect(matches).toMatchObject([
    { excerpt: 'retry 1497 thrice ', times: 1 },
    { excerpt: 'retry 3 thrice ', times: 2 },
  ]);
  expect([omitted, unreadable_lines, ...words.map(({ records }) => records)]).toEqual([498, 0, 1500, 500]);
  const timeline = small(['timeline', '--limit', '3']);
  expect(timeline).toMatchObject({ totals: { turns: 1502 }, omitted: 1499 });
  expect(timeline.events.at(-1).text).toBe('retry 3 thrice ');
});
