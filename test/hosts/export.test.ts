import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agent, CLI, scratch } from '../support/index.ts';
import { briefingsIn, REAL_HOSTS, realCodex } from './support/index.ts';

const REQUEST = 'Add retry with backoff, and never edit vendor/';
/** The program that `handoff --to` starts, and what makes it run one turn without a terminal. */
const ONE_SHOT = {
  'claude-code': ['claude', '-p'],
  codex: ['codex', 'exec --dangerously-bypass-hook-trust'],
};

function leaveWork(box, host) {
  box.harn(['init', '--adapter', host.id, '--yes']);
  const earlier = agent(box, host.id === 'codex' ? 'claude-code' : 'codex');
  earlier.prompt(REQUEST);
  earlier.edit('src/client.ts');
  earlier.hitLimit();
}

test("an exported block is in Codex's first request, with no hooks", async () => {
  const box = scratch();
  const host = await realCodex(box);
  box.write('AGENTS.md', '\ufeff# House rules\r\nBe brief.');
  box.write('src/client.ts', 'client');
  box.harn(['checkpoint', 'create', 'Backoff is in', '--next', 'Wire the flags']);
  box.harn(['export']);
  await host.startOneShot('hello').done;
  const [first] = host.model.turns();
  for (const text of [
    'Be brief.',
    '- Wire the flags',
    'Files Changed (as of last checkpoint)',
    '`src/client.ts` (untracked)',
    'Backoff is in',
  ])
    expect(first).toContain(text);
});

describe.each(REAL_HOSTS)('%s', (_, realHost) => {
  test('is started by handoff --to with the briefing and no offer, and inherits the work', async () => {
    const box = scratch();
    const host = await realHost(box);
    leaveWork(box, host);
    const [program, flags] = ONE_SHOT[host.id];
    const wrapper = `${box.root}/one-shot/${program}`;
    box.write(wrapper, `#!/bin/sh\nexec "${box.bin}/${program}" ${flags} "$@"\n`);
    fs.chmodSync(wrapper, 0o755);
    const env = { ...host.env, PATH: `${box.root}/one-shot:${box.env.PATH}` };
    const { child, done } = box.start(process.execPath, [CLI, 'handoff', '--to', host.id], { env });
    child.stdin.end();
    expect(await done).toMatchObject({ status: 0 });

    const [first] = host.model.turns();
    expect(first).toContain(`> ${REQUEST}`);
    expect(first).not.toContain('earlier work here has a checkpoint');
    expect(box.capsules().at(-1)).toMatchObject({
      session: { adapter: host.id },
      work: { requests: [{ text: REQUEST }], touched_files: ['src/client.ts'] },
    });
  });

  test('keeps a pasted handoff through its own compaction', async () => {
    const box = scratch();
    const host = await realHost(box);
    leaveWork(box, host);
    const briefing = box.harn(['handoff', '--to', host.id, '--print']);
    const session = await host.open();
    await session.prompt(briefing);
    await session.compact();
    await session.prompt('continue');
    await session.close();
    const [recovered] = briefingsIn(host.model.firstAfterCompaction());
    expect(recovered).toContain(`> ${REQUEST}`);
    expect(recovered).toContain('src/client.ts');
    expect(recovered).not.toContain('> harn: checkpoint');
  });
});
