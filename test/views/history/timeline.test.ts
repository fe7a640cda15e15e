import { expect, test } from 'vitest';
import { agent, scratch } from '../../support/index.ts';

function reportUsage(box, used_percentage) {
  const context_window = { used_percentage, context_window_size: 200_000 };
  box.harn(['statusline'], {
    input: JSON.stringify({ session_id: 'session-a', cwd: box.repo, context_window }),
  });
}

test('shows turns, failures, checkpoints, compactions and a chart of usage', () => {
  const box = scratch();
  const session = agent(box);
  session.prompt(`Add retries\n${'to the client '.repeat(50)}`);
  reportUsage(box, 25);
  session.shell('npm test', { exit: 1 });
  session.subagent('helper').shell('cargo test', { exit: 1 });
  session.prompt('Fix it');
  reportUsage(box, 50);
  session.compact('Summary');
  session.prompt('Now the docs');
  reportUsage(box, 12);
  session.hitLimit();

  const text = box.harn(['timeline']);
  expect(text).toContain('3 turns, 2 checkpoints, 1 compaction, 2 failures');
  expect(text).toMatch(/Context: 12%.*peak 50%\n {2}100% │\n +│\n +│ {3}███\n {4}0% │██████▄▄▄\n/);
  const rows = text.split('\n').flatMap((line) => / ago {2,}(.*)/.exec(line)?.[1].replace(/ +/g, ' ') ?? []);
  expect(rows).toEqual([
    expect.stringMatching(/^turn 1 25% > Add retries to the client .*…$/),
    'FAILED command: npm test',
    'turn 2 50% > Fix it',
    'checkpoint 1 pre_compact',
    'COMPACTION',
    'turn 3 12% > Now the docs',
    'FAILED model: rate_limit',
    'checkpoint 2 stop_failure',
  ]);
  expect(text.split('\n').filter((line) => line.length > 80)).toEqual([]);

  const limited = box.json(['timeline', '--limit', '2']);
  expect(limited).toMatchObject({
    omitted: 6,
    totals: { turns: 3 },
    events: [{ of: 'model' }, { generation: 2 }],
  });
  expect(box.json(['timeline', '--instance', 'helper']).events).toMatchObject([{ text: 'cargo test' }]);
});

test('with no agent at work it shows the last one, and claims no usage and no finished compaction', () => {
  const box = scratch();
  expect(box.harn(['timeline'])).toContain('recorded nothing yet');
  const session = agent(box, 'codex');
  session.prompt('Add retries');
  session.preCompact();
  session.end();
  const text = box.harn(['timeline']);
  expect(text).toMatch(
    /Session session-a \(codex\).*Context: not reported.*its end was not reported.*ended/s,
  );
  expect(box.json(['timeline', '--session', 'operator']).events).toEqual([]);
  expect(box.tryHarn(['timeline', '--session', 'nobody']).status).toBe(1);

  box.git('add', '--force', '.harnery');
  expect(box.tryHarn(['timeline'])).toMatchObject({ status: 1, stdout: '' });
});

test("a pin from the terminal does not hide the last agent's session", () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('Add retries');
  session.end();
  box.harn(['pin', 'Use pnpm']);
  expect(box.json(['timeline']).session_id).toBe('session-a');
});
