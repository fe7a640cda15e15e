import fs from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';
import { colocate, requireJujutsu } from '../support/jujutsu.ts';

beforeEach(requireJujutsu);

function repo(box) {
  box.harn(['checkpoint', 'create']);
  return box.capsules().at(-1).repo;
}

test('changes and totals are the same before and after jj has snapshotted them', () => {
  const box = scratch();
  const jj = colocate(box);
  box.write('README.md', 'changed\n');
  box.write('new.txt', 'one\ntwo\nthree');
  box.write('image.bin', Buffer.from([0, 10, 1, 10]));
  const expected = {
    vcs_backend: 'jj',
    dirty: true,
    staged_files: [],
    modified_files: [],
    untracked_files: [],
    changed_files: ['README.md', 'image.bin', 'new.txt'],
    diff_files: 3,
    diff_insertions: 4,
    diff_deletions: 1,
  };
  expect(repo(box)).toMatchObject(expected);
  jj('status');
  expect(repo(box)).toMatchObject(expected);
  jj('commit', '-m', 'All');
  expect(repo(box)).toMatchObject({ dirty: false, changed_files: [], diff_files: 0 });
});

test('a jj command alone is no drift, but an edit and a commit are', () => {
  const box = scratch();
  const jj = colocate(box);
  const session = agent(box);
  session.prompt('Rename the README');
  fs.renameSync(box.path('README.md'), box.path('GUIDE.md'));
  box.write('new.txt', 'new\n');
  session.preCompact();
  jj('status');
  expect(session.finishCompaction()).not.toContain('Changed since the checkpoint');
  session.preCompact();
  box.write('new.txt', 'newer\n');
  expect(session.finishCompaction()).toMatch(/Changed since the checkpoint.*new\.txt/s);
  session.preCompact();
  jj('commit', '-m', 'Rename it');
  expect(session.finishCompaction()).toMatch(/Changed since the checkpoint.*Rename it/s);
});

test('on top of a conflicted commit only the conflicted file is listed', () => {
  const box = scratch();
  const jj = colocate(box);
  for (const side of ['left', 'right']) {
    jj('new', 'main');
    box.write('README.md', `${side}\n`);
    jj('bookmark', 'create', side, '-r', '@');
  }
  jj('new', 'left', 'right');
  jj('new');
  expect(repo(box)).toMatchObject({
    changed_files: ['README.md'],
    conflicted_files: ['README.md'],
    diff_files: 1,
  });
});

test('before the first commit there is no branch', () => {
  const box = scratch({ commit: false });
  const jj = colocate(box);
  box.write('a.txt', 'a\n');
  jj('bookmark', 'create', 'main', '-r', '@');
  expect(repo(box)).toMatchObject({ branch: null, head: null, changed_files: ['a.txt'], diff_insertions: 1 });
});
