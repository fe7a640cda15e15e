import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { agent, CLI, PACKAGE_ROOT, scratch } from '../support/index.ts';
import { briefingsIn, OTHER_HOSTS, realClaudeCode, realCopilot, realOpenCode } from './support/index.ts';
import {
  expectOfferThenBody,
  FAILURE,
  GOAL,
  someWork,
  takeOver,
  workUntilKilled,
} from './support/taking-over.ts';
import { openTerminal } from './support/terminal.ts';

const RULE = 'vendor/ is generated, hands off';
const REQUEST = 'Now wire the retry settings into the CLI flags';
const LAST_REPLY = 'Backoff is in. Next I will pass the config through.';

/** A repository with the host and Claude Code on PATH, both wired by a plain `init`. Copilot CLI runs the hooks of both. */
async function wired(realHost, ...flags) {
  const box = scratch();
  const [host, claude] = [await realHost(box), await realClaudeCode(box)];
  box.git('switch', '--quiet', '--create', 'feat/retry');
  box.commit('Add the test script', { 'test.sh': `echo "${FAILURE}"; exit 1\n` });
  box.harn(['init', '--yes', ...flags]);
  return { box, host, claude };
}

const reasons = (box) => box.capsules().map(({ reason }) => reason);

describe.each(OTHER_HOSTS)('%s', (_, realHost) => {
  test('holds the planted facts, once, in each request after a compaction that it allows', async () => {
    const { box, host } = await wired(realHost);
    const session = await host.open();
    host.model.script(
      ...host.checklist('Wire config into flags', 'Write backoff helper'),
      ...someWork(host),
      host.say(LAST_REPLY),
    );
    await session.prompt(`${GOAL}. By the way, ${RULE}`);
    const summarised = new Promise((resolve) => {
      host.model.duringCompaction = resolve;
    });
    // Copilot CLI sends this request while it compacts. Its tool's result is the first place for a briefing.
    const alongside = { from: () => summarised.then(() => host.shell('sleep 1')) };
    host.model.script(host.fillingContext(host.shell('true')), alongside, host.shell('true'));
    await session.prompt(REQUEST);
    await session.prompt('And the documentation');
    await session.close();

    const after = host.model.turns().filter((text) => text.includes('Nothing to report.'));
    expect(after.length).toBeGreaterThanOrEqual(3);
    for (const request of after) {
      const [briefing, ...more] = briefingsIn(request);
      expect(more).toEqual([]);
      expect(briefing).toMatch(/^harn: work state/);
      for (const fact of [GOAL, RULE, REQUEST, FAILURE, '`sh test.sh`', 'Checkout: feat/retry at'])
        expect(briefing).toContain(fact);
      expect(briefing).toContain('- to do: "Wire config into flags"');
      expect(briefing).toContain('- done: "Write backoff helper"');
      expect(briefing).toContain('Files you edited (1): src/backoff.ts');
    }
    // Copilot CLI's hooks are not given the reply.
    if (host.id !== 'copilot') expect(briefingsIn(after[0])[0]).toContain(LAST_REPLY);
    expect(reasons(box).filter((reason) => reason === 'pre_compact')).toHaveLength(1);
    expect(box.capsules().at(-1)).toMatchObject({
      session: { adapter: host.id },
      work: { requests: [{}, { text: REQUEST }, {}] },
    });
    expect(box.files('.harnery/logs')).toEqual([]);
    const report = JSON.parse(box.tryHarn(['doctor', '--json']).stdout).hosts.find(
      ({ id }) => id === host.id,
    );
    expect(report.checks.filter(({ status }) => status !== 'ok')).toEqual([]);
  });

  test('at its limit, Claude Code is offered the work and resumes it', async () => {
    const { box, host, claude } = await wired(realHost);
    host.model.script(...someWork(host), host.limitReached);
    expect((await host.startOneShot(GOAL).done).status).not.toBe(0);
    expectOfferThenBody(await takeOver(claude), host.id);
    // Gemini CLI tells no hook why it ends.
    expect(reasons(box)[0]).toBe(host.id === 'gemini' ? 'session_end' : 'stop_failure');
  });

  test("at Claude Code's limit, it is offered the work and resumes it in its own session", async () => {
    const { box, host, claude } = await wired(realHost);
    claude.model.script(...someWork(claude), claude.limitReached);
    await claude.startOneShot(GOAL).done;
    expectOfferThenBody(await takeOver(host), claude.id);
    expect(box.capsules().at(-1)).toMatchObject({ session: { adapter: host.id }, work: { objective: GOAL } });
  });

  test('when it is killed, the next session is offered its work', async () => {
    const { box, host, claude } = await wired(realHost);
    await workUntilKilled(host);
    expect(box.capsules()).toEqual([]);
    expectOfferThenBody(await takeOver(claude), host.id);
  });

  test('is unharmed while harn is broken, and then gone', async () => {
    const box = scratch();
    const host = await realHost(box);
    const dist = path.join(box.root, 'installed/dist');
    fs.cpSync(path.join(PACKAGE_ROOT, 'dist'), dist, {
      recursive: true,
      filter: (from) => !from.endsWith('cache'),
    });
    box.run(process.execPath, [path.join(dist, 'harn.cjs'), 'init', '--yes']);
    for (const hook of fs.readdirSync(path.join(dist, 'hooks')))
      box.write(
        path.join(dist, 'hooks', hook),
        `require('fs').appendFileSync('${box.root}/ran', '.'); throw new Error('BROKEN')`,
      );
    const remove = () => {
      fs.rmSync(dist, { recursive: true });
      return host.shell('echo second $((20 + 2))');
    };
    host.model.script(host.shell('echo first $((10 + 1))'), { from: remove }, host.say('All done.'));
    const { status, stdout } = await host.startOneShot(GOAL).done;
    expect({ status, ran: box.exists('../ran') }).toEqual({ status: 0, ran: true });
    expect(stdout).toContain('All done.');
    const last = host.model.turns().at(-1);
    for (const text of [GOAL, 'first 11', 'second 22']) expect(last).toContain(text);
    expect(last).not.toMatch(/BROKEN|Cannot find module/);
  });

  test.each([['--mcp'], ['--mcp --global']])(
    'wired with %s, its shell and its MCP calls find its session among others',
    async (flags) => {
      const { box, host } = await wired(realHost, ...flags.split(' '));
      const other = agent(box, 'codex');
      other.prompt('Something else');
      host.model.script(
        host.shell('harn checkpoint create "By the CLI"'),
        host.mcp('create_checkpoint', { message: 'By MCP' }),
      );
      await host.startOneShot(GOAL).done;
      const own = { author: 'agent', session: { adapter: host.id }, work: { objective: GOAL } };
      expect(box.capsules().slice(0, 2)).toMatchObject([
        { ...own, message: 'By the CLI' },
        { ...own, message: 'By MCP' },
      ]);
    },
  );

  test('is started on a terminal by handoff --to with the briefing and no offer, and runs a skill there', async () => {
    const { box, host } = await wired(realHost);
    const earlier = agent(box);
    earlier.prompt(GOAL);
    earlier.edit('src/client.ts');
    earlier.hitLimit();
    host.model.script(host.say('I have it.'));
    const terminal = openTerminal(box, [process.execPath, CLI, 'handoff', '--to', host.id], {
      env: host.env,
    });
    await terminal.waitFor('I have it.');
    const [first] = host.model.turns();
    expect(first).toContain(`> ${GOAL}`);
    expect(first).not.toContain('earlier work here has a checkpoint');
    // A message typed before the turn has ended would be part of it.
    await expect.poll(() => box.storedText(), { timeout: 120_000 }).toContain('"type":"reply"');
    host.model.script(host.say('It is loaded.'));
    await terminal.submit('/harn-checkpoint-from retries');
    await terminal.waitFor('It is loaded.');
    expect(host.model.turns().at(-1)).toContain('harn handoff load');
    await terminal.submit('/exit');
    await terminal.waitForExit();
    // The hook at the end of a session may outlast its host.
    await expect.poll(() => box.capsules().at(-1).reason, { timeout: 120_000 }).toBe('session_end');
    expect(box.capsules().at(-1)).toMatchObject({
      session: { adapter: host.id },
      work: {
        requests: [{ text: GOAL }, { text: '/harn-checkpoint-from retries' }],
        touched_files: ['src/client.ts'],
      },
    });
  });
});

test('the package is itself a plugin for OpenCode, which briefs after a manual compaction and knows a rewind', async () => {
  const box = scratch();
  const host = await realOpenCode(box, { plugin: [pathToFileURL(PACKAGE_ROOT).href] });
  const session = await host.open();
  await session.prompt(GOAL);
  const { info } = await session.prompt('Never touch the parser, whatever happens');
  await session.post('revert', { messageID: info.parentID });
  await session.prompt(REQUEST);
  await session.compact();
  await session.prompt('continue');
  await session.close();
  const [briefing, ...more] = briefingsIn(host.model.firstAfterCompaction());
  expect(more).toEqual([]);
  for (const fact of [GOAL, REQUEST]) expect(briefing).toContain(fact);
  expect(briefing).not.toContain('parser');
});

test("Copilot CLI is briefed with the prompt after /compact, though Claude Code's hook runs after ours", async () => {
  const { box, host } = await wired(realCopilot);
  box.harn(['init', '--adapter', host.id, '--mcp', '--yes']);
  const terminal = await host.openTerminal();
  const recorded = (text) => expect.poll(() => box.storedText(), { timeout: 120_000 }).toContain(text);
  host.model.script(host.mcp('pin', { text: RULE }));
  await terminal.submit(GOAL);
  await recorded('"type":"reply"');
  await terminal.submit('/compact');
  await terminal.waitFor(/compacted|compaction complete/i);
  host.model.script(host.say('On to the flags.'));
  await terminal.submit(REQUEST);
  await terminal.waitFor('On to the flags.');
  await terminal.submit('/exit');
  await terminal.waitForExit();
  await recorded('"reason":"session_end"');
  expect(briefingsIn(host.model.firstAfterCompaction())).toEqual([expect.stringContaining(RULE)]);
});
