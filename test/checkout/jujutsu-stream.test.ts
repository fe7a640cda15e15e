import fs from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';
import { colocate, requireJujutsu } from '../support/jujutsu.ts';

beforeEach(requireJujutsu);

function stream(box, ...flags) {
  box.harn(['checkpoint', 'create', ...flags]);
  return box.capsules().at(-1).stream;
}

function replaceJj(box, script) {
  fs.rmSync(`${box.bin}/jj`);
  box.program('jj', script);
}

test('the stream follows the nearest bookmark through commits', () => {
  const box = scratch();
  const jj = colocate(box);
  box.write('a.txt', 'a\n');
  jj('commit', '-m', 'On top of main');
  expect(stream(box)).toBe('main');
  jj('bookmark', 'create', 'feat/é', '-r', '@');
  expect(stream(box)).toBe('feat/é');
  jj('commit', '-m', 'One');
  jj('commit', '-m', 'Two');
  expect(stream(box)).toBe('feat/é');
  expect(stream(box, '--stream', 'chosen')).toBe('chosen');
  jj('new', 'main');
  expect(stream(box)).toBe('main');
});

test('a new bookmark wins over the trunk on its commit, and a merge stays with its first parent', () => {
  const box = scratch();
  const jj = colocate(box);
  jj('bookmark', 'create', 'work', '-r', 'main');
  expect(stream(box)).toBe('work');
  jj('commit', '-m', 'Side');
  jj('bookmark', 'create', 'a-side', '-r', '@-');
  jj('new', 'work', 'a-side');
  expect(stream(box)).toBe('work');
});

test('with no bookmark behind it the stream is the detached commit', () => {
  const box = scratch();
  const jj = colocate(box);
  jj('commit', '-m', 'One');
  jj('bookmark', 'delete', 'main');
  expect(stream(box)).toBe(`detached-${box.git('rev-parse', 'HEAD').slice(0, 12)}`);
});

test('a switch made with Git counts before jj has seen it', () => {
  const box = scratch();
  const jj = colocate(box);
  jj('commit', '-m', 'One');
  jj('bookmark', 'create', 'feat', '-r', '@');
  box.git('switch', '--quiet', 'main');
  expect(stream(box)).toBe('main');
});

test('a checkpoint makes jj snapshot nothing', () => {
  const box = scratch();
  colocate(box);
  box.write('new.txt', 'new\n');
  const state = () => [...box.files('.jj'), '.git/index'].map((file) => [file, box.read(file)]);
  const before = state();
  expect(stream(box)).toBe('main');
  expect(state()).toEqual(before);
});

test.for([
  ['missing', 'exit 127'],
  ['hanging', 'exec sleep 600'],
])('with jj %s, Git still gives the bookmark behind the working copy', ([, script]) => {
  const box = scratch();
  const jj = colocate(box);
  jj('bookmark', 'create', 'feat', '-r', '@');
  jj('commit', '-m', 'One');
  jj('commit', '-m', 'Two');
  replaceJj(box, script);
  expect(stream(box)).toBe('feat');
});

test('journal hooks start neither jj nor Git, and the next session is offered the work', () => {
  const box = scratch();
  const jj = colocate(box);
  jj('bookmark', 'create', 'feat', '-r', '@');
  const first = agent(box);
  first.start();
  const [realJj, calls] = [fs.readlinkSync(`${box.bin}/jj`), `${box.root}/calls`];
  replaceJj(box, `echo jj >> ${calls}; exec ${realJj} "$@"`);
  box.program('git', `echo git >> ${calls}; PATH=/usr/bin:/bin exec git "$@"`);
  first.prompt('Add retries');
  first.edit('retry.ts');
  expect(box.exists(calls)).toBe(false);
  first.end();
  expect(box.read(calls)).toContain('jj');
  jj('commit', '-m', 'Retries');
  expect(agent(box, 'codex', 'session-b').start()).toContain(box.capsules().at(-1).capsule_id);
});
