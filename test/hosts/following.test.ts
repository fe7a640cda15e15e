import { expect, test } from 'vitest';
import { scratch } from '../support/index.ts';
import { SUBAGENT_MARK } from './support/claude-code.ts';
import { realClaudeCode, realCodex } from './support/index.ts';

const GOAL = 'Add retry with backoff';
const PIN = 'Never edit vendor/';

async function wired(...flags) {
  const box = scratch();
  const host = await realClaudeCode(box);
  box.harn(['init', '--adapter', host.id, '--yes', ...flags]);
  return { box, host };
}

const pinnedWork = (host) => [
  host.create('backoff.ts', 'backoff'),
  host.shell(`harn pin "${PIN}"`),
  host.say('It is in.'),
];
const sessionTitled = (box, title) => box.json(['sessions']).find((work) => work.title === title);

test('/branch carries on from its parent, and not from the other session', async () => {
  const { box, host } = await wired();
  host.model.script(...pinnedWork(host));
  const terminal = await host.openTerminal({ args: ['--permission-mode', 'acceptEdits'] });
  await terminal.submit(GOAL);
  await terminal.waitFor('It is in.');
  const parent = sessionTitled(box, GOAL).session_id;
  await host.startOneShot('Fix a typo').done;
  await terminal.submit('/branch');
  const fork = () =>
    box.json(['sessions']).find(({ state, session_id }) => state === 'live' && session_id !== parent);
  await expect
    .poll(fork, { timeout: 60_000, interval: 500 })
    .toMatchObject({ title: GOAL, files: ['backoff.ts'] });
  expect(box.harn(['brief', '--session', fork().session_id])).toContain(`pinned: ${PIN}`);
  await terminal.submit('/exit');
  await terminal.waitForExit();
});

test('--fork-session carries on from the session that it names', async () => {
  const { box, host } = await wired();
  host.model.script(...pinnedWork(host));
  await host.startOneShot(GOAL).done;
  await host.startOneShot('Fix a typo').done;
  const args = ['--resume', sessionTitled(box, GOAL).session_id, '--fork-session'];
  await host.startOneShot('Try it with a cap', { args }).done;
  expect(box.capsules().at(-1).work).toMatchObject({
    objective: GOAL,
    current_request: 'Try it with a cap',
    pins: [{ text: PIN }],
    touched_files: ['backoff.ts'],
  });
});

test("Codex's fork carries on from the session that it names", async () => {
  const box = scratch();
  const host = await realCodex(box);
  box.harn(['init', '--adapter', host.id, '--yes']);
  for (const goal of [GOAL, 'Fix a typo']) await host.startOneShot(goal).done;
  await host.startOneShot('Try it with a cap', { args: ['fork', sessionTitled(box, GOAL).session_id] }).done;
  expect(box.capsules().at(-1).work).toMatchObject({ objective: GOAL, current_request: 'Try it with a cap' });
});

test('an agent that enters a worktree is checkpointed there, and found from the main checkout', async () => {
  const { box, host } = await wired();
  host.model.script(
    host.tool('EnterWorktree', { name: 'retry' }),
    host.create('.claude/worktrees/retry/backoff.ts', 'backoff'),
    host.limitReached,
  );
  await host.startOneShot(GOAL).done;
  expect(box.capsules().at(-1)).toMatchObject({
    stream: 'worktree-retry',
    repo: { branch: 'worktree-retry', changed_files: ['backoff.ts'] },
    work: { touched_files: ['backoff.ts'] },
  });
  host.model.queues.turn = [];
  await host.startOneShot('Hello').done;
  expect(host.model.turns().at(-1)).toContain(`has a checkpoint: "${GOAL}"`);
});

test('an agent that leaves its worktree is followed back', async () => {
  const { box, host } = await wired();
  host.model.script(
    host.tool('EnterWorktree', { name: 'retry' }),
    host.create('.claude/worktrees/retry/backoff.ts', 'backoff'),
    host.tool('ExitWorktree', { action: 'keep' }),
  );
  await host.startOneShot(GOAL).done;
  expect(box.capsules().at(-1)).toMatchObject({ stream: 'main', repo: { branch: 'main' } });
  expect(box.json(['status'], { cwd: '.claude/worktrees/retry' }).work.title).toBe(GOAL);
});

test("a checkpoint through MCP is the caller's, after a subagent has worked in a worktree of its own", async () => {
  const { box, host } = await wired('--mcp');
  const task = {
    description: 'Explore',
    prompt: SUBAGENT_MARK,
    isolation: 'worktree',
    run_in_background: false,
  };
  host.model.script(
    host.create('backoff.ts', 'backoff'),
    host.tool('Agent', task),
    host.mcp('create_checkpoint', { message: 'By the parent' }),
  );
  host.model.queues.subagent.push(
    host.tool('Write', { file_path: 'child.ts', content: 'child' }),
    host.shell('pwd'),
  );
  await host.startOneShot(GOAL).done;
  expect(box.files('.claude/worktrees').join()).toContain('child.ts');
  expect(box.capsules().find(({ message }) => message)).toMatchObject({
    stream: 'main',
    repo: { branch: 'main' },
    work: { touched_files: ['backoff.ts'] },
  });
});
