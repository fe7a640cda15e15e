import { describe, expect, test } from 'vitest';
import { doctor } from '../setup/doctor/run-doctor.ts';
import { scratch } from '../support/index.ts';
import { SUBAGENT_MARK } from './support/claude-code.ts';
import { briefingsIn, OTHER_HOSTS, realClaudeCode, realCodex } from './support/index.ts';

const GOAL = 'Add retry with backoff to the HTTP client';
const SPAWN = {
  'claude-code': (host) =>
    host.tool('Agent', {
      description: 'help',
      prompt: SUBAGENT_MARK,
      subagent_type: 'general-purpose',
      run_in_background: false,
    }),
  codex: () => ({
    item: {
      type: 'function_call',
      name: 'spawn_agent',
      namespace: 'collaboration',
      arguments: JSON.stringify({ task_name: 'helper', message: 'Help', fork_turns: 'none' }),
    },
  }),
};

/** These are the servers that the test's own host started. */
function signalServers(box, signal) {
  for (const file of box.files('.harnery/servers')) box.run('kill', [`-${signal}`, file.split('/').at(-1)]);
}

async function briefingOf(host, session) {
  await session.compact();
  await session.prompt('continue');
  return briefingsIn(host.model.firstAfterCompaction()).at(-1);
}

describe.each([
  ['Claude Code', realClaudeCode],
  ['Codex', realCodex],
])('%s', (_, realHost) => {
  test("sends tool calls through the server, a subagent's and after /clear too, and goes on when it is killed", async () => {
    const box = scratch();
    const host = await realHost(box);
    box.harn(['init', '--adapter', host.id, '--mcp', '--yes']);
    const session = await host.open();
    host.model.queues.subagent.push(host.create('helper.txt', 'help'));
    host.model.script(host.create('first.txt', '1'), SPAWN[host.id](host));
    await session.prompt(GOAL);
    await expect
      .poll(() => box.storedText(), { timeout: 60_000 })
      .toMatch(/"agent.*"edit".*helper\.txt|"edit".*helper\.txt.*"agent/);

    await session.clear();
    host.model.script(host.create('second.txt', '2'));
    await session.prompt('Something else');
    const briefing = await briefingOf(host, session);
    expect(briefing).toContain('Files you edited (1): second.txt');
    expect(briefing).not.toContain('has a gap');
    expect(doctor(box, { env: host.env })).toMatchObject({ verdict: 'working', found: [] });

    signalServers(box, 'KILL');
    host.model.script(host.create('third.txt', '3'), host.shell('true'));
    await session.prompt('One more');
    expect(box.exists('third.txt')).toBe(true);
    expect(await briefingOf(host, session)).toContain('had stopped');
    await session.close();
  });

  test('gets past a server that hangs, and is told of the gap', async () => {
    const box = scratch();
    const host = await realHost(box);
    box.harn(['init', '--adapter', host.id, '--mcp', '--yes']);
    const session = await host.open();
    host.model.script(host.shell('true'));
    await session.prompt(GOAL);
    signalServers(box, 'STOP');
    host.model.script(host.create('first.txt', '1'), host.say('Written.'));
    await session.prompt('One more').finally(() => signalServers(box, 'CONT'));
    expect(await briefingOf(host, session)).toMatch(/not answering[\s\S]*Written\.[\s\S]*first\.txt/);
    await session.close();
  });

  test('is unharmed by a server that cannot start, and is told of the gap', async () => {
    const box = scratch();
    const host = await realHost(box);
    box.harn(['init', '--adapter', host.id, '--mcp', '--yes']);
    const file = host.id === 'codex' ? '.codex/config.toml' : '.mcp.json';
    box.write(file, box.read(file).replace('harn.cjs', 'gone.cjs'));
    const session = await host.open();
    host.model.script(host.create('first.txt', '1'), host.say('Written.'));
    await session.prompt(GOAL);
    expect(host.model.turns().at(-1)).not.toMatch(/hook (?:error|failed)|gone\.cjs/i);
    expect(await briefingOf(host, session)).toMatch(/has a gap[\s\S]*Written\.[\s\S]*first\.txt/);
    await session.close();
    expect(doctor(box, { env: host.env }).problems).toContain('server');
  });

  test('records at once in a clone of a repository with --team, and in a worktree that it makes there', async () => {
    const [origin, box] = [scratch(), scratch({ git: false })];
    const host = await realHost(box);
    origin.write(`${origin.home}/.config/git/ignore`, '');
    origin.harn(['init', '--adapter', host.id, '--team', '--yes']);
    origin.commit('Add harn');
    box.git('clone', '--quiet', origin.repo, '.');
    origin.remove();
    const session = await host.open();
    host.model.script(host.create('first.txt', '1'));
    await session.prompt(GOAL);
    expect(await briefingOf(host, session)).toContain('Files you edited (1): first.txt');
    await session.close();
    await host.startOneShot('Work in a worktree', { args: ['--worktree'] }).done;
    expect(box.capsules().at(-1)).toMatchObject({
      worktree: expect.stringContaining('/worktrees/'),
      work: { objective: 'Work in a worktree' },
    });
  });
});

test.each(OTHER_HOSTS)('%s records at once in a clone of a repository with --team', async (_, realHost) => {
  const [origin, box] = [scratch(), scratch({ git: false })];
  const host = await realHost(box);
  origin.write(`${origin.home}/.config/git/ignore`, '');
  origin.harn(['init', '--adapter', host.id, '--team', '--mcp', '--yes']);
  origin.commit('Add harn');
  box.git('clone', '--quiet', origin.repo, '.');
  // Copilot CLI also reads this host's hooks, and must get past the ones that call a server.
  const { stderr } = box.tryHarn(['init', '--adapter', 'claude-code', '--mcp', '--yes']);
  expect(stderr.includes('Copilot')).toBe(host.id === 'copilot');
  host.model.script(host.create('first.txt', '1'));
  expect(await host.startOneShot(GOAL).done).toMatchObject({ status: 0 });
  expect(box.storedText()).toMatch(/"type":"prompt".*Add retry[\s\S]*"type":"edit".*first\.txt/);
  expect(box.files('.harnery/logs')).toEqual([]);
});

test('after plain init, doctor says why a worktree that Codex made for itself was not recorded', async () => {
  const box = scratch();
  const host = await realCodex(box);
  box.harn(['init', '--adapter', host.id, '--yes']);
  await host.startOneShot(GOAL, { args: ['--worktree'] }).done;
  expect(box.capsules()).toEqual([]);
  const { stdout } = box.tryHarn(['doctor'], { env: host.env });
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/worktree that it makes for itself.*--team/);
});
