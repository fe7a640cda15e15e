import { describe, expect, test } from 'vitest';
import { scratch } from '../support/index.ts';
import { REAL_HOSTS, realClaudeCode, realCodex } from './support/index.ts';

const GOAL = 'Add retry with backoff to the HTTP client';
const REQUEST = 'Now wire the retry settings into the CLI flags';
const FAILURE = 'client.test.ts: expected 3 attempts, got 4';
const OFFER = /harn: earlier work here has a checkpoint: .*`(harn resume \w{26})`.*/;

function wire(box, ...hosts) {
  box.commit('Add the test script', { 'test.sh': `echo "${FAILURE}"; exit 1\n` });
  box.harn(['init', '--yes', ...hosts.flatMap(({ id }) => ['--adapter', id])]);
}

const someWork = (host) => [host.create('src/backoff.ts', 'backoff'), host.shell('sh test.sh')];

/** Has the agent run the command that it was offered. Gives its requests before and after. */
async function takeOver(host, send = (prompt) => host.startOneShot(prompt).done) {
  const earlier = host.model.turns().length;
  host.model.queues.turn = [{ from: (request) => host.shell(OFFER.exec(request)?.[1] ?? 'echo no offer') }];
  await send('Yes, carry on with that');
  return host.model.turns().slice(earlier);
}

function expectOfferThenBody([before, after], ...facts) {
  const [offer] = OFFER.exec(before) ?? [''];
  for (const fact of facts) expect(offer).toContain(fact);
  expect(Buffer.byteLength(offer)).toBeLessThanOrEqual(500);
  for (const body of ['backoff.ts', 'sh test.sh', FAILURE]) expect(before).not.toContain(body);
  expect(after).toContain(`> ${GOAL}`);
  expect(after).toMatch(/edited.*\(1\): src\/backoff\.ts/);
  expect(after).toContain('`sh test.sh`');
  expect(after).toContain(FAILURE);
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
    const started = host.startOneShot(GOAL);
    const kill = () => {
      started.kill();
      return host.say('Nobody hears this.');
    };
    host.model.script(...someWork(host), { from: kill });
    await started.done;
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
