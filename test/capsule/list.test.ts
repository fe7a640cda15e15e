import fs from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../support/index.ts';
import { expectRefusal, LOG, seedTasks } from '../tasks/support.ts';

const messages = (box, ...flags) => box.json(['checkpoint', 'list', ...flags]).map(({ message }) => message);

test('list is newest first, and filters by task, stream and session', () => {
  const box = scratch();
  seedTasks(box, 'one');
  box.harn(['checkpoint', 'plain']);
  box.harn(['checkpoint', 'tasked', '--task', '1', '--stream', 'side']);
  box.harn(['checkpoint', 'hosted', '--session', 's', '--adapter', 'codex']);
  box.harn(['task', 'start', '1']);
  expect(messages(box)).toEqual(['hosted', 'tasked', 'plain']);
  expect(messages(box, '--limit', '2')).toEqual(['hosted', 'tasked']);
  expect(messages(box, '--task')).toEqual(['tasked']);
  expect(messages(box, '--stream', 'side', '--task', 'ctx-1')).toEqual(['tasked']);
  expect(messages(box, '--stream', '--session')).toEqual(['plain']);
  expect(messages(box, '--session', 's')).toEqual(['hosted']);
  expectRefusal(box, ['checkpoint', 'list', '--task', '2'], 'There is no task 2');
  expectRefusal(box, ['checkpoint', 'list', '--limit', 'many'], 'whole number');
});

test('each format gives the same facts, and a message stays in its Markdown cell', () => {
  const box = scratch();
  seedTasks(box, 'one');
  box.write('new.txt', 'x');
  const { capsule_id } = box.json([
    'checkpoint',
    'a | b\n<img> \\| _c_',
    '--task',
    '1',
    '--done',
    'x',
    '--done',
    'y',
  ]);
  const commit = box.git('rev-parse', '--short=7', 'HEAD');
  const list = (format) => box.harn(['checkpoint', 'list', '--format', format]);
  const [row] = JSON.parse(list('JSON'));
  expect(row).toMatchObject({
    capsule_id,
    generation: 1,
    task: { display_id: 'CTX-0001' },
    done_count: 2,
    file_count: 1,
    commit,
  });
  expect(list('text')).toMatch(
    new RegExp(`^1 +${capsule_id} +\\d+ s ago +CTX-0001 +2 +1 +${commit}\n +a \\| b <img>`, 'm'),
  );
  expect(list('markdown').split('\n')[2]).toBe(
    `| 1 | ${row.created_at} | a \\| b \\<img\\> \\\\\\| \\_c\\_ | CTX-0001 | 2 | 1 | ${commit} | ${capsule_id} |`,
  );
});

test('a damaged or lost log hides no checkpoint; a pruned one is skipped and a damaged one reported', () => {
  const box = scratch();
  const saved = ['aa', 'bb', 'cc', 'dd'].map((message) => box.json(['checkpoint', message, '--no-git']));
  box.write(LOG, box.read(LOG).replace(saved[2].capsule_id, '"'));
  expect(messages(box, '--limit', '2')).toEqual(['dd', 'cc']);
  fs.rmSync(box.path(LOG));
  box.harn(['checkpoint', 'ee', '--no-git']);
  expect(messages(box)).toEqual(['ee', 'dd', 'cc', 'bb', 'aa']);

  fs.rmSync(saved[0].path);
  box.write(saved[1].path, '{');
  const { stdout, stderr } = box.tryHarn(['checkpoint', 'list', '--json']);
  expect(JSON.parse(stdout)).toHaveLength(3);
  expect(stderr.replaceAll('\n', ' ').match(/checkpoint \d is \w+/g)).toEqual(['checkpoint 2 is damaged']);
});
