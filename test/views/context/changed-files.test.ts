import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { agent, scratch } from '../../support/index.ts';
import { seedTasks } from '../../tasks/support.ts';

const changed = (box, task) =>
  box
    .json(['context', '--full', '--task', task])
    .graph.edges.map(({ dst }) => dst.slice('file:'.length))
    .sort();

test("the graph has what was committed for a task and what is untracked, and not another's commits", () => {
  const box = scratch();
  seedTasks(box, 'one', 'two');
  const session = agent(box);
  session.edit('edited.ts');
  box.commit('Before the task had a name');
  session.harn(['task', 'start', '1']);
  box.commit('By hand', { 'a b.ts': '' });
  box.write('pulled.ts', '');
  box.git('add', '.');
  box.git('-c', 'user.email=other@example.invalid', 'commit', '-qm', 'Pulled');
  box.commit('Again', { 'c.ts': '' });
  session.harn(['checkpoint']);
  session.harn(['task', 'start', '2']);
  box.commit('Next', { 'd.ts': '' });
  box.write('new.ts', '');
  session.harn(['checkpoint']);
  expect([changed(box, '1'), changed(box, '2')]).toEqual([
    ['a b.ts', 'c.ts', 'edited.ts'],
    ['d.ts', 'new.ts'],
  ]);
});

test('the started task is still bound after the project is moved', () => {
  const box = scratch();
  seedTasks(box, 'one');
  box.harn(['task', 'start', '1']);
  renameSync(box.repo, `${box.repo}-moved`);
  const { currentTask } = box.json(['context'], { cwd: '../repo-moved', env: { CODEX_SESSION_ID: 'new' } });
  expect(currentTask.title).toBe('one');
});
