import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';

function repoOf(box, options) {
  const { path } = box.json(['checkpoint', 'create'], options);
  return JSON.parse(box.read(path)).repo;
}

test('lists every changed file by kind, with totals for staged and unstaged changes', () => {
  const box = scratch();
  const head = box.commit('Files', {
    'a.txt': '1\n2\n',
    'b.txt': 'b\n',
    'gone.txt': 'x\n',
    'old.txt': 'one\ntwo\nthree\n',
    'same.txt': 's\n',
  });
  box.write('a.txt', '1\n2\n3\n');
  box.write('added.txt', 'new\n');
  box.git('add', 'a.txt', 'added.txt');
  box.write('a.txt', '1\n2\n3\n4\n');
  box.write('b.txt', 'B\n');
  box.git('mv', 'old.txt', 'new.txt');
  fs.rmSync(box.path('gone.txt'));
  box.write('dir/loose.txt', '');
  fs.utimesSync(box.path('same.txt'), 1, 1);
  expect(repoOf(box)).toEqual({
    vcs_backend: 'git',
    branch: 'main',
    head,
    dirty: true,
    changed_files: ['a.txt', 'added.txt', 'b.txt', 'gone.txt', 'new.txt', 'dir/loose.txt'],
    staged_files: ['a.txt', 'added.txt', 'new.txt'],
    modified_files: ['a.txt', 'b.txt'],
    added_files: ['added.txt'],
    deleted_files: ['gone.txt'],
    untracked_files: ['dir/loose.txt'],
    renamed_files: [{ from: 'old.txt', to: 'new.txt' }],
    conflicted_files: [],
    diff_files: 5,
    diff_insertions: 4,
    diff_deletions: 2,
  });
});

test('is right for any file name', () => {
  const box = scratch();
  const names = [' lead', '"quoted"', '-dash', 'a -> b', 'new\nline', 'tab\there', '日本語 🎉.txt'];
  box.commit('Odd names', Object.fromEntries(names.map((name) => [name, 'before\n'])));
  for (const name of names) box.write(name, 'after\n');
  const latin1 = Buffer.from(`${box.repo}/caf\xe9`, 'latin1');
  fs.writeFileSync(latin1, 'one');
  const session = agent(box);
  session.preCompact();
  expect(box.capsules()[0].repo).toMatchObject({
    modified_files: names,
    untracked_files: ['caf\\xe9'],
    diff_files: 7,
  });
  fs.writeFileSync(latin1, 'two');
  box.write('new\nline', 'again\n');
  const briefing = session.finishCompaction();
  expect(briefing).toContain('- "new\\nline" edited again');
  expect(briefing).toContain('- caf\\xe9 edited again');
});

test.each(['merge', 'rebase'])('knows a %s in progress and its conflicts', (operation) => {
  const box = scratch();
  box.git('switch', '--quiet', '--create', 'side');
  box.commit('Side', { 'README.md': 'side\n' });
  box.git('switch', '--quiet', 'main');
  box.commit('Main', { 'README.md': 'main\n' });
  box.run('git', [operation, 'side']);
  expect(repoOf(box)).toMatchObject({ operation, conflicted_files: ['README.md'] });
  expect(box.capsules()[0].stream).toBe('main');
});

test('works before the first commit, and sees that commit as drift', () => {
  const box = scratch({ commit: false });
  box.write('a.txt', '1\n2\n');
  box.git('add', 'a.txt');
  const session = agent(box);
  session.preCompact();
  expect(box.capsules()[0].repo).toMatchObject({
    branch: 'main',
    head: null,
    staged_files: ['a.txt'],
    diff_insertions: 2,
  });
  box.commit('Begin');
  expect(session.finishCompaction()).toMatch(/- 1 new commit: \w{7} "Begin"\n- a\.txt is no longer changed/);
});

test('knows a detached HEAD', () => {
  const box = scratch();
  box.git('switch', '--quiet', '--detach');
  const head = box.git('rev-parse', 'HEAD');
  expect(repoOf(box)).toMatchObject({ branch: null, head, dirty: false });
  expect(box.capsules()[0].stream).toBe(`detached-${head.slice(0, 12)}`);
});

test('gives paths from the top when started in a subdirectory, whatever Git is configured to do', () => {
  const box = scratch();
  box.commit('Sub', { 'sub/a.txt': 'a\n' });
  box.git('config', 'diff.relative', 'true');
  const session = agent(box, 'codex', 'one', { cwd: 'sub', env: { GIT_DIR: '/nowhere' } });
  session.edit('new.txt');
  box.write('README.md', 'changed\n');
  session.preCompact();
  expect(box.capsules()[0]).toMatchObject({
    work: { touched_files: ['sub/new.txt'] },
    repo: { changed_files: ['README.md', 'sub/new.txt'], diff_files: 1 },
  });
});

test("a linked worktree's checkpoints are its own, and are stored in the main checkout", () => {
  const box = scratch();
  box.git('worktree', 'add', '--quiet', '../linked');
  box.write('../linked/only-here.txt', '');
  expect(repoOf(box, { cwd: '../linked' })).toMatchObject({
    branch: 'linked',
    changed_files: ['only-here.txt'],
  });
  box.git('worktree', 'remove', '--force', '../linked');
  expect(box.capsules()).toMatchObject([{ worktree: box.path('../linked') }]);
});

test('sees a second edit inside a submodule', () => {
  const box = scratch();
  box.git('clone', '--quiet', '.', '../library');
  box.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', '../library', 'lib');
  box.commit('Add a submodule');
  box.write('lib/README.md', 'one\n');
  const session = agent(box);
  session.preCompact();
  expect(box.capsules()[0].repo.modified_files).toEqual(['lib']);
  box.write('lib/README.md', 'two\n');
  expect(session.finishCompaction()).toContain('- lib edited again');
});

test('outside a repository nothing is claimed about the checkout, and a subdirectory finds the store', () => {
  const box = scratch({ git: false });
  fs.mkdirSync(box.path('sub'));
  const session = agent(box, 'claude-code', 'one', { cwd: 'sub' });
  session.prompt('Tidy the notes');
  const briefing = session.compact();
  expect(briefing).toContain('> Tidy the notes');
  expect(briefing).not.toMatch(/Checkout|Changed since/);
  expect(box.capsules()).toMatchObject([
    { stream: 'default', repo: { vcs_backend: 'none', dirty: null, head: null } },
  ]);
});

test("Hooks made the agent's own Git writes fail: the index and its lock are untouched", () => {
  const box = scratch();
  const session = agent(box);
  const index = () => [
    fs.readFileSync(box.path('.git/index'), 'hex'),
    fs.statSync(box.path('.git/index')).ino,
  ];
  const before = index();
  fs.utimesSync(box.path('README.md'), 1, 1);
  session.compact();
  box.write('.git/index.lock', 'held');
  box.write('new.txt', '');
  session.compact();
  expect(index()).toEqual(before);
  expect(box.read('.git/index.lock')).toBe('held');
  expect(box.capsules().map(({ repo }) => repo.changed_files)).toEqual([[], ['new.txt']]);
});
