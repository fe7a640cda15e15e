import { describe, expect, test } from 'vitest';
import { scratch } from '../support/index.ts';
import { SUBAGENT_MARK } from './support/claude-code.ts';
import { briefingsIn, REAL_HOSTS, realClaudeCode, realCodex } from './support/index.ts';

const GOAL = 'Add retry with backoff to the HTTP client';
const RULE = 'vendor/ is generated, hands off';
const REQUEST = 'Now wire the retry settings into the CLI flags';

/** Plays the session with twelve facts, up to its third request, and changes the checkout during compaction. */
async function plantFacts(box, host) {
  box.git('switch', '--quiet', '--create', 'feat/retry');
  box.commit('Add the test script', {
    'test.sh': 'echo "client.test.ts: expected 3 attempts, got 4"; exit 1\n',
  });
  box.harn(['init', '--adapter', host.id, '--yes']);
  const session = await host.open();
  host.model.script(host.create('src/backoff.ts', 'backoff'), host.say('The helper is written.'));
  await session.prompt(GOAL);
  box.commit('Add backoff helper');
  host.model.script(
    ...host.checklist('Wire config into flags', 'Write backoff helper'),
    host.create('src/client.ts', 'client'),
    host.shell('echo 3 > attempts.txt'),
    host.shell('sh test.sh'),
    host.say('Backoff is in. Next I will pass the config through.'),
  );
  await session.prompt(`Use it in the client. By the way, ${RULE}`);
  host.model.duringCompaction = () => {
    box.write('src/client.ts', 'client, edited again');
    box.commit('Bump deps', { 'deps.txt': '2' });
  };
  return session;
}

function expectTwelveFacts(request, lastReply) {
  const [briefing, ...more] = briefingsIn(request);
  expect(more).toEqual([]);
  // A host may keep the prompts itself. All else must come from the briefing.
  for (const words of [GOAL, RULE, REQUEST]) expect(request).toContain(words);
  expect(briefing).toContain('- to do: "Wire config into flags"');
  expect(briefing).toContain('- done: "Write backoff helper"');
  expect(briefing).toContain('Files you edited (2): src/backoff.ts, src/client.ts');
  expect(briefing).toMatch(/`sh test\.sh`.*\n {2}\| client\.test\.ts: expected 3 attempts, got 4/);
  expect(briefing).toContain(`| agent: ${lastReply}`);
  expect(briefing).toContain('Checkout: feat/retry at');
  expect(briefing).toContain('attempts.txt (untracked)');
  expect(briefing).toMatch(
    /Changed since the checkpoint\n- 1 new commit: \w{7} "Bump deps"\n- src\/client\.ts edited again/,
  );
}

describe.each(REAL_HOSTS)('%s', (_, realHost) => {
  test('holds all twelve facts in the first request after a manual compaction', async () => {
    const box = scratch();
    const host = await realHost(box);
    const session = await plantFacts(box, host);
    host.model.script(host.say('I will start on the flags.'));
    await session.prompt(REQUEST);
    await session.compact();
    await session.prompt('continue');
    expect(box.json(['checkpoint', 'status']).state).toMatchObject({ phase: 'recovered', generation: 1 });
    await session.close();
    expectTwelveFacts(host.model.firstAfterCompaction(), 'I will start on the flags.');
  });

  test('holds all twelve facts in the first request after an automatic compaction in mid-turn', async () => {
    const box = scratch();
    const host = await realHost(box);
    const session = await plantFacts(box, host);
    host.model.script(host.fillingContext(host.shell('true')));
    await session.prompt(REQUEST);
    await session.close();
    const request = host.model.firstAfterCompaction();
    expectTwelveFacts(request, 'Backoff is in. Next I will pass the config through.');
    expect(request).toContain(`Current request (still being worked on)\n> ${REQUEST}`);
  });

  test.each(['a subdirectory', 'a linked worktree', 'a repository wired both ways'])(
    'is briefed once in %s',
    async (place) => {
      const box = scratch();
      const host = await realHost(box);
      box.commit('Add a folder', { 'sub/file.txt': '' });
      box.git('worktree', 'add', '--quiet', '../linked');
      box.harn(['init', '--adapter', host.id, '--yes']);
      if (place.includes('both')) box.harn(['init', '--adapter', host.id, '--yes', '--global']);
      const session = await host.open({
        cwd: { 'a subdirectory': 'sub', 'a linked worktree': '../linked' }[place],
      });
      await session.prompt(GOAL);
      await session.compact();
      await session.prompt('continue');
      await session.close();
      expect(briefingsIn(host.model.firstAfterCompaction())).toEqual([expect.stringContaining(`> ${GOAL}`)]);
      expect(box.capsules()[0].work.requests).toHaveLength(1);
    },
  );
});

test("Claude Code's summariser is steered after the user's own words, and its summary is kept", async () => {
  const box = scratch();
  const host = await realClaudeCode(box);
  box.write('.harnery.yaml', 'briefing:\n  steer_summary: true\n');
  box.harn(['init', '--adapter', host.id, '--yes']);
  box.harn(['pin', '--project', RULE]);
  const session = await host.open();
  await session.prompt(GOAL);
  await session.compact('keep the test names');
  const shown = box.harn(['checkpoint', 'show']);
  await session.close();
  const { text } = host.model.requests.find(({ kind }) => kind === 'compaction');
  expect(text).toMatch(new RegExp(`keep the test names[^]*Pinned: "${RULE}"`));
  expect(shown).toContain('Nothing to report.');
  expect(shown).toContain(`The summary left out\n  pin "${RULE}"`);
});

test("a Claude Code subagent's compaction is briefed with its own state", async () => {
  const box = scratch();
  const host = await realClaudeCode(box);
  box.harn(['init', '--adapter', host.id, '--yes']);
  host.model.script(
    host.tool('Agent', {
      description: 'help',
      prompt: SUBAGENT_MARK,
      subagent_type: 'general-purpose',
      run_in_background: false,
    }),
  );
  host.model.queues.subagent.push(
    host.shell('true'),
    host.create('helper.txt', 'help'),
    host.fillingContext(host.shell('true')),
  );
  await host.startOneShot(GOAL).done;
  const [briefing] = briefingsIn(host.model.firstAfterCompaction('subagent'));
  expect(briefing).toContain('Files you edited (1): helper.txt');
  expect(briefing).not.toContain(GOAL);
  expect(box.capsules().at(-1)).toMatchObject({
    reason: 'session_end',
    work: { objective: GOAL, touched_files: ['helper.txt'] },
  });
});

test('Codex is briefed on resume after compacting and quitting, and still trusts the hooks after another init', async () => {
  const box = scratch();
  const host = await realCodex(box);
  box.harn(['init', '--adapter', host.id, '--yes']);
  const session = await host.open();
  await session.prompt(GOAL);
  await session.compact();
  await session.close();
  await host.startOneShot('continue', { args: ['resume', box.capsules()[0].session.session_id] }).done;
  expect(briefingsIn(host.model.firstAfterCompaction())).toHaveLength(1);

  box.harn(['init', '--adapter', host.id, '--yes', '--checkpoints', 'auto', '--checkpoint-stop']);
  const again = await host.open({ approveHooks: false });
  const { hooks, warnings } = await again.listHooks();
  await again.close();
  expect(warnings).toEqual([]);
  expect(hooks.map((hook) => hook.trustStatus)).toEqual(Array(11).fill('trusted'));
});

test.each(REAL_HOSTS)(
  'with transcript counters, %s gives token counts and an exit code',
  async (_, realHost) => {
    const box = scratch();
    const host = await realHost(box);
    box.write('.harnery.yaml', 'transcript: counters\n');
    box.write('test.sh', 'exit 3\n');
    box.harn(['init', '--adapter', host.id, '--yes']);
    host.model.script(host.shell('true'), host.shell('sleep 0.3; sh test.sh'));
    await host.startOneShot(GOAL).done;
    const { work, context } = box.capsules().at(-1);
    expect(work.commands.at(-1)).toMatchObject({ kind: 'check', outcome: 'failed', exit_code: 3 });
    expect(context.used_tokens).toBeGreaterThanOrEqual(1000);
    expect(context.window_tokens).toBeGreaterThan(200_000);
  },
);
