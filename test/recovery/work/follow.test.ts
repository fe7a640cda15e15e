import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, scratch } from '../../support/index.ts';
import { finished, limited, offer, resumedSession, started } from './support.ts';

test('unfinished work is followed to a new or renamed branch, and to no other', () => {
  const box = scratch();
  box.git('branch', 'older');
  box.git('switch', '--quiet', '--create', 'feature');
  limited(box, 'retry', 'Add retries');
  for (const [command, isFollowed] of [
    ['switch -q older', false],
    ['switch -q main', false],
    ['switch -q feature', true],
    ['switch -q -c unrelated main', false],
    ['switch -q feature', true],
    ['checkout -q -b next', true],
    ['commit -q --allow-empty -m More', true],
    ['branch -m renamed', true],
    ['switch -q -c third', true],
  ]) {
    box.git(...command.split(' '));
    expect([command, offer(box).includes('Add retries')]).toEqual([command, isFollowed]);
  }
  expect(resumedSession(box)).toBe('retry');
});

test('finished work follows its uncommitted edits and a rename, and stays behind once it is committed', () => {
  const box = scratch();
  finished(box, 'typo', 'Fix a typo');
  box.git('switch', '--quiet', '--create', 'with-the-edits');
  expect(offer(box)).toContain('Fix a typo');
  box.git('switch', '--quiet', 'main');
  box.commit('Fix a typo');
  box.git('branch', '-m', 'trunk');
  expect(offer(box)).toContain('Fix a typo');
  box.git('switch', '--quiet', '--create', 'next');
  expect(offer(box)).toBe('');
});

const fork = (box, host, id, fields, options) => {
  const session = agent(box, host, id, options);
  expect(session.send('SessionStart', { source: 'fork', ...fields })).toBe('');
  return session;
};

test("a fork in the same process carries on its parent's work, pins and checklist", () => {
  const box = scratch();
  const env = { CLAUDE_PID: String(process.pid) };
  const parent = started(box, 'parent', 'Add retries', { env });
  parent.harn(['pin', 'Never edit vendor/']);
  parent.send('TaskCreated', { task_id: '1', task_subject: 'Wire the flags' });
  parent.reply();
  parent.end();
  finished(box, 'other', 'Fix a typo');
  const child = fork(box, 'claude-code', 'child', {}, { env });
  child.send('TaskCompleted', { task_id: '1', task_subject: 'Wire the flags' });
  const briefing = child.compact();
  expect(briefing).toMatch(/Never edit vendor.*Add retries.*done: "Wire the flags".*parent\.ts/s);
  expect(briefing).not.toMatch(/typo|to do/);
});

test("a fork in a new process is known by the host's arguments or its transcript, and is never guessed", async () => {
  const box = scratch();
  finished(box, 'retry', 'Add retries', { host: 'codex' });
  expect(fork(box, 'codex', 'of-the-only-one').harn(['brief'])).toContain('Add retries');
  finished(box, 'typo', 'Fix a typo', { host: 'codex' });
  box.write('../rollout.jsonl', '{"type":"session_meta","payload":{"forked_from_id":"typo"}}\n');
  const fields = { transcript_path: box.path('../rollout.jsonl') };
  expect(fork(box, 'codex', 'unknown', fields).harn(['brief'])).not.toMatch(/Add retries|Fix a typo/);
  box.write('.harnery.yaml', 'transcript: counters');
  expect(fork(box, 'codex', 'named', fields).harn(['brief'])).toContain('Fix a typo');

  for (const id of ['login', 'search']) finished(box, id, `Add ${id}`);
  if (!fs.existsSync('/proc')) return;
  const host = box.start('sh', ['-c', 'read line', '--resume', 'login', '--fork-session']);
  const env = { CLAUDE_PID: String(host.child.pid) };
  expect(fork(box, 'claude-code', 'by-argument', {}, { env }).harn(['brief'])).toContain('Add login');
  host.child.stdin.end();
  await host.done;
});

test.each(['kept', 'removed'])('work that enters a worktree is found from where it began (%s)', (fate) => {
  const box = scratch();
  const env = { CLAUDE_PROJECT_DIR: box.repo };
  const session = agent(box, 'claude-code', 'mover', { env });
  session.prompt('Add retries');
  box.git('worktree', 'add', '--quiet', '-b', 'side', '../side');
  agent(box, 'claude-code', 'mover', { env, cwd: '../side' }).edit('retry.ts');
  if (fate === 'removed') box.git('worktree', 'remove', '--force', '../side');
  session.end();
  expect(box.capsules()).toMatchObject([{ stream: 'side', work: { touched_files: ['retry.ts'] } }]);
  expect(offer(box)).toContain('Add retries');
  if (fate === 'removed') return;
  box.harn(['checkpoint', 'Half done']);
  expect(box.capsules().at(-1).repo).toMatchObject({ branch: 'side', changed_files: ['retry.ts'] });
  expect(box.harn(['resume'])).toContain(`another worktree, ${box.path('../side')}`);
  box.program('codex', 'pwd');
  expect(box.harn(['handoff', '--to', 'codex'])).toBe(`${box.path('../side')}\n`);
});

test("a subagent's worktree is not its parent's", () => {
  const box = scratch();
  const parent = started(box, 'parent', 'Add retries');
  box.git('worktree', 'add', '--quiet', '-b', 'isolated', '../isolated');
  const inWorktree = agent(box, 'claude-code', 'parent', { cwd: '../isolated', agentId: 'child' });
  inWorktree.edit('child.ts');
  const call = { name: 'create_checkpoint', arguments: { message: 'By the parent' } };
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: call })}\n`;
  box.harn(['mcp'], { input, env: { CLAUDE_CODE_SESSION_ID: 'parent' } });
  inWorktree.harn(['checkpoint', 'By the child']);
  expect(box.capsules()).toMatchObject([
    { stream: 'main', repo: { changed_files: ['parent.ts'] }, work: { touched_files: ['parent.ts'] } },
    { stream: 'isolated', session: { instance_id: 'child' }, work: { touched_files: ['child.ts'] } },
  ]);
  parent.end();
  expect(offer(box, { cwd: '../isolated', hookFile: parent.hookFile })).toBe('');
});

test('a command in a submodule belongs to the session of the project around it', () => {
  const box = scratch();
  const library = scratch();
  box.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '--quiet', library.repo, 'library');
  box.git('init', '--quiet', 'nested');
  const session = started(box, 'retry', 'Add retries');
  box.harn(['pin', 'From a person'], { cwd: 'library' });
  for (const cwd of ['library', 'nested'])
    agent(box, 'claude-code', 'retry', { cwd }).harn(['pin', `From ${cwd}`]);
  expect(session.compact()).toMatch(/From a person.*From library.*From nested/s);
  expect([box.exists('library/.harnery'), box.exists('nested/.harnery')]).toEqual([false, false]);
});

test('all the work of a killed host is found after the project has moved', async () => {
  const box = scratch();
  const host = box.start('sleep', ['600']);
  const session = started(box, 'retry', 'Add retries', { env: { CLAUDE_PID: String(host.child.pid) } });
  session.compact();
  session.prompt('Now add jitter');
  session.edit('jitter.ts');
  host.child.kill('SIGKILL');
  await host.done;
  fs.renameSync(box.repo, box.path('../renamed'));
  const briefing = box.harn(['resume'], { cwd: '../renamed' });
  expect(briefing).toMatch(/Add retries.*Now add jitter.*jitter\.ts/s);
  expect(briefing).not.toContain('another worktree');
});

test('a session whose process is not known is no longer live once its folder has moved', () => {
  const box = scratch();
  started(box, 'retry', 'Add retries');
  fs.renameSync(box.repo, box.path('../renamed'));
  expect(offer(box, { cwd: '../renamed', hookFile: '../renamed/.claude/settings.local.json' })).toContain(
    'Add retries',
  );
});

test('with --global, a host above several repositories is recorded, and found from those that it changed', () => {
  const box = scratch({ git: false });
  for (const name of ['api', 'team/web']) box.git('init', '--quiet', name);
  box.git('init', '--quiet', `${box.home}/dotfiles`);
  box.harn(['init', '--adapter', 'claude-code', '--global', '--yes']);
  const hookFile = `${box.home}/.claude/settings.json`;
  const session = agent(box, 'claude-code', 'above', { hookFile });
  session.prompt('Add retries');
  session.edit('api/retry.ts');
  const inApi = agent(box, 'claude-code', 'above', {
    hookFile,
    cwd: 'api',
    env: { CLAUDE_PROJECT_DIR: box.repo },
  });
  inApi.harn(['pin', 'Never edit vendor/']);
  inApi.hitLimit();
  session.end();
  expect(offer(box, { hookFile })).toContain('Add retries');
  expect(offer(box, { hookFile, cwd: 'team/web' })).toBe('');
  const next = agent(box, 'claude-code', 'next', { hookFile, cwd: 'api' });
  next.harn(['resume', next.start().match(/`harn resume (\w+)`/)[1]]);
  expect(next.compact()).toMatch(/Never edit vendor.*Add retries.*api\/retry\.ts/s);

  agent(box, 'claude-code', 'at-home', { hookFile, cwd: box.home }).prompt('Hello');
  expect(box.exists(`${box.home}/.harnery`)).toBe(false);
});

test('a host above several repositories records only what each of them allows', () => {
  const box = scratch({ git: false });
  for (const name of ['api', 'team/web']) box.git('init', '--quiet', name);
  box.write(
    'team/web/.harnery.yaml',
    'privacy:\n  record_prompts: false\n  exclude_paths: [data/customers]\n',
  );
  box.harn(['init', '--adapter', 'claude-code', '--global', '--yes']);
  const session = agent(box, 'claude-code', 'above', { hookFile: `${box.home}/.claude/settings.json` });
  session.prompt('Add retries');
  session.edit('api/retry.ts');
  session.edit('team/web/data/customers/acme.csv');
  const briefing = session.compact();
  expect(briefing).toContain('api/retry.ts');
  expect(briefing).not.toMatch(/Add retries|acme/);

  box.write('api/.harnery.yaml', 'checkpoints:\n  mode: off\n');
  expect(session.compact()).toBe('');
});

test('a folder that is gone makes no project of the one above, nor does a store in a shared folder', () => {
  const box = scratch({ git: false });
  const session = agent(box);
  session.send('SessionEnd', { cwd: box.path('../removed/deep') });
  expect(box.exists('../.harnery')).toBe(false);
  box.write('../.harnery/.gitignore', '*');
  box.write('../notes/today.txt', '');
  fs.chmodSync(box.root, 0o1777);
  expect(box.json(['checkpoint'], { cwd: '../notes' }).path).toContain('/notes/.harnery/');
});
