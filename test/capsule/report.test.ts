import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';
import { events, expectRefusal, seedTasks } from '../tasks/support.ts';

test('a report is kept as given, with its task, and announced without its words', () => {
  const box = scratch();
  const [, task_id] = seedTasks(box, 'bound', 'named');
  box.harn(['task', 'start', '1']);
  box.harn(['progress', 'add', 'risk', 'Flaky', '--task', '2']);
  box.write('new.txt', 'x');
  const flags = '--done|a, b|--done| c\nd|--remaining|r|--blocker|b|--risk|k|--next|n|--note|private words';
  const { capsule_id } = box.json(['checkpoint', 'Half way', '--task', 'ctx-2', ...flags.split('|')]);
  box.harn(['checkpoint', '--no-git']);

  const [first, second] = box.capsules();
  expect(first.message).toBe('Half way');
  expect(first.report).toEqual({
    done: ['a, b', ' c\nd'],
    remaining: ['r'],
    blockers: ['b'],
    risks: ['k'],
    next: ['n'],
    notes: ['private words'],
  });
  expect(first.task).toMatchObject({
    id: task_id,
    title: 'named',
    progress: [{ display_id: 'PX-0001', text: 'Flaky' }],
  });
  expect(second).toMatchObject({
    task: { title: 'bound' },
    repo: { dirty: null, head: null, changed_files: [] },
  });
  expect(events(box).at(-2)).toMatchObject({
    type: 'checkpoint.created',
    id: capsule_id,
    task_id,
    dirty: true,
    done: 2,
    remaining: 1,
  });
  expect(JSON.stringify(events(box))).not.toMatch(/Half way|private words/);
});

test('a mistyped subcommand is an error with a suggestion, and an ordinary word is a message', () => {
  const box = scratch();
  expectRefusal(box, ['checkpoint', 'lsit', '--limit', '3'], 'Did you mean `harn checkpoint list`?');
  expectRefusal(box, ['checkpoint', 'corect', '01ABC'], 'harn checkpoint correct');
  expectRefusal(box, ['checkpoint', '--json', 'Status'], 'harn checkpoint status');
  for (const words of [['first'], ['test'], ['create', 'lsit']]) box.harn(['checkpoint', ...words]);
  expect(box.capsules().map(({ message }) => message)).toEqual(['first', 'test', 'lsit']);
});

test('an unknown task, a missing required one and an oversized report are refused; hooks never are', () => {
  const box = scratch();
  seedTasks(box, 'one');
  box.harn(['checkpoint']);
  expectRefusal(box, ['checkpoint', '--task', '5'], 'There is no task 5');
  expectRefusal(box, ['checkpoint', '--done', 'x'.repeat(33_000)], '32768 bytes');
  box.write('.harnery.yaml', 'tasks:\n  required: true\n');
  box.harn(['checkpoint', '--task', '1']);
  expectRefusal(box, ['checkpoint', 'no task'], 'No task specified.');
  const session = agent(box);
  session.prompt('Work');
  session.compact();
  expect(box.capsules().map(({ author }) => author)).toEqual(['operator', 'operator', 'hook']);
});

test('a correction holds only its flags, leaves the capsule alone, and is what resume and list use', () => {
  const box = scratch();
  const { capsule_id, path } = box.json([
    'checkpoint',
    '--done',
    'old',
    '--blocker',
    'stuck',
    '--risk',
    'kept',
  ]);
  const original = fs.readFileSync(path, 'utf8');
  expectRefusal(box, ['checkpoint', 'correct', capsule_id], 'Nothing to correct');
  expectRefusal(box, ['checkpoint', 'correct', '7ZZZ', '--done', 'x'], 'No checkpoint has the id');
  expectRefusal(box, ['checkpoint', 'correct', capsule_id, '--note', 'x'.repeat(33_000)], '32768 bytes');

  const correction = box.json(['checkpoint', 'correct', capsule_id, '--done', 'newer', '--blocker', '']);
  expect(correction.report).toEqual({ done: ['newer'], blockers: [] });
  expect(events(box).at(-1)).toMatchObject({
    type: 'checkpoint.corrected',
    id: capsule_id,
    fields: ['done', 'blockers'],
  });
  box.harn(['checkpoint', 'correct', capsule_id.toLowerCase(), '--done', 'newest', '--done', 'more']);

  expect(fs.readFileSync(path, 'utf8')).toBe(original);
  expect(box.json(['checkpoint', 'show'])).toEqual(JSON.parse(original));
  expect(box.harn(['checkpoint', 'show'])).toMatch(
    /- old.*- stuck.*Correction 1.*- newer.*Blockers: none.*Correction 2.*- newest/s,
  );
  expect(box.json(['resume']).latestCheckpoint).toMatchObject({
    done: ['newest', 'more'],
    blockers: [],
    risks: ['kept'],
  });
  expect(box.json(['checkpoint', 'list'])).toMatchObject([{ done_count: 2, corrected: true }]);
});

test("corrections reach later briefings: of a carried report, of an inherited one, and of a hook's checkpoint", () => {
  const box = scratch();
  const [author, heir] = ['author', 'heir'].map((id) => agent(box, 'claude-code', id));
  author.prompt('Work');
  const { capsule_id } = JSON.parse(author.harn(['checkpoint', '--remaining', 'wrong', '--json']));
  author.compact();
  const automatic = box.capsules().at(-1).capsule_id;
  heir.harn(['resume', automatic]);
  box.harn(['checkpoint', 'correct', capsule_id, '--remaining', 'right']);
  box.harn(['checkpoint', 'correct', automatic, '--note', 'added afterwards']);
  expect(box.harn(['checkpoint', 'show', automatic, '--briefing'])).toContain('| remaining: right');
  expect(author.compact()).toContain('| remaining: right\n| note: added afterwards');
  const inherited = heir.compact();
  expect(inherited).toContain('| remaining: right');
  expect(inherited).not.toContain('wrong');
});
