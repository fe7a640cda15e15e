import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';

const identity = (box, options) => box.json(['checkpoint', 'status'], options).identity;

test("the session is the host's variable, else the only live heartbeat here, else the operator", () => {
  const box = scratch();
  box.git('worktree', 'add', '--quiet', '../linked');
  expect(identity(box)).toMatchObject({ session_id: 'operator', adapter: null });
  const [a, b] = [agent(box, 'claude-code', 'a'), agent(box, 'codex', 'b')];
  a.start();
  expect(identity(box)).toMatchObject({ session_id: 'a', adapter: 'claude-code' });
  expect(identity(box, { cwd: '../linked' }).session_id).toMatch(/^operator-/);
  b.start();
  expect(box.tryHarn(['checkpoint', 'create'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/--session:\n {2}b .*\n {2}a /),
  });
  expect(identity(box, { env: { CODEX_SESSION_ID: 'b', CODEX_THREAD_ID: 'child' } })).toMatchObject({
    session_id: 'b',
    instance_id: 'child',
  });
  // One host started from inside the other inherits its variable.
  expect(identity(box, { env: { CLAUDE_CODE_SESSION_ID: 'a', CODEX_SESSION_ID: 'b' } }).session_id).toBe('b');
  a.end();
  expect(identity(box).session_id).toBe('b');
  for (const file of box.files('.harnery/live')) fs.utimesSync(box.path(file), 1, 1);
  expect(identity(box).session_id).toBe('operator');
});

test('an unknown session needs --adapter, and a wrong adapter or instance is refused', () => {
  const box = scratch();
  agent(box, 'claude-code', 'a').start();
  for (const [flags, message] of [
    [['--session', 'new'], '--adapter'],
    [['--session', 'a', '--adapter', 'codex'], 'belongs to claude-code'],
    [['--instance', 'nobody'], 'No instance nobody'],
    [['--adapter', 'vim'], 'Choose from'],
  ]) {
    expect(box.tryHarn(['checkpoint', 'create', ...flags])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    });
  }
  expect(box.capsules()).toEqual([]);
});

test('an agent that changes into a nested repository stays in its project', () => {
  const box = scratch();
  box.git('init', '--quiet', 'nested');
  const session = agent(box, 'claude-code', 'a', { cwd: 'nested', env: { CLAUDE_PROJECT_DIR: box.repo } });
  session.edit('a.txt');
  session.preCompact();
  expect(box.capsules()[0].work.touched_files).toEqual(['nested/a.txt']);
  expect(box.exists('nested/.harnery')).toBe(false);
});
