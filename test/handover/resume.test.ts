import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, bytes, scratch } from '../support/index.ts';
import { expectRefusal, seedTasks } from '../tasks/support.ts';

const resumed = (box, ...flags) => box.json(['resume', ...flags]);

test('resume --json has its whole shape with nothing, with only a task, and with a checkpoint', () => {
  const box = scratch();
  const head = box.git('rev-parse', 'HEAD');
  const empty = {
    projectId: expect.any(String),
    latestCheckpoint: null,
    progress: [],
    branch: 'main',
    head,
    drift: { outcome: 'unknown' },
  };
  expect(resumed(box)).toMatchObject({
    ...empty,
    currentSession: { id: 'operator', state: 'Active', taskId: null },
    currentTask: null,
    recentEvents: [],
  });

  const [id] = seedTasks(box, 'Retries', 'Unrelated');
  box.harn(['task', 'start', '1']);
  expect(resumed(box)).toMatchObject({
    ...empty,
    currentSession: { taskId: id },
    currentTask: { id, displayId: 'CTX-0001', title: 'Retries' },
  });

  box.harn(['progress', 'add', 'blocker', 'No key']);
  const { capsule_id } = box.json(['checkpoint', '--done', 'a', '--remaining', 'b', '--blocker', 'c']);
  box.write('later.txt', 'x');
  const result = resumed(box);
  expect(result).toMatchObject({
    latestCheckpoint: { id: capsule_id, done: ['a'], remaining: ['b'], blockers: ['c'] },
    progress: [{ displayId: 'PX-0001', itemType: 'Blocker', status: 'Open' }],
    drift: { outcome: 'changed', files: [{ path: 'later.txt' }] },
  });
  expect(result.recentEvents.map(({ eventType }) => eventType)).toEqual([
    'checkpoint.created',
    'progress.added',
    'task.started',
    'task.created',
  ]);
  expect(resumed(box, '--max-events', '1').recentEvents).toHaveLength(1);
  expectRefusal(box, ['resume', '--task', '9'], 'There is no task 9');
  expectRefusal(box, ['resume', '7ZZZ'], 'No checkpoint has the id');
});

test("the task's latest checkpoint wins over the stream's, and a damaged one is reported", () => {
  const box = scratch();
  seedTasks(box, 'one', 'two', 'three');
  const save = (message, ...flags) => box.json(['checkpoint', message, ...flags]);
  save('one, early', '--task', '1');
  const { path } = save('one, late', '--task', '1', '--stream', 'side');
  save('two', '--task', '2');
  const chosen = (...flags) => {
    const { latestCheckpoint, currentTask } = resumed(box, ...flags);
    return [currentTask.title, latestCheckpoint.message];
  };
  expect(chosen()).toEqual(['two', 'two']);
  expect(chosen('--stream', 'side')).toEqual(['one', 'one, late']);
  expect(chosen('--task', '1', '--stream', 'main')).toEqual(['one', 'one, early']);
  expect(chosen()).toEqual(['one', 'one, late']);
  expect(box.harn(['resume', '--task', '3'])).toMatch(
    /no checkpoint to resume for this task.*Task CTX-0003/s,
  );

  box.write(path, 'garbage');
  const { stdout, stderr } = box.tryHarn(['resume', '--task', '1']);
  expect(stdout).toContain('"one, early"');
  expect(stderr.replaceAll('\n', ' ')).toContain('checkpoint 2 is damaged');
});

test("an agent that resumes from another worktree carries on the task, and its hook's checkpoint keeps the report", () => {
  const box = scratch();
  seedTasks(box, 'Retries');
  box.harn(['task', 'start', '1']);
  const { capsule_id } = box.json(['checkpoint', '--remaining', 'The flags']);
  box.git('worktree', 'add', '--quiet', '../other');
  const heir = agent(box, 'codex', 'heir', { cwd: '../other' });
  heir.prompt('Continue');
  expect(heir.harn(['resume', capsule_id])).toMatch(
    new RegExp(`^harn: checkpoint ${capsule_id}.*another worktree`),
  );
  expect(heir.compact()).toMatch(/Task CTX-0001: "Retries".*remaining: The flags/s);
  expect(resumed(box).latestCheckpoint).toMatchObject({
    sessionId: 'heir',
    remaining: [],
    earlierReport: { id: capsule_id, remaining: ['The flags'] },
  });
});

test("one task's report does not pass for the next task's", () => {
  const box = scratch();
  seedTasks(box, 'one', 'two');
  const session = agent(box);
  session.prompt('Work');
  session.harn(['task', 'start', '1']);
  session.harn(['checkpoint', 'About one', '--next', 'Only for one']);
  session.harn(['task', 'start', '2']);
  expect(session.compact()).not.toContain('for one');
  expect(session.harn(['resume'])).not.toMatch(/for one|About one/);
  session.harn(['task', 'start', '1']);
  expect(session.compact()).toContain('next: Only for one');
});

test('--compact shortens, --full leaves nothing out, and --include-diff prefers the stored diff', () => {
  const box = scratch();
  seedTasks(box, 'one');
  box.harn(['task', 'start', '1']);
  box.harn(['progress', 'add', 'todo', 'Long finished']);
  box.harn(['progress', 'done', '1']);
  box.write('README.md', 'then\n');
  const notes = Array.from({ length: 12 }, (_, index) => [
    '--note',
    `${index} ${'word '.repeat(300)}`,
  ]).flat();
  box.harn(['checkpoint', '--include-diff', ...notes]);
  box.write('README.md', 'now\n');
  const [compact, usual, full] = [['--compact'], [], ['--full']].map((flags) =>
    box.harn(['resume', ...flags]),
  );
  expect(bytes(compact.split('Recent events')[0])).toBeLessThanOrEqual(2002);
  expect(compact.split('Recent events')[1].match(/^- /gm)).toHaveLength(3);
  expect(usual).toContain('Left out');
  expect(usual).not.toMatch(/Finished items|\+then/);
  expect(full.match(/^\| note: \d+ (word ){300}$/gm)).toHaveLength(12);
  expect(full).toContain('Finished items\n| PX-0001 todo: Long finished');
  expect(resumed(box, '--full')).toMatchObject({
    progress: [{ status: 'Done' }],
    latestCheckpoint: { capsule: box.capsules()[0] },
  });
  expect(resumed(box, '--compact')).not.toHaveProperty('briefing');

  expect(box.harn(['resume', '--include-diff'])).toMatch(/Diff stored with the checkpoint.*^\| \+then$/ms);
  box.harn(['checkpoint']);
  expect(resumed(box, '--include-diff').diff).toMatchObject({
    source: 'live',
    text: expect.stringContaining('+now'),
  });
});

test('--start-session opens a session that holds the task and the work', () => {
  const box = scratch();
  const [id] = seedTasks(box, 'one');
  expectRefusal(box, ['resume', '--start-session'], 'No task specified.');
  box.harn(['checkpoint', '--task', '1', '--next', 'Carry this']);
  const { currentSession, newSession } = resumed(box, '--task', '1', '--start-session');
  expect(currentSession).toMatchObject({ id: 'operator', taskId: null });
  expect(newSession).toMatchObject({ state: 'Active', taskId: id });
  expect(box.harn(['checkpoint', 'show', '--briefing', '--session', newSession.id])).toMatch(
    /Task CTX-0001.*next: Carry this/s,
  );
  expect(box.harn(['resume', '--start-session'])).toMatch(/\n {2}--session session-\w+\n$/);

  box.harn(['task', 'done', '1']);
  expectRefusal(box, ['resume', '--task', '1', '--start-session'], 'CTX-0001 is done');
  expect(box.harn(['resume', '--task', '1'])).toContain('Task CTX-0001: "one" (done)');
  expect(box.json(['task', 'show', '1']).status).toBe('Done');
});

test('a guessed heir is named, and with several live sessions nobody inherits', () => {
  const box = scratch();
  const { capsule_id } = box.json(['checkpoint', '--note', 'Inherit me']);
  const [a, b] = ['a', 'b'].map((id) => agent(box, 'claude-code', id));
  a.start();
  b.start();
  const { status, stdout, stderr } = box.tryHarn(['resume', capsule_id]);
  expect(status).toBe(0);
  expect(stdout).toContain('Inherit me');
  expect(stderr).toContain('no session inherited');
  expect(a.harn(['checkpoint', 'show', '--briefing'])).not.toContain('Inherit me');
  b.end();
  expect(box.tryHarn(['resume', capsule_id]).stderr).toContain('session a (claude-code) inherited');
  expect(a.harn(['checkpoint', 'show', '--briefing'])).toContain('Inherit me');
});

test('where the store cannot be written, the briefing comes before the error', () => {
  const box = scratch();
  box.harn(['checkpoint', '--note', 'Still told']);
  fs.rmSync(box.path('.harnery/streams'), { recursive: true });
  // File modes do not stop root, which CI may be.
  box.write(
    '../read-only.cjs',
    `const fs = require('node:fs');
    for (const name of ['openSync', 'mkdirSync', 'writeFileSync']) {
      const real = fs[name];
      fs[name] = (file, flags, ...rest) => {
        const writes = name !== 'openSync' || flags === 'w' || flags & fs.constants.O_WRONLY;
        if (writes && String(file).includes('.harnery')) throw Object.assign(new Error('EROFS: ' + file), { code: 'EROFS' });
        return real(file, flags, ...rest);
      };
    }`,
  );
  const env = { NODE_OPTIONS: `--require ${box.path('../read-only.cjs')}`, CODEX_SESSION_ID: 'boxed' };
  const { status, stdout, stderr } = box.tryHarn(['resume'], { env });
  expect(stdout).toContain('| note: Still told');
  expect(status).toBe(1);
  expect(stderr).toMatch(/^error: /);
});

test("a teammate's task is told from the shared checkpoint, and never taken for a local one", () => {
  const box = scratch();
  seedTasks(box, 'Theirs');
  box.harn(['progress', 'add', 'todo', 'Their item', '--task', '1']);
  const { capsule_id, shared_path } = box.json(['checkpoint', '--task', '1', '--sensitivity', 'project']);
  const clone = scratch();
  seedTasks(clone, 'Mine');
  clone.write(`.harnery/shared/${capsule_id}.json`, box.read(shared_path));
  const { briefing, currentTask } = resumed(clone);
  expect(briefing).toMatch(/Task CTX-0001: "Theirs" \(as at the checkpoint.*Their item/s);
  expect(currentTask).toBeNull();
  expectRefusal(clone, ['checkpoint', 'correct', capsule_id, '--done', 'x'], 'came with the repository');
});
