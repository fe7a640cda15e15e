import { expect, test } from 'vitest';
import { scratch } from '../support/index.ts';
import { events, expectRefusal, logEvents, seedTasks } from './support.ts';

test('renaming, dropping, reopening and withdrawing are events, of types that the first release knows', () => {
  const box = scratch();
  seedTasks(box, 'Old title', 'Idea');
  for (const line of [
    'task start 1',
    'progress add todo Helper',
    'progress remove 1',
    'progress reopen px-1',
    'decision add Polling',
    'decision add Jitter',
    'decision withdraw dx-1 --why Slow',
    'task rename 1 New title',
    'task drop 2',
  ])
    box.harn(line.split(' '));
  expectRefusal(box, ['decision', 'withdraw', '2', '9'], 'There is no decision');
  const resumed = box.json(['resume']);
  expect(resumed).toMatchObject({
    currentTask: { title: 'New title', status: 'Active' },
    progress: [{ text: 'Helper', status: 'Open' }],
    decisions: [{ displayId: 'DX-0002', text: 'Jitter' }],
  });
  expect(resumed.recentEvents.map(({ eventType }) => eventType)).toEqual(
    expect.arrayContaining(['task.renamed', 'decision.withdrawn', 'progress.reopened']),
  );
  expect(resumed.recentEvents[0].summary).toContain('was "Old title"');
  expect(box.harn(['resume'])).not.toContain('Polling');
  expect(box.json(['decision', 'list', '--withdrawn'])).toMatchObject([{ text: 'Polling' }]);
  expect(box.json(['task', 'list', '--status', 'dropped'])).toMatchObject([
    { status: 'Done', dropped: true },
  ]);
  expect(events(box).filter(({ type }) => /renamed|dropped|reopened|withdrawn/.test(type))).toEqual([]);
  expect(box.json(['task', 'start', '2']).dropped).toBeUndefined();
});

test('a checkpoint counts uncommitted files, gives its diff as JSON, and holds the finished items that fit', () => {
  const box = scratch();
  const [task_id] = seedTasks(box, 'one');
  const items = Array.from({ length: 40 }, (_, index) => ({
    id: `01JF3Q8Z5T7M2K4D9XWB6HRN${String(index).padStart(2, '0')}`,
    task_id,
    number: index + 1,
    item_type: 'todo',
    text: 'x'.repeat(1500),
  }));
  logEvents(
    box,
    items.flatMap((item) => ['added', 'completed'].map((verb) => ({ ...item, type: `progress.${verb}` }))),
  );
  box.write('README.md', 'changed\n');
  expect(box.harn(['checkpoint', '--task', '1', '--include-diff'])).toContain('1 uncommitted file.');
  const { task, omitted, diff } = box.json(['checkpoint', 'show']);
  expect(diff.text).toContain('+changed');
  expect(task.finished.at(-1).display_id).toBe('PX-0040');
  expect(task.finished.length + omitted.task_finished).toBe(40);
});
