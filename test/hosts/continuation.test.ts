import { describe, expect, test } from 'vitest';
import { scratch } from '../support/index.ts';
import { REAL_HOSTS, realClaudeCode, realCodex } from './support/index.ts';
import {
  expectOfferThenBody,
  FAILURE,
  GOAL,
  someWork,
  takeOver,
  workUntilKilled,
} from './support/taking-over.ts';

const REQUEST = 'Now wire the retry settings into the CLI flags';

function wire(box, ...hosts) {
  box.commit('Add the test script', { 'test.sh': `echo "${FAILURE}"; exit 1\n` });
  box.harn(['init', '--yes', ...hosts.flatMap(({ id }) => ['--adapter', id])]);
}

test.each([
  ["Claude Code's 429 in one-shot mode, Codex", realClaudeCode, realCodex],
  ["Codex's usage limit, Claude Code", realCodex, realClaudeCode],
])('after %s is offered the work and resumes it', async (_, realFirst, realNext) => {
  const box = scratch();
  const [first, next] = [await realFirst(box), await realNext(box)];
  wire(box, first, next);
  first.model.script(...someWork(first), first.limitReached);
  expect((await first.startOneShot(GOAL).done).status).toBe(1);
  expectOfferThenBody(await takeOver(next), first.id);
  // Claude Code may kill its StopFailure hook before that has started. SessionEnd then does not know the cause.
  const reasons = first.id === 'codex' ? ['stop_failure'] : ['stop_failure', 'session_end'];
  expect(reasons).toContain(box.capsules()[0].reason);
  expect(box.capsules().at(-1)).toMatchObject({ session: { adapter: next.id }, work: { objective: GOAL } });
});

describe.each(REAL_HOSTS)('%s', (_, realHost) => {
  test('when it is killed, a session started at once is offered its work', async () => {
    const box = scratch();
    const host = await realHost(box);
    wire(box, host);
    await workUntilKilled(host);
    expect(box.capsules()).toEqual([]);
    expectOfferThenBody(await takeOver(host), host.id);
  });

  test('after /clear, the new session is offered the work and keeps it through compaction', async () => {
    const box = scratch();
    const host = await realHost(box);
    wire(box, host);
    const session = await host.open();
    host.model.script(...someWork(host));
    await session.prompt(GOAL);
    await session.clear();
    expectOfferThenBody(await takeOver(host, session.prompt), host.id);
    await session.prompt(REQUEST);
    await session.compact();
    await session.prompt('continue');
    await session.close();
    expect(host.model.firstAfterCompaction()).toContain(GOAL);
    expect(host.model.firstAfterCompaction()).toContain(FAILURE);
  });
});
