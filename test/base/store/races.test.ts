import { expect, test } from 'vitest';
import { perform } from '../../soak/operations.ts';
import { agent, scratch } from '../../support/index.ts';

const range = (length) => Array.from({ length }, (_, index) => index);

test('26 of 60 parallel updates survived: 64 hooks at once lose nothing, though one more is killed mid-write', async () => {
  const box = scratch();
  const session = agent(box);
  const files = range(64).map((index) => `file-${index}.ts`);
  // The store does not exist yet. Each gets its payload at once: starting all 64 can outlast the deadline for stdin.
  const hooks = files.map((file_path) => {
    const hook = session.spawn('PostToolUse');
    const edit = { tool_name: 'Write', tool_input: { file_path } };
    hook.child.stdin.end(JSON.stringify(session.payload('PostToolUse', edit)));
    return hook;
  });
  await hooks[0].done;
  const victim = await perform(session, 'edit', 'killed.ts', { fault: 'kill:4' });
  for (const { done } of hooks) expect(await done).toEqual({ status: 0, stdout: '', stderr: '' });
  expect(victim.wasKilled).toBe(true);

  session.preCompact();
  expect(box.capsules()[0].work.touched_files.sort()).toEqual(files.sort());
  expect(box.exists('.harnery/logs')).toBe(false);
  expect(box.git('status', '--porcelain')).toBe('');
});

test('racing checkpoints get distinct generations, and none is overwritten', async () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('Fix the parser');
  const racers = range(12).map((index) =>
    perform(session, index % 2 ? 'note' : 'compaction', `note ${index}`),
  );
  for (const { status } of await Promise.all(racers)) expect(status).toBe(0);

  const capsules = box.capsules();
  expect(capsules.map(({ generation }) => generation - 1).sort((a, b) => a - b)).toEqual(range(12));
  expect(new Set(capsules.flatMap(({ report }) => report.notes)).size).toBe(6);
  expect(session.status().generation).toBe(12);
});
