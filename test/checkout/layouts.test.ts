import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { agent, PACKAGE_ROOT, scratch } from '../support/index.ts';
import { colocate, requireJujutsu } from '../support/jujutsu.ts';

const operationOf = (box) => JSON.parse(box.read(box.json(['checkpoint']).path)).repo.operation;

/** Starts two picks, of which the first conflicts. */
function startPicks(box, git, count) {
  git('checkout', '-qb', 'side');
  for (const file of ['README.md', 'other.txt']) {
    box.write(file, 'side\n');
    git('add', file);
    git('commit', '-qm', file);
  }
  git('checkout', '-q', 'main');
  box.write('README.md', 'main\n');
  git('commit', '-qam', 'Main');
  git('cherry-pick', ...['side~1', 'side'].slice(0, count));
}

test('knows a cherry-pick between two of its commits', () => {
  const box = scratch();
  startPicks(box, (...args) => box.run('git', args), 2);
  box.commit('Resolved', { 'README.md': 'both\n' });
  expect(box.exists('.git/CHERRY_PICK_HEAD')).toBe(false);
  expect(operationOf(box)).toBe('cherry-pick');
  box.git('cherry-pick', '--continue');
  expect(operationOf(box)).toBeUndefined();
});

test('knows a cherry-pick and the branch under reftable', ({ skip }) => {
  const box = scratch({ git: false });
  const program = [path.join(PACKAGE_ROOT, '.tools/git/bin/git'), '/usr/bin/git'].find(fs.existsSync);
  const git = (...args) => box.run(program, args);
  if (git('init', '-qb', 'main', '--ref-format=reftable').status !== 0)
    skip('Reftable needs Git 2.45. `.ci/run` installs one.');
  box.program('git', `exec '${program}' "$@"`);
  box.write('README.md', 'hello\n');
  git('add', '.');
  git('commit', '-qm', 'First');
  startPicks(box, git, 1);
  expect(operationOf(box)).toBe('cherry-pick');
  expect(box.capsules()[0].stream).toBe('main');
});

test('a shallow fetch that hides the old commit is not called a rewrite', () => {
  const box = scratch();
  box.git('clone', '-q', '--depth=1', `file://${box.repo}`, '../shallow');
  const session = agent(box, 'claude-code', 'one', { cwd: '../shallow' });
  session.preCompact();
  for (const message of ['Second', 'Third']) box.commit(message, { 'README.md': message });
  box.git('-C', '../shallow', 'fetch', '-q', '--depth=1');
  box.git('-C', '../shallow', 'reset', '-q', '--hard', 'origin/main');
  expect(session.finishCompaction()).toMatch(/HEAD moved from \w+ to \w+; Git could not compare them/);
});

test("the session's edit in a submodule is its own", () => {
  const box = scratch();
  box.git('clone', '-q', '.', '../library');
  box.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', '../library', 'lib');
  box.commit('Add a submodule');
  const session = agent(box);
  session.preCompact();
  session.edit('lib/README.md');
  expect(session.start('compact')).toMatch(/- lib is newly changed \(modified\), by this session$/m);
});

test('a folder where a tracked file was has its files listed', () => {
  const box = scratch();
  fs.rmSync(box.path('README.md'));
  box.write('README.md/part.md', '');
  box.harn(['checkpoint']);
  expect(box.capsules()[0].repo.changed_files).toEqual(['README.md', 'README.md/part.md']);
});

test.each([
  ['main checkout', '.', '../linked'],
  ['worktree', '../linked', '.'],
])('a separate Git directory has one store, if the %s is used first', (_, first, second) => {
  const box = scratch();
  box.git('init', '-q', '--separate-git-dir', '../elsewhere.git');
  box.git('worktree', 'add', '-q', '../linked');
  const [one, two] = [first, second].map(
    (cwd) => box.json(['checkpoint'], { cwd }).path.split('.harnery')[0],
  );
  expect(two).toBe(one);
  box.harn(['forget', '--all']);
  expect(box.files('..').filter((file) => file.includes('.harnery/'))).toEqual([]);
});

test('a jj workspace inside the repository shares its store, with a stream of its own', (context) => {
  requireJujutsu(context);
  const box = scratch();
  const jj = colocate(box);
  jj('workspace', 'add', 'second');
  // Newer releases of jj make it a Git worktree as well.
  fs.rmSync(box.path('second/.git'), { force: true });
  box.harn(['checkpoint'], { cwd: 'second' });
  jj('-R', 'second', 'bookmark', 'create', 'feature', '-r', '@');
  box.harn(['checkpoint'], { cwd: 'second' });
  expect(box.capsules()).toMatchObject([
    { stream: 'workspace-second', worktree: box.path('second') },
    { stream: 'feature' },
  ]);
});

test('the devices behind which a sandbox hides files are not changes', ({ skip }) => {
  const box = scratch();
  for (const file of ['.bashrc', '.vscode/settings.json', 'real.txt']) box.write(file, '');
  const hide = ['.bashrc', '.vscode/settings.json', 'README.md'].map(
    (file) => `mount --bind /dev/null ${file}`,
  );
  const sandboxed = (command) => box.run('unshare', ['-rm', 'sh', '-c', [...hide, command].join(' && ')]);
  if (sandboxed('true').status !== 0) skip('No mount namespace can be made here.');
  sandboxed('harn checkpoint');
  expect(box.capsules()[0].repo.changed_files).toEqual(['real.txt']);
});
