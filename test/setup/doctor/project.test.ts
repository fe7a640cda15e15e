import fs from 'node:fs';
import { expect, test } from 'vitest';
import { backdate, DAY, folderOf, hashOf } from '../../cleanup/old-store.ts';
import { agent, HOOK_FILES, scratch } from '../../support/index.ts';
import { doctor } from './run-doctor.ts';

const FOLDER = folderOf('session-a');

/** A store with one checkpoint. No host stays wired, which spares each run its probes and costs it `no_host`. */
function withStore() {
  const box = scratch();
  const session = agent(box);
  session.prompt('some work');
  session.preCompact();
  fs.rmSync(box.path('.claude'), { recursive: true });
  return box;
}

test('--fix repairs permissions, .gitignore, derived state and temporary files, and reports what remains', () => {
  const box = withStore();
  const index = `.harnery/streams/${hashOf('main')}.jsonl`;
  const indexed = box.read(index);
  for (const file of [
    `${FOLDER}/state.json`,
    index,
    `${FOLDER}/capsules/000002.json`,
    `${FOLDER}/state.json.42`,
  ])
    fs.writeFileSync(box.path(file), '{"schema_v', { mode: 0o600 });
  backdate(box, `${FOLDER}/state.json.42`, DAY);
  fs.appendFileSync(box.path(`${FOLDER}/journal.jsonl`), '{"torn\n');
  fs.chmodSync(box.path(`${FOLDER}/journal.jsonl`), 0o644);
  fs.chmodSync(box.path('.harnery'), 0o755);
  box.write('.harnery/.gitignore', '# nothing\n');
  const lasting = ['problem no_host', 'problem damaged_checkpoints', 'warning torn_lines'];

  const before = box.storedText();
  expect(doctor(box).found).toEqual([
    ...lasting,
    'warning derived_state',
    'problem gitignore',
    'warning temporary_files',
    'problem permissions',
  ]);
  expect(box.storedText()).toBe(before);

  expect(doctor(box, { flags: ['--fix'] })).toMatchObject({ status: 1, found: lasting });
  expect(fs.statSync(box.path(`${FOLDER}/journal.jsonl`)).mode & 0o777).toBe(0o600);
  expect(box.git('status', '--porcelain')).toBe('');
  expect(box.read(`${FOLDER}/state.json`)).toContain('some work');
  expect(box.read(index)).toBe(indexed);
});

test('newer records, tracked files and planted links are reported and left untouched', () => {
  const box = withStore();
  box.write(`${FOLDER}/state.json`, '{"schema_version":2}');
  box.git('add', '--force', `${FOLDER}/journal.jsonl`);
  box.write('../outside/file.json.1', 'not ours');
  backdate(box, '../outside', DAY);
  fs.symlinkSync(box.path('../outside'), box.path('.harnery/shared'));
  const report = doctor(box, { flags: ['--fix'] });
  expect(report.problems).toEqual(['no_host', 'links', 'newer_records', 'tracked']);
  expect(box.read(`${FOLDER}/state.json`)).toBe('{"schema_version":2}');
  expect(fs.statSync(box.path('../outside/file.json.1')).mode & 0o044).not.toBe(0);
});

test('doctor works with a symlinked store, broken settings, no git and no repository', () => {
  const box = scratch();
  box.write('.harnery.yaml', 'retention:\n  max_age_days: soon\n');
  const report = doctor(box, { env: { PATH: box.bin } });
  expect(report.problems).toEqual(['no_host', 'settings', 'git']);
  expect(report.message('settings')).toContain('max_age_days');

  fs.symlinkSync(box.home, box.path('.harnery'));
  expect(doctor(box, { flags: ['--fix'] }).message('store')).toContain('symlink');
  expect(fs.readdirSync(box.home).toSorted()).toEqual(['.config', '.gitconfig']);
  expect(doctor(scratch({ git: false })).found).toEqual(['problem no_host', 'warning git']);
});

test('HARN_DISABLE and mode off are problems', () => {
  const box = scratch();
  box.write('.harnery.yaml', 'checkpoints:\n  mode: off\n');
  expect(doctor(box, { env: { HARN_DISABLE: '1' } }).problems).toEqual(['no_host', 'disabled', 'mode_off']);
});

test('a logged error is a problem until its hook runs cleanly', () => {
  const box = scratch();
  const session = agent(box, 'codex');
  box.run('/bin/sh', ['-c', session.command('UserPromptSubmit')], { input: 'not json' });
  const report = doctor(box);
  expect(report.problems).toEqual(['errors']);
  expect(report.message('errors')).toContain('user-prompt-submit: the payload is not a JSON object');
  session.prompt('fine again');
  expect(doctor(box)).toMatchObject({ status: 0, found: expect.arrayContaining(['warning errors']) });
});

test('an error of the status line, which nothing marks as mended, is a warning', () => {
  const box = withStore();
  box.harn(['statusline'], { input: '{}' });
  const report = doctor(box);
  expect(report.found).toEqual(['problem no_host', 'warning errors']);
  expect(report.message('errors')).toMatch(/^1 error in the last 24 hours\.\n.*statusline/);
});

test('HARN_DISABLE=1 makes every hook do nothing', () => {
  const box = scratch();
  const earlier = agent(box, 'claude-code', 'earlier');
  earlier.prompt('work that would be offered');
  earlier.end();
  const contents = () => box.files('.harnery').map((file) => [file, fs.statSync(box.path(file)).mtimeMs]);
  const before = contents();
  const session = agent(box, 'claude-code', 'quiet', { env: { HARN_DISABLE: '1', HARN_LOG: 'debug' } });
  const fields = { source: 'startup', prompt: 'hello', tool_name: 'Bash', task_id: '1' };
  for (const event of Object.keys(JSON.parse(box.read(HOOK_FILES['claude-code'])).hooks))
    expect(session.raw(event, fields)).toBe('');
  expect(contents()).toEqual(before);
});

test('HARN_LOG=debug has every hook explain itself in the log, without the session’s text', () => {
  const box = scratch();
  agent(box, 'claude-code', 'plain').prompt('hello');
  expect(box.exists('.harnery/logs')).toBe(false);
  const session = agent(box, 'claude-code', 'traced', { env: { HARN_LOG: 'debug' } });
  const events = Object.keys(JSON.parse(box.read(HOOK_FILES['claude-code'])).hooks);
  const texts = ['prompt', 'task_subject', 'last_assistant_message', 'compact_summary'].map((key) => [
    key,
    'aardvark',
  ]);
  const fields = {
    ...Object.fromEntries(texts),
    tool_name: 'Bash',
    tool_input: { command: 'ls aardvark' },
    task_id: '1',
  };
  for (const event of events) session.raw(event, fields);
  const log = box.read('.harnery/logs/harn.log');
  const lines = log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(new Set(lines.map(({ event }) => event))).toEqual(new Set(events));
  expect(lines.map(({ msg }) => msg)).toContain('checkpointed before compaction');
  expect(log).not.toContain('aardvark');
});
