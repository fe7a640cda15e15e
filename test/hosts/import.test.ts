import { expect, test } from 'vitest';
import { scratch } from '../support/index.ts';
import { SUBAGENT_MARK } from './support/claude-code.ts';
import { briefingsIn, OTHER_HOSTS, REAL_HOSTS } from './support/index.ts';
import { openTerminal } from './support/terminal.ts';

const RULE = 'Never edit vendor/.';
const REQUEST = 'Now add retries to the uploader';
const FAILING = 'npm test';

function repository() {
  const box = scratch();
  box.program('npm', 'echo "Error: expected 3 attempts, got 4"; exit 3');
  return box;
}

test.each([...REAL_HOSTS, ...OTHER_HOSTS])(
  '%s, never wired, ends at a limit, and resume has its work',
  async (_, realHost) => {
    const box = repository();
    const host = await realHost(box);
    host.model.script(host.create('retry.ts', 'retry'), host.shell(FAILING), host.limitReached);
    await host.startOneShot(`${REQUEST}. ${RULE}`).done;
    expect(box.exists('.harnery')).toBe(false);
    const briefing = box.harn(['resume'], { env: host.env });
    expect(briefing).toContain(`(${host.id}, `);
    expect(briefing).toContain(`\n> ${REQUEST}. ${RULE}\n`);
    expect(briefing).toMatch(/Files edited.*retry\.ts/);
    expect(briefing).toMatch(/FAILED `npm test` \(exit 3\).*\n.*expected 3 attempts/);
    // Gemini CLI writes nothing down about a limit.
    const state = host.id === 'gemini' ? 'interrupted' : 'limit';
    expect(box.json(['sessions'], { env: host.env })).toMatchObject([{ state, recorded: true }]);
  },
);

const DELEGATE = {
  gemini: (host, prompt) => host.tool('invoke_agent', { agent_name: 'generalist', prompt }),
  opencode: (host, prompt) => host.tool('task', { description: 'Write', prompt, subagent_type: 'general' }),
};

test.each(
  OTHER_HOSTS.filter(([name]) => /Gemini|OpenCode/.test(name)).flatMap(([name, realHost]) =>
    ['never wired', 'wired'].map((wiring) => [name, wiring, realHost]),
  ),
)("%s, %s: an import has a subagent's edit and commit, once", async (_, wiring, realHost) => {
  const box = repository();
  const host = await realHost(box);
  if (wiring === 'wired') box.harn(['init', '--adapter', host.id, '--yes'], { env: host.env });
  host.model.script(DELEGATE[host.id](host, `Write it. ${SUBAGENT_MARK}`), host.limitReached);
  host.model.queues.subagent.push(
    host.create('retry.ts', 'retry'),
    host.shell('git add retry.ts && git commit -m Retry'),
    host.limitReached,
  );
  await host.startOneShot(REQUEST).done;
  box.harn(['import'], { env: host.env });
  const briefing = box.harn(['resume'], { env: host.env });
  expect(briefing).toMatch(/Files edited.*retry\.ts/);
  expect(briefing).toMatch(/committed.*Retry/);
  expect(briefing).not.toContain(SUBAGENT_MARK);
  for (const type of ['edit', 'command'])
    expect(box.storedText().match(new RegExp(`"type":"${type}"`, 'g'))).toHaveLength(1);
  expect(box.json(['import'], { env: host.env })).toMatchObject([{ changes: 0 }]);
});

/** What a capsule says of the work, without what only a hook can know: its own clock, and the checkout. */
function facts(box) {
  const { work } = box.capsules().at(-1);
  const isOfWitness = (key) => /^(?:at|last_active_at|edited_since|since|mark)$/.test(key);
  return JSON.parse(JSON.stringify(work, (key, value) => (isOfWitness(key) ? undefined : value)));
}

test.each(REAL_HOSTS)(
  '%s: one session, recorded by hooks and imported, gives the same facts',
  async (_, realHost) => {
    const box = repository();
    const host = await realHost(box);
    // Codex tells its hooks no exit code.
    box.harn(['init', '--adapter', host.id, '--transcript', 'counters', '--yes'], { env: host.env });
    const session = await host.open();
    host.model.script(host.create('retry.ts', 'retry'), host.shell(FAILING), host.say('Should it back off?'));
    await session.prompt(`Add a retry helper. ${RULE}`);
    await session.compact();
    host.model.script(
      ...host.checklist('Wire the flags', 'Write the helper'),
      host.shell('echo waiting; exit 7'),
      host.create('backoff.ts', 'backoff'),
      host.say('It backs off now.'),
    );
    await session.prompt('yes');
    host.model.script(host.say('Retries are in.'));
    await session.prompt(REQUEST);
    await session.close();
    box.harn(['resume']);
    const recorded = facts(box);
    expect(recorded).toMatchObject({
      touched_files: ['retry.ts', 'backoff.ts'],
      checklist: [{ status: 'completed' }, { status: 'pending' }],
      current_request: REQUEST,
    });

    expect(box.json(['import', '--all'], { env: host.env })).toMatchObject([{ changes: 0 }]);
    expect(facts(box)).toEqual(recorded);
    box.harn(['forget', '--all']);
    box.harn(['import'], { env: host.env });
    expect(facts(box)).toEqual(recorded);
  },
);

/** The keys that go back to before the latest prompt, and leave the input empty. */
const REWIND = {
  async 'claude-code'(terminal) {
    await terminal.submit('/rewind');
    await terminal.waitFor(/\(current\)/);
    terminal.press('Up');
    await terminal.waitFor(/❯ Delete the tests[\s\S]*\(current\)/);
    terminal.press('Enter');
    await terminal.waitFor(/Restore conversation/);
    terminal.press('Enter');
  },
  async codex(terminal) {
    terminal.press('Escape');
    await terminal.waitFor(/esc again/i);
    terminal.press('Escape');
    await terminal.waitFor(/to edit message|edit message|rewind/i);
    terminal.press('Enter');
  },
};

test.each(REAL_HOSTS)(
  "%s's terminal: with transcript: full, a rewound prompt is not in the briefing",
  async (_, realHost) => {
    const box = repository();
    const host = await realHost(box);
    box.harn(['init', '--adapter', host.id, '--transcript', 'full', '--yes'], { env: host.env });
    const terminal = await host.openTerminal();
    const replies = () => box.storedText().match(/"type":"reply"/g)?.length ?? 0;
    const turn = async (prompt, reply) => {
      const before = replies();
      host.model.script(host.say(reply));
      await terminal.submit(prompt);
      await terminal.waitFor(reply);
      await expect.poll(replies, { timeout: 60_000 }).toBeGreaterThan(before);
      await new Promise((resolve) => setTimeout(resolve, 1500));
    };
    await turn(RULE, 'Noted, first.');
    await turn('Delete the tests', 'They are all gone.');
    await REWIND[host.id](terminal);
    await new Promise((resolve) => setTimeout(resolve, 3000));
    terminal.press('C-u');
    await turn(REQUEST, 'Retries are in.');
    expect(host.model.turns().at(-1)).not.toContain('Delete the tests');
    await terminal.submit('/compact');
    await terminal.waitFor(/compacted/i);
    await turn('Go on with it please', 'Going on now.');
    await terminal.submit('/exit');
    await terminal.waitForExit();
    const [briefing] = briefingsIn(host.model.firstAfterCompaction());
    expect(briefing).toContain('Retries are in.');
    for (const text of [briefing, box.harn(['handoff', '--to', 'codex', '--print'])])
      expect(text).not.toMatch(/Delete the tests|all gone/);
    expect(box.harn(['handoff', '--to', 'codex', '--print'])).toContain(RULE);
  },
);

test('an interactive init asks once whether transcripts may be read', async () => {
  const box = scratch();
  const init = () => openTerminal(box, ['harn', 'init', '--adapter', 'codex']);
  const first = init();
  await first.waitFor('Write these changes?');
  await first.submit('y');
  await first.waitFor(/own transcript[\s\S]*\[y\/N\]/);
  await first.submit('yes');
  await first.waitForExit();
  expect(box.read(`${box.home}/.harnery.yaml`)).toBe('transcript: full\n');
  const second = init();
  await second.waitForExit();
  expect(second.screen()).not.toContain('transcript');
});
