import fs from 'node:fs';
import { expect, test } from 'vitest';
import { CLI, scratch } from '../support/index.ts';

/** The exit code of a command whose reader has gone, as after `2>&1 | head`. */
async function unread(box, args) {
  const { child, done } = box.start(process.execPath, [CLI, ...args]);
  child.stdout.destroy();
  child.stderr.destroy();
  return (await done).status;
}

test('a closed pipe changes neither the exit code nor what the command does', async () => {
  const box = scratch();
  box.harn(['task', 'create', 'Add retries']);
  box.harn(['checkpoint', 'Backoff is in', '--task', '1']);
  box.write('new.txt', '');
  expect(await unread(box, ['status', '--check'])).toBe(3);
  expect(await unread(box, ['pin', 'This one warns'])).toBe(0);
  expect(await unread(box, ['resume', '--start-session'])).toBe(0);
  expect(box.json(['task', 'show']).title).toBe('Add retries');
});

test.runIf(fs.existsSync('/dev/full'))('output that cannot be written is an error that says why', () => {
  const { status, stderr } = scratch().run('/bin/sh', ['-c', 'harn status --json > /dev/full']);
  expect(status).toBe(1);
  expect(JSON.parse(stderr).error.code).toBe('disk_full');
});

test.runIf(process.platform === 'linux' && fs.existsSync('/usr/bin/script'))(
  'the end of input at a question is a no, also with stderr redirected',
  () => {
    const box = scratch();
    box.harn(['task', 'create', 'Add retries']);
    const command = 'harn forget --all 2> ../stderr';
    expect(box.run('script', ['-qec', command, '/dev/null'], { input: '\x04' }).status).toBe(1);
    expect(box.read('../stderr')).toContain('Nothing was erased.');
  },
);
