import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { agent, HOOK_FILES, PACKAGE_ROOT, scratch } from '../support/index.ts';

const SETTINGS = HOOK_FILES['claude-code'];
const INIT = ['init', '--adapter', 'claude-code', '--yes', '--no-skills'];
const REAL_PAYLOAD = path.join(PACKAGE_ROOT, 'test/fixtures/payloads/claude-code/statusLine.after-turn.json');

function payload(box, percent) {
  const current_usage = percent === null ? null : { input_tokens: percent * 2000 };
  const context_window = { context_window_size: 200_000, used_percentage: percent, current_usage };
  return JSON.stringify({ session_id: 'session-a', cwd: box.repo, context_window });
}

/** Runs the installed command as the host would. */
function show(box, percent, { file = SETTINGS, env = {} } = {}) {
  const { command } = JSON.parse(box.read(file)).statusLine;
  const { status, stdout } = box.run('/bin/sh', ['-c', command], { input: payload(box, percent), env });
  expect(status).toBe(0);
  return stdout;
}

const samples = (box) =>
  box
    .read(box.files('.harnery/context').find((file) => file.endsWith('journal.jsonl')))
    .match(/"type":"usage"/g);

test('shows usage and each phase, and records a sample only when it is new', () => {
  const box = scratch();
  box.harn([...INIT, '--statusline']);
  const session = agent(box);
  session.prompt('Add retries, as in {"type":"briefed"}');
  expect(show(box, null)).toBe('harn: observing\n');
  expect(show(box, 42)).toBe('harn: context 42% (84k tokens) · observing\n');
  show(box, 42);
  expect(box.files('.harnery').filter((file) => file.endsWith('state.json'))).toEqual([]);
  session.preCompact();
  expect(show(box, 42)).toContain('· checkpointed');
  expect(samples(box)).toHaveLength(1);
  session.finishCompaction();
  expect(show(box, 5)).toContain('5% (10k tokens) · recovered');
  session.prompt('Now the flags');
  session.send('PostCompact', { trigger: 'auto' });
  expect(show(box, 5)).toContain('· degraded');
  expect(session.status().latest_context).toMatchObject({ used_percent: 5, source: 'statusline' });
});

test('writes one pressure checkpoint per crossing', () => {
  const box = scratch();
  box.harn([...INIT, '--statusline']);
  agent(box).prompt('Add retries');
  expect(show(box, 79)).toContain('observing');
  expect(show(box, 80)).toContain('checkpointed');
  for (const percent of [90, 30, 85]) show(box, percent);
  expect(box.capsules().map(({ reason, context }) => [reason, context.used_percent])).toEqual([
    ['pressure', 80],
    ['pressure', 85],
  ]);
});

test('`harn statusline` takes a real payload with no hooks wired, and survives a bad one', () => {
  const box = scratch();
  const input = fs.readFileSync(REAL_PAYLOAD, 'utf8').replaceAll('/home/dev/project', box.repo);
  expect(box.harn(['statusline'], { input })).toBe('harn: context 100% (402k tokens) · checkpointed\n');
  const { state } = box.json(['checkpoint', 'status', '--session', JSON.parse(input).session_id]);
  expect(state.latest_context).toMatchObject({ used_tokens: 402_030, window_tokens: 1_000_000 });
  expect(box.harn(['statusline'], { input: '[1' })).toBe('harn: no session in the input\n');
  expect(box.harn(['statusline'], { input, env: { HARN_DISABLE: '1' } })).toBe('');
});

test('with --global it records nothing outside Git', () => {
  const box = scratch({ git: false });
  const line = box.harn(['statusline', '--global'], { input: payload(box, 90) });
  expect(line).toBe('harn: context 90% (180k tokens) · not recording\n');
  expect(box.exists('.harnery')).toBe(false);
});

const THEIRS = `grep -c 'session-a' | tr -d '\\n'; printf " it's $LINE_WORD" # a comment`;

test.each([
  ["the project's local settings", SETTINGS],
  ["the project's shared settings", '.claude/settings.json'],
  ["the user's settings", '../home/.claude/settings.json'],
])('a status line in %s keeps working, and is as before after uninstall', (_, file) => {
  const box = scratch();
  const before = `${JSON.stringify({ statusLine: { type: 'command', command: THEIRS, padding: 2 } }, null, 4)}\n`;
  box.write(file, before);
  box.harn([...INIT, '--statusline']);
  expect(box.harn([...INIT, '--statusline'])).toContain('Nothing to change.');
  expect(JSON.parse(box.read(SETTINGS)).statusLine.padding).toBe(2);
  const env = { LINE_WORD: 'mine' };
  expect(show(box, 10, { env })).toBe("1 it's mine\nharn: context 10% (20k tokens) · observing\n");
  expect(show(box, 10, { env: { ...env, HARN_DISABLE: '1' } })).toBe("1 it's mine\n");
  expect(box.storedText()).not.toContain('LINE_WORD');
  box.harn(['uninstall', '--yes']);
  expect(box.read(file)).toBe(before);
  expect(box.exists(SETTINGS)).toBe(file === SETTINGS);
});

test("wired both ways it shows once, follows the user's line, and goes with --checkpoints off", () => {
  const box = scratch();
  const userFile = '../home/.claude/settings.json';
  const setLine = (command) =>
    box.write(userFile, JSON.stringify({ statusLine: { type: 'command', command } }));
  setLine('echo old');
  box.harn([...INIT, '--statusline', '--global']);
  expect(show(box, null, { file: userFile })).toBe('old\nharn: observing\n');
  box.harn([...INIT, '--statusline']);
  expect(show(box, null)).toBe('old\nharn: observing\n');
  setLine('echo new; exit 1');
  box.harn(INIT);
  expect(show(box, null)).toBe('new\nharn: observing\n');
  box.harn([...INIT, '--checkpoints', 'off']);
  expect(box.exists(SETTINGS)).toBe(false);
});

test('--statusline is refused where it could do nothing', () => {
  const box = scratch();
  expect(box.tryHarn(['init', '--adapter', 'codex', '--statusline', '--yes'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Only Claude Code can show'),
  });
  expect(box.tryHarn([...INIT, '--statusline', '--checkpoints', 'off']).stderr).toContain('Leave out one');
  expect(box.exists('.codex') || box.exists('.claude')).toBe(false);
});

test('after a change of model, usage is a share of the new window', () => {
  const box = scratch();
  box.harn([...INIT, '--statusline']);
  const session = agent(box);
  const stop = (context_window_size) => session.send('Stop', { context_window: { context_window_size } });
  show(box, 75);
  stop(200_000);
  expect(session.status().latest_context).toMatchObject({ window_tokens: 200_000, used_percent: 75 });
  stop(1_000_000);
  expect(session.status().latest_context).toMatchObject({ window_tokens: 1_000_000, used_percent: 15 });
  session.send('SessionStart', { source: 'resume', context_tokens: 300_000 });
  expect(session.status().latest_context).toMatchObject({ used_tokens: 300_000, used_percent: 30 });
});

test('shows how much of each usage limit is used', () => {
  const box = scratch();
  box.harn([...INIT, '--statusline']);
  const rate_limits = { five_hour: { used_percentage: 81.6 }, seven_day: { used_percentage: 12 } };
  const input = JSON.stringify({ session_id: 'session-a', cwd: box.repo, rate_limits });
  expect(box.harn(['statusline'], { input })).toBe('harn: limit 82% of 5h, 12% of 7d · observing\n');
});
