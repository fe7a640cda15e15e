import { expect, test } from 'vitest';
import { wrap } from '../../src/base/text/layout.ts';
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

test('a wide character takes two columns, and a line may break after its punctuation', () => {
  const clause = `${'字'.repeat(24)}。`;
  expect(wrap(clause.repeat(3))).toBe([clause, clause, clause].join('\n'));
});

test('status gives every fact about a session, within 80 columns', () => {
  const box = scratch();
  box.git('worktree', 'add', '--quiet', '../other');
  const session = agent(box, 'claude-code', '0b8f6c1e-52d4-4c1a-9a57-3f1d2e7c8b90');
  session.prompt('Add retries');
  session.hitLimit();
  const shown = box.harn(['status'], { cwd: '../other' });
  expect(shown).toMatch(/stalled,\s+another\s+worktree\)/);
  expect(shown.split('\n').filter((line) => line.length > 80)).toEqual([]);
});
