import fs from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../support/index.ts';

test.each([
  [['progress', 'add', 'Fix it'], 'Usage: harn progress add [options] <type> <text...>\n'],
  [
    ['task', 'add', 'Fix it'],
    'Choose from create, list, show, start, done, drop, rename, link.\nSee `harn task --help`.',
  ],
  [['checkpoint', 'Backoff', 'is', 'in'], 'Put quotes around text that has spaces.'],
  [['forget', 'abc'], 'It takes only options.\nSee `harn forget --help`.'],
  [['status', '--session', 'a'], "unknown option '--session'\nSee `harn status --help`."],
  [['pin', 'list'], 'To list the pins: harn pin\n'],
  [['pin', 'remove', '2'], 'To remove a pin: harn unpin 2\n'],
  [['pin', 'remove'], 'To remove a pin: harn unpin NUMBER\n'],
  [['pin', 'help'], 'See `harn pin --help`.'],
  [['task', 'create', '--retries is ignored'], 'Put -- before text that starts with a dash'],
])('%j stores nothing, and says what to type', (args, advice) => {
  const box = scratch();
  expect(box.tryHarn(args)).toEqual({ status: 1, stdout: '', stderr: expect.stringContaining(advice) });
  expect(box.exists('.harnery')).toBe(false);
});

test('with --json a usage error is JSON', () => {
  const { stderr } = scratch().tryHarn(['task', 'start', '--json']);
  expect(JSON.parse(stderr).error).toEqual({
    code: 'usage',
    message: expect.stringContaining('harn task start --help'),
  });
});

test('only the flags ask for a JSON error, not text that mentions them', () => {
  const box = scratch();
  const stderr = (...args) => box.tryHarn(args).stderr;
  expect(stderr('progress', 'add', 'todo', 'Document --format json')).toMatch(/^error: No task/);
  expect(stderr('progress', 'add', 'todo', '--', '--json', 'is ignored')).toMatch(/^error: No task/);
  for (const format of [['--format', 'JSON'], ['--format=json']])
    expect(JSON.parse(stderr('context', '--task', '9', ...format)).error.code).toBe('unknown_task');
});

test('help has an example, and names the files that export writes', () => {
  const box = scratch();
  expect(box.harn(['--help'])).toContain('Example:\n  harn demo\n');
  expect(box.harn(['handoff', 'help', 'save'])).toContain('Usage: harn handoff save');
  expect(box.harn(['export', '--help'])).toMatch(/agents +AGENTS\.md\n +claude +CLAUDE\.md\n/);
});

test.runIf(process.platform === 'linux' && fs.existsSync('/usr/bin/script'))(
  'an error wraps on a terminal, with its commands whole',
  () => {
    const { stdout } = scratch().run('script', ['-qec', 'harn checkpoint show', '/dev/null']);
    expect(stdout.split('\r\n')).toEqual([
      'error: Session operator has no checkpoint. `harn checkpoint create` makes one,',
      'and `harn checkpoint list` shows those of other sessions.',
      '',
    ]);
  },
);

test('help groups the commands, with the daily ones first', () => {
  const [, daily, ...others] = scratch()
    .harn(['--help'])
    .split(/^(?!Usage|Options|Example)\w.*:$/m);
  expect(daily.match(/(?<=^ {2})\w+/gm).join(' ')).toBe('status sessions brief resume handoff pin recall');
  expect(others.length).toBeGreaterThan(1);
});
