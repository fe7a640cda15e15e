import { expect, test } from 'vitest';
import { wrap } from '../../src/cli/layout.ts';
import { agent, scratch } from '../support/index.ts';

const long = (word) => `${word} `.repeat(30).trim();
const linesWith = (text, word) => text.split('\n').filter((line) => line.includes(word));

test('long text wraps at 80 columns, whole, and each line keeps the mark of its voice', () => {
  const session = agent(scratch());
  session.prompt(long('asked'));
  session.reply(long('replied'));
  session.harn(['pin', long('pinned')]);
  session.harn(['checkpoint', long('message'), '--next', long('step')]);
  const shown = session.harn(['checkpoint', 'show']);
  const all = [shown, session.harn(['pin']), session.harn(['unpin', '1'])].join('\n');
  expect(all.split('\n').filter((line) => line.length > 80)).toEqual([]);
  for (const word of ['asked', 'replied', 'pinned', 'message', 'step'])
    expect(shown.split(word)).toHaveLength(31);
  const marks = (word) => linesWith(shown, word).map((line) => line.slice(0, 4));
  expect(marks('asked')).toEqual(['  > ', '  > ', '  > ']);
  expect(marks('replied')).toEqual(['  | ', '  | ', '  | ', '  | ']);
  expect(marks('step')).toEqual(['  - ', '    ']);
});

test('a line does not break inside a command', () => {
  const start = 'x'.repeat(70);
  expect(wrap(`${start} \`harn doctor --fix\` mends it.`)).toBe(`${start}\n\`harn doctor --fix\` mends it.`);
});
