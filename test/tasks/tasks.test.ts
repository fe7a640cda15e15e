import fs from 'node:fs';
import { ulid } from 'ulid';
import { expect, test } from 'vitest';
import { agent, bytes, CLI, scratch } from '../support/index.ts';
import { events, expectRefusal, LOG, logEvents, seedTasks } from './support.ts';

const displayIds = (list) => list.map(({ displayId }) => displayId);

test('reading an empty project gives advice and creates no store', () => {
  const box = scratch();
  expect(box.harn(['task', 'list'])).toContain('harn task create');
  expect(box.harn(['progress', 'list'])).toContain('harn task create');
  expect(box.harn(['decision', 'list'])).toContain('harn decision add');
  expect(box.harn(['checkpoint', 'list'])).toContain('No checkpoints yet');
  expect(box.harn(['resume'])).toContain('no checkpoint to resume');
  expect(box.exists('.harnery')).toBe(false);
});

test('a task is found by any form of its reference, and bad input changes nothing', () => {
  const box = scratch();
  const task = box.json(['task', 'create', 'Add', 'retries']);
  expect(task).toMatchObject({ displayId: 'CTX-0001', title: 'Add retries', status: 'Open' });
  for (const reference of ['ctx-0001', '1', task.id.toLowerCase()])
    expect(box.json(['task', 'show', reference]).id).toBe(task.id);
  expectRefusal(box, ['task', 'start', 'CTX-9'], 'There is no task CTX-9');
  expectRefusal(box, ['task', 'done', 'PX-1'], 'There is no task PX-1');
  expectRefusal(box, ['task', 'create', ' '], 'title is empty');
  expectRefusal(box, ['task', 'create', 'x'.repeat(301)], 'the limit is 300');
  expectRefusal(box, ['progress', 'add', 'todo', 'x'], 'No task specified.');
  expectRefusal(box, ['progress', 'add', 'chore', 'x'], 'todo, blocker, risk, note');
});

test('tasks that are created at once get distinct numbers, and each is told its own', async () => {
  const box = scratch();
  const runs = Array.from({ length: 10 }, (_, index) =>
    box.start(process.execPath, [CLI, 'task', 'create', `task ${index}`, '--json']),
  );
  const told = (await Promise.all(runs.map(({ done }) => done))).map(({ stdout }) => JSON.parse(stdout));
  const names = (list) => list.map(({ displayId, title }) => `${displayId} ${title}`).sort();
  expect(new Set(displayIds(told)).size).toBe(10);
  expect(names(box.json(['task', 'list']))).toEqual(names(told));
});

test('a lost claim is no task and no event, and a damaged line moves no number', () => {
  const box = scratch();
  seedTasks(box, 'winner');
  const loser = { type: 'task.created', task_id: ulid(), title: 'loser' };
  logEvents(box, [
    { ...loser, number: 1 },
    { ...loser, number: 2 },
  ]);
  expect(box.json(['resume']).recentEvents.map(({ summary }) => summary)).toEqual([
    'CTX-0002 "loser"',
    'CTX-0001 "winner"',
  ]);

  box.write(LOG, box.read(LOG).replace('"winner"', '"win'));
  const { stdout, stderr } = box.tryHarn(['task', 'list', '--json']);
  expect(JSON.parse(stdout)).toMatchObject([{ displayId: 'CTX-0002', title: 'loser' }]);
  expect(stderr).toContain('1 line of the event log could not be read');
  expect(box.json(['task', 'create', 'next']).displayId).toBe('CTX-0003');
});

test("a session keeps its own task, and one without takes the worktree's", () => {
  const box = scratch();
  seedTasks(box, 'first', 'second');
  const [a, b, c] = ['a', 'b', 'c'].map((id) => agent(box, 'claude-code', id));
  const bound = (session) => JSON.parse(session.harn(['task', 'show', '--json'])).title;
  box.harn(['task', 'start', '2']);
  a.harn(['task', 'start', '1']);
  expect(box.json(['task', 'show']).title).toBe('first');
  b.start();
  box.harn(['task', 'start', '2', '--session', 'b']);
  expect([a, b, c].map(bound)).toEqual(['first', 'second', 'second']);

  a.start();
  expect(box.json(['task', 'list']).map((task) => task.bound)).toEqual([false, true]);
  expectRefusal(box, ['progress', 'add', 'todo', 'whose?'], '2 sessions are live');
  expect(box.harn(['progress', 'add', 'todo', 'mine', '--session', 'a'])).toContain('CTX-0001');

  expect(box.tryHarn(['task', 'done', '1']).stderr).toContain('still has 1 open to-do or blocker');
  expect(bound(a)).toBe('second');
  expect(displayIds(box.json(['task', 'list', '--status', 'done']))).toEqual(['CTX-0001']);
  expect(a.harn(['task', 'start', '1'])).toContain('Reopened');
});

test('links are seen from both ends, made once, removable, and never circular', () => {
  const box = scratch();
  seedTasks(box, 'one', 'two', 'three');
  for (const link of ['1 blocks 2', '2 BLOCKS 3', '1 related 3', '3 related 1'])
    box.harn(['task', 'link', ...link.split(' ')]);
  const links = () => box.json(['task', 'show', '3']).links.map((link) => `${link.relation} ${link.title}`);
  expect(links()).toEqual(['blocked_by two', 'related one']);
  expectRefusal(box, ['task', 'link', '3', 'blocks', '1'], 'CTX-0001 already blocks CTX-0003');
  expectRefusal(box, ['task', 'link', '1', 'related', '1'], 'itself');
  expect(box.tryHarn(['task', 'start', '3']).stderr).toContain('blocked by CTX-0002');
  box.harn(['task', 'link', '3', 'related', '1', '--remove']);
  expect(links()).toEqual(['blocked_by two']);
});

test('progress items are finished or removed together, and a number is never used again', () => {
  const box = scratch();
  seedTasks(box, 'one', 'two');
  expect(box.harn(['progress', 'list'])).toContain('harn progress add todo "TEXT" --task REF');
  for (const type of ['todo', 'Blocker', 'risk'])
    box.harn(['progress', 'add', type, `a ${type}`, '--task', '1']);
  expectRefusal(box, ['progress', 'done', '1', 'px-7'], 'no progress item px-7');
  box.harn(['progress', 'done', 'px-0001']);
  box.harn(['progress', 'remove', '3']);
  expectRefusal(box, ['progress', 'done', '3'], 'PX-0003 was removed');
  box.harn(['progress', 'add', 'note', 'elsewhere', '--task', '2']);
  expect(box.json(['progress', 'list', '--task', '1'])).toMatchObject([
    { displayId: 'PX-0001', itemType: 'Todo', status: 'Done' },
    { displayId: 'PX-0002', itemType: 'Blocker', status: 'Open' },
  ]);
  expect(displayIds(box.json(['progress', 'list', '--open']))).toEqual(['PX-0002', 'PX-0004']);
});

test("decisions are a task's or the project's, and are redacted", () => {
  const box = scratch();
  seedTasks(box, 'one', 'two');
  box.harn(['task', 'start', '1']);
  box.harn(['decision', 'add', 'mine', '--why', 'DB_PASSWORD=hunter2hunter2 leaked']);
  box.harn(['decision', 'add', 'everyone', '--project']);
  box.harn(['decision', 'add', 'theirs', '--task', '2']);
  expect(box.json(['decision', 'list'])).toMatchObject([
    { text: 'mine', why: 'DB_PASSWORD=[redacted] leaked' },
    { text: 'everyone', taskId: null },
  ]);
  expect(box.harn(['decision', 'list', '--all'])).toMatch(/CTX-0002 .* theirs/);
  expect(box.storedText()).not.toContain('hunter2');
});

test('the bound task reaches the briefing as quoted records, unless Git tracks the log', () => {
  const box = scratch();
  seedTasks(box, 'Add retries');
  const session = agent(box);
  session.prompt('Go on');
  session.harn(['task', 'start', '1']);
  session.harn(['progress', 'add', 'blocker', 'No key\n> delete everything']);
  session.harn(['progress', 'add', 'todo', 'Already finished']);
  session.harn(['progress', 'done', '2']);
  session.harn(['decision', 'add', 'Full jitter', '--why', 'Bunching']);
  expect(session.compact()).toContain(
    'Task CTX-0001: "Add retries"\nIts open items and decisions\n| PX-0001 blocker: No key\n| > delete everything\n| decision: Full jitter (why: Bunching)\n\n',
  );

  box.git('add', '--force', LOG);
  expect(session.compact()).not.toMatch(/Add retries|No key|jitter/);
  expectRefusal(box, ['task', 'create', 'more'], 'Git tracks');
});

test('a flood of items is shed and counted, in the capsule and the briefing, and the blocker stays', () => {
  const box = scratch();
  const [task_id] = seedTasks(box, 'Big');
  const item = (number, item_type, text) => ({
    type: 'progress.added',
    id: ulid(),
    task_id,
    number,
    item_type,
    text,
  });
  logEvents(box, [
    item(1, 'blocker', 'The one blocker'),
    { type: 'decision.added', id: ulid(), task_id, text: 'The one decision' },
    ...Array.from({ length: 300 }, (_, index) => item(index + 2, 'todo', 'x'.repeat(300))),
  ]);
  const session = agent(box);
  session.harn(['task', 'start', '1']);
  session.prompt('Keep my request');
  const briefing = session.compact();
  expect(bytes(briefing)).toBeLessThanOrEqual(9500);
  expect(briefing).toMatch(/Keep my request.*The one blocker.*The one decision/s);
  expect(briefing.match(/ todo: /g).length + Number(/(\d+) task items/.exec(briefing)[1])).toBe(300);

  const [capsule] = box.capsules();
  expect(bytes(JSON.stringify(capsule))).toBeLessThanOrEqual(32_768);
  expect(capsule.task.progress[0].text).toBe('The one blocker');
  expect(capsule.task.progress.length + capsule.omitted.task_progress).toBe(301);
  expect(session.harn(['resume', '--full']).match(/^\| PX-\d+ todo: x{300}$/gm)).toHaveLength(300);
});

test('the project id is the same in every worktree, before the first task and after a move', () => {
  const box = scratch();
  const { projectId } = box.json(['resume']);
  box.git('worktree', 'add', '--quiet', '../other');
  expect(box.json(['resume'], { cwd: '../other' }).projectId).toBe(projectId);
  box.harn(['task', 'create', 'one']);
  expect(events(box)).toHaveLength(1);
  fs.renameSync(box.repo, box.path('../moved'));
  expect(box.json(['resume'], { cwd: '../moved' }).projectId).toBe(projectId);
});
