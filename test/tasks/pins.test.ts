import { expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';

test("a session's pins reach only it, and the project's reach everyone, until unpinned", () => {
  const box = scratch();
  const [a, b] = [agent(box, 'claude-code', 'a'), agent(box, 'codex', 'b')];
  a.harn(['pin', 'Answer in French']);
  box.harn(['pin', '--project', 'Never', 'edit', 'vendor/']);
  expect(a.harn(['pin'])).toBe('1.  project  Never edit vendor/\n2.  session  Answer in French\n');
  expect(a.compact()).toContain('> pinned: Never edit vendor/\n> pinned: Answer in French');
  expect(b.compact().match(/pinned: .*/g)).toEqual(['pinned: Never edit vendor/']);
  box.harn(['unpin', '1']);
  a.harn(['unpin', '1']);
  expect(a.compact()).not.toContain('pinned');
});

test('a pin that could not be in every briefing is refused, as are an empty one and a wrong number', () => {
  const box = scratch();
  for (const [args, message] of [
    [['pin', 'x'.repeat(2500)], '2375 are kept'],
    [['pin', ' '], 'empty'],
    [['unpin', '1'], 'There is no pin 1'],
    [['unpin', 'first'], 'whole number'],
  ]) {
    expect(box.tryHarn(args)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  }
  expect(box.json(['pin'])).toEqual([]);
});
