import fs from 'node:fs';
import { expect, test } from 'vitest';
import { HOOK_FILES, scratch } from '../support/index.ts';

const init = (host, ...flags) => ['init', '--adapter', host, '--yes', '--no-skills', ...flags];
const UNINSTALL = ['uninstall', '--yes'];

test('a linked settings folder keeps its target', () => {
  const box = scratch();
  fs.mkdirSync(box.path('config'));
  fs.symlinkSync('config', box.path('.claude'));
  box.harn(init('claude-code'));
  box.harn(UNINSTALL);
  expect(fs.readdirSync(box.path('.claude'))).toEqual([]);
});

test('a project that held nothing else is not removed with its last file', () => {
  const box = scratch({ git: false });
  box.harn(init('claude-code', '--mcp', '--checkpoints', 'off'));
  box.harn(UNINSTALL);
  expect(fs.readdirSync(box.repo)).toEqual([]);
});

test('hooks that each worktree has of its own are removed from all of them', () => {
  const box = scratch();
  box.git('worktree', 'add', '--quiet', '../linked');
  for (const cwd of ['.', '../linked']) box.harn(init('cursor'), { cwd });
  box.harn(UNINSTALL);
  expect([HOOK_FILES.cursor, `../linked/${HOOK_FILES.cursor}`].filter((file) => box.exists(file))).toEqual(
    [],
  );
});

test('it says when hooks in the other scope go on recording', () => {
  const box = scratch();
  const warnings = (...args) => box.tryHarn([...args, '--yes']).stderr.replace(/\s+/g, ' ');
  box.harn(init('codex', '--global'));
  expect(warnings('uninstall')).toMatch(/Codex is still wired in .* with --global/);
  expect(warnings('init', '--checkpoints', 'off')).toContain('still wired');
  box.harn(init('codex'));
  expect(warnings('uninstall', '--global')).toMatch(/still wired in .* without --global/);
  expect(warnings('uninstall')).toBe('');
});
