import { expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';
import { seedTasks } from './support.ts';

test("a task's report outlasts a question, and a session that worked without resuming it", () => {
  const box = scratch();
  seedTasks(box, 'one', 'two');
  box.harn(['task', 'start', '1']);
  const { capsule_id } = box.json(['checkpoint', 'Half done', '--blocker', 'No key']);
  const asker = agent(box);
  asker.prompt('What time is it?');
  asker.reply();
  asker.end();
  expect(box.json(['resume', '--task', '1']).latestCheckpoint).toMatchObject({
    id: capsule_id,
    blockers: ['No key'],
  });
  const worker = agent(box, 'claude-code', 'worker');
  worker.prompt('Add the helper');
  worker.edit('helper.ts');
  worker.end();
  const heir = agent(box, 'claude-code', 'heir');
  heir.start();
  expect(heir.harn(['resume', '--task', '1'])).toMatch(/Add the helper.*No key/s);
  expect(heir.compact()).toContain('No key');
  expect(box.json(['resume', '--task', '2']).latestCheckpoint).toBeNull();
});

test.each(['a person', 'a live agent'])(
  'after resume --task, every command names that task, for %s',
  (who) => {
    const box = scratch();
    seedTasks(box, 'one', 'two');
    box.harn(['task', 'start', '1']);
    if (who === 'a live agent') agent(box).start();
    box.harn(['resume', '--task', '2']);
    expect(box.json(['status']).task.display_id).toBe('CTX-0002');
    expect(box.harn(['task', 'list'])).toContain('CTX-0002 *');
  },
);

test('commands act on the session that --start-session opened, until an agent works here', () => {
  const box = scratch();
  seedTasks(box, 'one');
  const session = agent(box);
  session.prompt('Add retries');
  session.edit('a.ts');
  session.reply();
  const { newSession } = box.json(['resume', '--task', '1', '--start-session']);
  expect(box.capsules()).toMatchObject([{ reason: 'manual', session: { session_id: 'session-a' } }]);
  box.harn(['checkpoint', 'Next']);
  expect(box.capsules().at(-1).session.session_id).toBe(newSession.id);
  session.prompt('Go on');
  expect(box.json(['resume']).currentSession.id).toBe('session-a');
  session.end();
  expect(box.json(['resume']).currentSession.id).not.toBe(newSession.id);
});

test('--adapter introduces a session or an instance that no hook has told of', () => {
  const box = scratch();
  box.harn('checkpoint create --session abc --instance i1 --adapter codex'.split(' '));
  box.harn('checkpoint create --adapter cursor'.split(' '));
  expect(box.capsules().map(({ session }) => session)).toMatchObject([
    { session_id: 'abc', instance_id: 'i1', adapter: 'codex' },
    { adapter: 'cursor' },
  ]);
});
