import { expect, test } from 'vitest';
import { agent, bytes, scratch } from '../../support/index.ts';
import { askQuestion, finished, limited, offer, resumedSession, started } from './support.ts';

const unwrapped = (text) => text.replace(/\s+/g, ' ');

test('every command means the unfinished work, past a finished session and a question, and says so', () => {
  const box = scratch();
  limited(box, 'retry', 'Add retries');
  finished(box, 'typo', 'Fix a typo');
  askQuestion(box);
  expect(offer(box)).toMatch(/^[^\n]*"Add retries"[^\n]*$/);
  for (const command of [
    'status',
    'brief',
    'resume',
    'timeline',
    'recall retries',
    'checkpoint status',
    'checkpoint show',
    'checkpoint show --briefing',
    'handoff --to codex --print',
    'pin Use tabs',
    'pin',
    'unpin 1',
    'handoff save notes',
    'checkpoint Halfway',
  ]) {
    const { status, stdout, stderr } = box.tryHarn(command.split(' '));
    expect([command, status, unwrapped(stdout + stderr)]).toEqual([
      command,
      0,
      expect.stringMatching(/Work:? "?Add retries|^harn: checkpoint \w+, "Add retries"/),
    ]);
  }
  box.harn(['export', '--include-prompts']);
  expect(box.read('AGENTS.md')).toContain('Add retries');
  expect(offer(box), 'reading the work does not take it over').toContain('Add retries');
  expect(box.tryHarn(['forget', '--yes']).status).toBe(1);
});

test('a report and a pin typed after the agent has quit join its work', () => {
  const box = scratch();
  finished(box, 'retry', 'Add retries');
  box.harn(['checkpoint', 'Half done', '--next', 'Wire the flags']);
  box.harn(['pin', 'Never edit vendor/']);
  const next = agent(box, 'codex', 'next');
  expect(next.start()).toContain('"Add retries - Half done"');
  next.harn(['resume']);
  expect(next.compact()).toMatch(/Never edit vendor.*Add retries.*Wire the flags.*retry\.ts/s);
});

test("a report for another task, or for the person's own session, does not", () => {
  const box = scratch();
  for (const title of ['Retries', 'Docs']) box.harn(['task', 'create', title]);
  box.harn(['task', 'start', '1']);
  limited(box, 'retry', 'Add retries');
  box.harn(['checkpoint', 'Outline', '--task', '2']);
  box.harn(['checkpoint', 'Mine', '--session', 'operator']);
  expect(box.capsules().map(({ session }) => session.session_id)).toEqual(['retry', 'operator', 'operator']);
});

test('a pin goes to the only live session however new, a report to the work, and with two live a write asks', () => {
  const box = scratch();
  limited(box, 'retry', 'Add retries');
  agent(box, 'codex', 'fresh').start();
  expect(box.harn(['pin', 'Be brief'])).toContain('session fresh');
  box.harn(['checkpoint', 'Half done']);
  expect(box.capsules().at(-1).session.session_id).toBe('retry');
  started(box, 'login', 'Add a login page');
  for (const command of [
    ['checkpoint', 'Which'],
    ['pin', 'Which'],
    ['handoff', '--to', 'codex', '--print'],
  ])
    expect(box.tryHarn(command)).toMatchObject({ status: 1, stderr: expect.stringMatching(/login.*fresh/s) });
  expect(box.json(['status']).work.session_id).toBe('login');
});

test('resume never picks its caller, gives the same answer twice, and leaves a busy session alone', () => {
  const box = scratch();
  const caller = started(box, 'caller', 'Carry on with the retries');
  expect(caller.harn(['brief'])).toMatch(/^harn: work state so far/);
  caller.compact();
  const taken = (...words) =>
    JSON.parse(caller.harn(['resume', ...words, '--json'])).latestCheckpoint?.sessionId;
  expect(taken()).toBeUndefined();
  limited(box, 'login', 'Add a login page');
  limited(box, 'retry', 'Add retries');
  expect(box.tryHarn(['resume', 'login']).stderr).toContain('no session inherited');
  expect([taken(), taken(), taken('retries')]).toEqual(['retry', 'retry', 'retry']);
  expect(caller.harn(['brief'])).not.toContain('login page');
});

test('resume takes words from a title or the content, and an id only as an id', () => {
  const box = scratch();
  const session = started(box, '7c1f09aa-52d4', 'Añadir reintentos for build 7ZZZ and 2fa');
  session.reply('The cause is the jitter.');
  session.end();
  limited(box, '7c1f09bb-52d4', 'Add a login page');
  askQuestion(box, 'question', 'Is there a login page?');
  for (const [words, id] of [
    ['REINTENTOS anadir', '7c1f09aa-52d4'],
    ['jitter', '7c1f09aa-52d4'],
    ['2fa', '7c1f09aa-52d4'],
    ['login page', '7c1f09bb-52d4'],
    ['7c1f09aa', '7c1f09aa-52d4'],
    ['question', 'question'],
  ])
    expect([words, resumedSession(box, words.split(' '))]).toEqual([words, id]);
  for (const [words, message] of [
    ['7ZZZ', 'No checkpoint has the id'],
    ['7c1f09', '2 sessions start with'],
    ['kubernetes', 'No work matches'],
  ])
    expect(box.tryHarn(['resume', words])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    });
  expect(box.json(['brief', '--session', '7c1f09aa']).session_id).toBe('7c1f09aa-52d4');
});

test('the offer names up to three unfinished pieces of work, latest first, within its budget', () => {
  const box = scratch();
  askQuestion(box);
  expect(offer(box)).toBe('');
  for (const name of ['one', 'two', 'three', 'four'])
    limited(box, name, `Feature ${name} ${'"長い" '.repeat(40)}`);
  const text = offer(box);
  expect(text.match(/Feature \w+/g)).toEqual(['Feature four', 'Feature three', 'Feature two']);
  expect(bytes(text)).toBeLessThanOrEqual(500);
  expect(resumedSession(box, [text.match(/`harn resume (\w+)`$/)[1]])).toBe('two');
});

test('sessions lists the work of every host, branch and worktree with its state', () => {
  const box = scratch();
  box.git('worktree', 'add', '--quiet', '-b', 'side', '../side');
  limited(box, 'retry', 'Add retries');
  finished(box, 'typo', 'Fix a typo', { host: 'codex', cwd: '../side' });
  started(box, 'cut', 'Rename the module').end();
  started(box, 'login', 'Add a login page');
  agent(box, 'codex', 'empty').start();
  expect(box.json(['sessions'])).toMatchObject([
    { title: 'Add a login page', state: 'live', files: ['login.ts'] },
    { title: 'Rename the module', state: 'interrupted' },
    {
      title: 'Fix a typo',
      state: 'finished',
      adapter: 'codex',
      stream: 'side',
      worktree: box.path('../side'),
    },
    { title: 'Add retries', state: 'limit', adapter: 'claude-code', stream: 'main' },
  ]);
  expect(box.harn(['sessions'])).toMatch(
    /^\* cut +Rename the module$.*finished, codex, side, in \.\.\/side, \d+ s ago.*stopped by a limit.*1 file: retry\.ts/ms,
  );
});

test('a run of questions buries nothing, and sessions shows the latest twenty with the unfinished work', () => {
  const box = scratch();
  limited(box, 'retry', 'Add retries');
  for (let number = 0; number < 21; number++) {
    const session = agent(box, 'claude-code', `question-${number}`);
    session.prompt('Is the limit over?');
    session.end();
  }
  expect(offer(box)).toContain('Add retries');
  expect(box.harn(['sessions'])).toMatch(/Add retries.*1 older session not shown/s);
  expect(box.json(['sessions', '--all'])).toHaveLength(22);
});

test('later work stays later when the clock steps back', () => {
  const box = scratch();
  box.write(
    '../slow-clock.cjs',
    `const Real = Date, now = () => Real.now() - 3600e3;
    globalThis.Date = class extends Real { constructor(...given) { super(...(given.length ? given : [now()])); } static now = now; };`,
  );
  const env = { NODE_OPTIONS: `--require ${box.path('../slow-clock.cjs')}` };
  limited(box, 'before', 'Earlier work');
  const later = agent(box, 'claude-code', 'after');
  // The installed command unsets NODE_OPTIONS.
  const installed = later.command.bind(later);
  later.command = (event) => installed(event).replace('--no-warnings', `$& ${env.NODE_OPTIONS}`);
  later.prompt('Later work');
  later.hitLimit();
  expect(box.capsules().map(({ session }) => session.session_id)).toEqual(['after', 'before']);
  expect(offer(box)).toMatch(/Later work.*Earlier work/s);
  expect(resumedSession(box, [], { env })).toBe('after');
});

test('work that was taken over is unfinished until its heir has worked on it', () => {
  const box = scratch();
  const first = started(box, 'first', 'Add retries');
  first.checklist({ 'Wire the flags': 'pending' });
  first.harn(['checkpoint', '--next', 'Document it']);
  first.hitLimit();
  const heir = agent(box, 'claude-code', 'heir');
  const stateAfter = (prompt, work) => {
    heir.prompt(prompt);
    work();
    heir.reply();
    heir.end();
    return box.json(['sessions']).find(({ session_id }) => session_id === 'heir').state;
  };
  expect(stateAfter('Load the retry work', () => heir.harn(['resume']))).toBe('interrupted');
  expect(stateAfter('What is left?', () => undefined)).toBe('interrupted');
  expect(stateAfter('Finish it', () => heir.edit('flags.ts'))).toBe('finished');
});

test('a question that hits the limit again buries nothing, and work with no recorded prompts is still found', () => {
  const box = scratch();
  box.write('.harnery.yaml', 'privacy: { record_prompts: false }');
  started(box, 'private', 'Add retries').end();
  box.write('.harnery.yaml', '');
  const cutOff = (prompt) => {
    const session = agent(box, 'claude-code', prompt);
    session.prompt(prompt);
    session.hitLimit();
    return resumedSession(box);
  };
  expect(['hello', 'what is a 429', 'Is the limit over?'].map(cutOff)).toEqual([
    'private',
    'private',
    'private',
  ]);
  expect(cutOff('Can you add a login page?')).toBe('Can you add a login page?');
});

test('under a bound task too, resume takes the unfinished work and never its caller', () => {
  const box = scratch();
  box.harn(['task', 'create', 'Retries']);
  box.harn(['task', 'start', '1']);
  limited(box, 'retry', 'Add retries');
  finished(box, 'typo', 'Fix a typo');
  const caller = started(box, 'caller', 'Look at the retries');
  caller.harn(['checkpoint', 'Mine']);
  expect(JSON.parse(caller.harn(['resume', '--json'])).latestCheckpoint.sessionId).toBe('retry');
});

test.each([[[]], [['--include-private']]])(
  'load_checkpoint chooses as resume does, with the flags %j',
  (flags) => {
    const box = scratch();
    for (const [id, ...report] of [
      ['login', 'The login page', '--next', 'Add OAuth'],
      ['typo', 'A typo'],
    ]) {
      finished(box, id, `Work on ${id}`);
      box.harn(['checkpoint', ...report, '--session', id, '--sensitivity', 'project']);
    }
    const load = (given) => {
      const params = { name: 'load_checkpoint', arguments: given };
      const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`;
      return JSON.parse(box.harn(['mcp', ...flags], { input })).result.content[0].text.split('\n')[0];
    };
    expect([load({}), load({ id: 'a typo' })]).toEqual([
      expect.stringContaining('The login page'),
      expect.stringContaining('A typo'),
    ]);
  },
);
