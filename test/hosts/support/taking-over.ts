import { expect } from 'vitest';

export const GOAL = 'Add retry with backoff to the HTTP client';
export const FAILURE = 'client.test.ts: expected 3 attempts, got 4';
const OFFER = /harn: earlier work here has a checkpoint: .*`(harn resume \w{26})`.*/;

export const someWork = (host) => [host.create('src/backoff.ts', 'backoff'), host.shell('sh test.sh')];

/** Has the host do some work, and kills it as it asks the model for more. */
export async function workUntilKilled(host) {
  const started = host.startOneShot(GOAL);
  const kill = () => {
    started.kill();
    return host.say('Nobody hears this.');
  };
  host.model.script(...someWork(host), { from: kill });
  await started.done;
}

/** Has the agent run the command that it was offered. Gives its requests before and after. */
export async function takeOver(host, send = (prompt) => host.startOneShot(prompt).done) {
  const earlier = host.model.turns().length;
  host.model.queues.turn = [{ from: (request) => host.shell(OFFER.exec(request)?.[1] ?? 'echo no offer') }];
  await send('Yes, carry on with that');
  return host.model.turns().slice(earlier);
}

export function expectOfferThenBody([before, after], ...facts) {
  const [offer] = OFFER.exec(before) ?? [''];
  for (const fact of facts) expect(offer).toContain(fact);
  expect(Buffer.byteLength(offer)).toBeLessThanOrEqual(500);
  for (const body of ['src/backoff.ts', 'sh test.sh', FAILURE]) expect(before).not.toContain(body);
  expect(after).toContain(`> ${GOAL}`);
  expect(after).toMatch(/edited.*\(1\): src\/backoff\.ts/);
  expect(after).toContain('`sh test.sh`');
  expect(after).toContain(FAILURE);
}
