import { describe, expect, test } from 'vitest';
import { agent, bytes, scratch } from '../support/index.ts';

/** A stand-in host that keeps its arguments and environment. */
function fakeHost(box, program) {
  box.program(program, `printf '%s\\0' "$@" > "$HOME/args"; env > "$HOME/env"; echo host ran`);
  return () => ({
    args: box.read(`${box.home}/args`).split('\0').slice(0, -1),
    env: box.read(`${box.home}/env`),
  });
}

/** Hands over to a stand-in host that fires the heir's SessionStart hook, and gives what the hook printed. */
function startedByHandoff(box, heir, program) {
  box.write('../home/start.json', JSON.stringify(heir.payload('SessionStart', { source: 'startup' })));
  box.program(
    program,
    `printf %s "$2" > "$HOME/prompt"; (${heir.command('SessionStart')}) < "$HOME/start.json"`,
  );
  return box.harn(['handoff', '--to', heir.host]);
}

function atWork(box, host = 'claude-code') {
  const session = agent(box, host);
  session.prompt('Add retries. Never edit vendor/');
  session.edit('src/client.ts');
  return session;
}

describe.each([
  ['claude-code', 'codex', 'codex'],
  ['codex', 'claude-code', 'claude'],
])('from %s to %s', (from, to, program) => {
  test('launches a huge, hostile session as bounded text that is neither shell nor flag', () => {
    const box = scratch();
    const session = agent(box, from);
    const launched = fakeHost(box, program);
    for (let turn = 0; turn < 3; turn++)
      session.prompt(`--help "it's" $(touch ran) \`touch ran\` ${`word${turn} `.repeat(17_000)}`);
    expect(session.harn(['handoff', '--to', to])).toBe('host ran\n');
    const { args, env } = launched();
    expect(args).toEqual([
      '--',
      expect.stringMatching(`^harn: checkpoint ${box.capsules().at(-1).capsule_id}`),
    ]);
    expect(args[1]).toContain(`--help "it's" $(touch ran)`);
    expect(bytes(args[1])).toBeLessThanOrEqual(16_000);
    expect(box.exists('ran')).toBe(false);
    expect(env).not.toContain('session-a');
  });

  test('the new session gets no offer, inherits the work, and does not take the briefing for the user', () => {
    const box = scratch();
    atWork(box, from).hitLimit();
    const heir = agent(box, to, 'session-b');
    expect(startedByHandoff(box, heir, program)).toBe('');
    expect(heir.status().phase).toBe('observing');
    heir.prompt(box.read('../home/prompt'));
    heir.preCompact();
    expect(box.capsules().at(-1)).toMatchObject({
      session: { session_id: 'session-b' },
      work: { requests: [{ text: 'Add retries. Never edit vendor/' }], touched_files: ['src/client.ts'] },
    });
  });
});

test('offers no older work either to a session that was handed a live one', () => {
  const box = scratch();
  const older = agent(box, 'claude-code', 'older');
  older.prompt('Something else');
  older.end();
  atWork(box);
  expect(startedByHandoff(box, agent(box, 'codex', 'session-b'), 'codex')).toBe('');
  expect(agent(box, 'codex', 'session-c').start()).toContain('Something else');
});

test("--print starts nothing, and takes the stream's latest work once its session has ended", () => {
  const box = scratch();
  atWork(box).end();
  fakeHost(box, 'codex');
  const briefing = box.harn(['handoff', '--to', 'codex', '--print']);
  expect(briefing).toMatch(/^harn: checkpoint [\s\S]*Never edit vendor\/[\s\S]*src\/client\.ts/);
  expect(box.exists(`${box.home}/args`)).toBe(false);

  const heir = agent(box, 'codex', 'session-b');
  heir.prompt(`${briefing}\nStart with the tests`);
  heir.prompt(`harn: checkpoint ${box.capsules()[0].capsule_id} looks wrong`);
  heir.preCompact();
  expect(
    box
      .capsules()
      .at(-1)
      .work.requests.map(({ text }) => text),
  ).toEqual([
    'Add retries. Never edit vendor/',
    'Start with the tests',
    expect.stringContaining('looks wrong'),
  ]);
});

test('a briefing whose checkpoint is not here is still not recorded', () => {
  const box = scratch();
  agent(box).prompt(`harn: checkpoint ${'0'.repeat(26)}, "From afar"\n\n> foreign words`);
  expect(box.storedText()).not.toContain('foreign words');
});

test('a host that is missing or fails gives a clear error, and the work is still offered', () => {
  const box = scratch();
  atWork(box).hitLimit();
  const missing = box.tryHarn(['handoff', '--to', 'codex'], { env: { PATH: box.bin } });
  expect(missing).toMatchObject({ status: 1, stderr: expect.stringContaining('`codex` is not on PATH') });
  box.program('codex', 'exit 7');
  const { status, stderr } = box.tryHarn(['handoff', '--to', 'codex']);
  const resume = `harn resume ${box.capsules().at(-1).capsule_id}`;
  expect([status, stderr]).toEqual([1, expect.stringMatching(`exit 7[\\s\\S]*${resume}`)]);
  expect(agent(box, 'codex', 'session-b').start()).toContain(resume);
});

test('asks which of two live sessions, and takes --session', () => {
  const box = scratch();
  atWork(box);
  agent(box, 'claude-code', 'session-b').prompt('Tune the cache');
  expect(box.tryHarn(['handoff', '--to', 'codex', '--print']).stderr).toContain('--session');
  const { briefing } = box.json(['handoff', '--to', 'codex', '--session', 'session-b']);
  expect(briefing).toContain('Tune the cache');
  expect(briefing).not.toContain('vendor');
});

test.each([[[]], [['--print']], [['--to', 'cursor']], [['sav']], [['save', '--to', 'codex']]])(
  'refuses `handoff %j`',
  (args) => {
    const box = scratch();
    expect(box.tryHarn(['handoff', ...args])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('claude-code'),
    });
    expect(box.capsules()).toEqual([]);
  },
);

test('leaves Ctrl-C to the host, and takes quitting that way for no failure', () => {
  const box = scratch();
  box.program('codex', 'kill -INT $PPID; echo still here; kill -INT $$');
  expect(box.tryHarn(['handoff', '--to', 'codex'])).toEqual({
    status: 0,
    stdout: 'still here\n',
    stderr: '',
  });
});
