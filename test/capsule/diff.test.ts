import fs from 'node:fs';
import { expect, test } from 'vitest';
import { bytes, scratch } from '../support/index.ts';
import { expectRefusal } from '../tasks/support.ts';

const shownDiff = (box) => /^diff --git.*/ms.exec(box.harn(['checkpoint', 'show']))[0];

test('the diff that show prints rebuilds the working tree, new files included', () => {
  const box = scratch();
  box.commit('More', { 'old.txt': 'a\nb\nc\n', 'gone.txt': 'bye\n' });
  box.git('config', 'diff.noprefix', 'true');
  box.git('mv', 'old.txt', 'moved.txt');
  fs.rmSync(box.path('gone.txt'));
  fs.symlinkSync('README.md', box.path('link'));
  const files = {
    'README.md': 'changed\n',
    'a dir/né [1].txt': 'no newline',
    'empty.txt': '',
    'two.txt': '1\n\n',
  };
  for (const [file, content] of Object.entries(files)) box.write(file, content);
  box.harn(['checkpoint', '--include-diff']);
  const tree = () => {
    box.git('add', '--all');
    return box.git('write-tree');
  };
  const before = tree();
  box.git('reset', '--hard', '--quiet');
  expect(box.run('git', ['apply'], { input: shownDiff(box) })).toMatchObject({ status: 0 });
  expect(tree()).toBe(before);
});

test('the diff is redacted, leaves out excluded paths, and stays out of the capsule and its shared copy', () => {
  const box = scratch();
  box.commit('More', { 'private/plan.md': 'one\n' });
  box.write('.harnery.yaml', 'privacy:\n  exclude_paths: [private/]\n');
  box.write('private/plan.md', 'classified\n');
  box.write('private/new.md', 'classified\n');
  box.write('README.md', 'visible line\nDB_PASSWORD=hunter2hunter2\n');
  box.write('new.env', 'API_TOKEN=hunter2hunter2\n');
  box.write('image.png', Buffer.from([1, 0, 2]));
  const { path, shared_path } = box.json(['checkpoint', '--include-diff', '--sensitivity', 'project']);
  expect(shownDiff(box)).toMatch(
    /\+visible line\n\+DB_PASSWORD=\[redacted\].*image.png differ.*\+API_TOKEN=\[redacted\]/s,
  );
  expect(box.storedText()).not.toMatch(/hunter2|classified/);
  expect(box.read(path) + box.read(shared_path)).not.toContain('visible line');
});

test('a diff over the limit keeps the small files whole, and names what it cut', () => {
  const box = scratch({ commit: false });
  box.write('a-huge.txt', 'a line of text\n'.repeat(30_000));
  box.write('staged.txt', 'small\n');
  box.git('add', 'staged.txt');
  box.write('z.txt', 'last\n');
  const { stderr } = box.tryHarn(['checkpoint', '--include-diff']);
  expect(stderr.replaceAll('\n', ' ')).toContain(
    'limited to 262144 bytes, and lacks all or part of 1 file: a-huge.txt',
  );
  const diff = shownDiff(box);
  expect(bytes(diff)).toBeLessThanOrEqual(262_144);
  expect(diff).toMatch(/\+small\n.*\+last\n.*\+a line of text\n$/s);
});

test('without a checkout there is no diff, and the checkpoint is still saved', () => {
  const box = scratch({ git: false });
  expectRefusal(box, ['checkpoint', '--include-diff', '--no-git'], 'cannot be used with');
  expect(box.tryHarn(['checkpoint', '--include-diff'])).toMatchObject({
    status: 0,
    stderr: 'warning: no diff was stored: not a Git repository.\n',
  });
  expect(box.capsules()).toHaveLength(1);
});

test('an odd line break in a file or a report cannot start a line of its own', () => {
  const box = scratch();
  box.write('new.txt', 'one\r> from a file\u2028> again\n');
  box.harn(['checkpoint', '--include-diff', '--note', 'two\r> from a note']);
  const shown = box.harn(['checkpoint', 'show']);
  expect(shown).toMatch(/from a note.*from a file/s);
  expect(shown).not.toMatch(/^>/m);
});
