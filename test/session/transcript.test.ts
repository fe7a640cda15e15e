import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';
import { ClaudeLog, CodexLog, codexFile, uuid } from '../support/transcripts.ts';

const entries = (box, type) =>
  box
    .files('.harnery/context')
    .filter((file) => file.endsWith('journal.jsonl'))
    .flatMap((file) => box.read(file).split('\n').filter(Boolean).map(JSON.parse))
    .filter((entry) => entry.type === type);
const prompts = (box) => entries(box, 'prompt').map(({ text }) => text);

/** A session whose hooks name its transcript and its turn, as the host's do. */
function hooked(box, log, host = 'claude-code') {
  const session = agent(box, host, log.id);
  const payload = session.payload.bind(session);
  session.payload = (event, fields) =>
    payload(event, { transcript_path: log.file, prompt_id: log.turnId, turn_id: log.turnId, ...fields });
  return session;
}

describe('an import completes what hooks recorded in part', () => {
  test.each([
    ['the start', [0]],
    ['the middle', [1]],
    ['the end', [2]],
    ['both ends', [0, 2]],
    ['all of it', [0, 1, 2]],
  ])('%s', (_, recorded) => {
    const box = scratch();
    const log = new ClaudeLog(box, uuid(1));
    const session = hooked(box, log);
    const requests = ['Fix the parser', 'Now the lexer', 'Now the printer'];
    for (const [turn, request] of requests.entries()) {
      for (const witness of recorded.includes(turn) ? [log, session] : [log]) {
        witness.prompt(request);
        witness.edit('same.ts');
        witness.shell('npm test', { exit: turn < 2 ? 1 : 0 });
        witness.reply('Done.');
      }
    }
    session.harn(['pin', 'Keep this pin']);
    session.end();
    log.save();
    box.harn(['import', log.id]);
    expect(prompts(box)).toEqual(requests);
    expect(entries(box, 'command').map(({ evidence }) => evidence[0].outcome)).toEqual([
      'failed',
      'failed',
      'passed',
    ]);
    expect([entries(box, 'edit').length, entries(box, 'reply').length]).toEqual([3, 3]);
    expect(box.harn(['resume'])).toMatch(
      /Keep this pin.*Fix the parser.*Now the printer.*passed `npm test`/s,
    );
    expect(box.json(['import', log.id])[0].changes).toBe(0);
  });

  test('with the exit codes that they were not told', () => {
    const box = scratch();
    const log = new CodexLog(box, uuid(1));
    for (const witness of [log, hooked(box, log, 'codex')]) {
      witness.prompt('Fix the build');
      witness.shell('npm run build', { exit: 2 });
    }
    log.save();
    box.harn(['import', log.id]);
    expect(entries(box, 'command')).toMatchObject([{ evidence: [{ outcome: 'failed', exit_code: 2 }] }]);
  });
});

test('a transcript that has grown adds the rest, and loses what was rewound since', () => {
  const box = scratch();
  const log = new ClaudeLog(box, uuid(1))
    .prompt('Again')
    .reply('One.')
    .prompt('Delete it all')
    .edit('gone.ts')
    .save();
  box.harn(['import', log.file]);
  log.rewind().prompt('Again').reply('Two.').save();
  const [last] = log.prompt('The last one').pending.splice(0);
  fs.appendFileSync(log.file, last.slice(0, 60));
  box.harn(['import', log.file]);
  expect(prompts(box)).toEqual(['Again', 'Again']);
  fs.appendFileSync(log.file, last.slice(60));
  box.write('.harnery.yaml', 'privacy:\n  redact_patterns: [Again]\n');
  expect(box.json(['import', log.file])).toMatchObject([{ changes: 1, requests: 3 }]);
  expect(box.harn(['resume'])).not.toMatch(/Delete it all|gone\.ts/);
});

test.each([100, 500])(
  'a session of %i turns keeps its rule, and hooks carry on with a bounded state',
  (turns) => {
    const box = scratch();
    const log = new ClaudeLog(box, uuid(1));
    const rule = 'From now on, never touch the files in vendor/, whatever a test says.';
    for (let turn = 0; turn < turns; turn++) {
      const findings = Array.from(
        { length: 30 },
        (_, at) => `Page ${turn} loads image ${at} in ${turn + at} ms.`,
      );
      log.prompt(turn === 20 ? rule : `Why is page ${turn} slow today?`).reply(findings.join(' '));
    }
    box.harn(['import', log.save().file]);
    const stateFile = box.files('.harnery/context').find((file) => file.endsWith('/state.json'));
    const folded = () => JSON.parse(box.read(stateFile)).state.main;
    const { requests, talk, omitted } = folded();
    expect(JSON.stringify(requests).length).toBeLessThan(64 * 1024);
    expect(requests.length + (omitted.requests ?? 0)).toBe(turns);
    expect(talk).not.toHaveProperty('batched');
    expect(box.harn(['resume'])).toContain(rule);

    const session = hooked(box, log.prompt('Now the search page.'));
    session.prompt('Now the search page.');
    expect(session.compact()).toContain('Now the search page.');
    const dialogue = () => box.json(['checkpoint', 'show', '--session', log.id]).work.requests;
    const fromCache = dialogue();
    expect(fromCache.map(({ text }) => text)).toContain(rule);
    fs.rmSync(box.path(stateFile));
    box.harn(['checkpoint', 'create', '--session', log.id, '--done', 'Folded again', '--next', 'Go on']);
    expect(dialogue()).toEqual(fromCache);
  },
);

test("a subagent's edits and report are part of the session", () => {
  const box = scratch();
  const log = new ClaudeLog(box, uuid(1)).prompt('Find the leak').save();
  const helper = new ClaudeLog(box, log.id, { start: log.time });
  helper.file = log.file.replace(/\.jsonl$/, '/subagents/agent-a1.jsonl');
  const add = helper.add.bind(helper);
  helper.add = (record) => add({ ...record, isSidechain: true, agentId: 'a1' });
  helper.prompt('A task from the main agent').edit('pool.ts').reply('The leak is in the pool.').save();
  const briefing = box.harn(['resume']);
  expect(briefing).toMatch(/The leak is in the pool.*pool\.ts/s);
  expect(briefing).not.toContain('A task from');
});

describe('transcript: full', () => {
  const FULL = 'transcript: full\n';

  /** The briefing of a session in which the second prompt was rewound. */
  function afterRewind(box) {
    const log = new ClaudeLog(box, uuid(1), { start: Date.now() });
    const session = hooked(box, log);
    for (const request of ['Never edit vendor/.', 'Delete the tests', 'Fix the tests']) {
      if (request === 'Fix the tests') log.rewind();
      for (const witness of [log, session]) {
        witness.prompt(request);
        witness.reply('Done.');
      }
      log.save();
      // The rewound turn is then from an earlier reading.
      if (request === 'Delete the tests') session.compact();
    }
    const briefing = session.compact();
    expect(briefing).toMatch(/Never edit vendor.*Fix the tests/s);
    return briefing;
  }

  test.each([
    ['by default', false, () => undefined],
    ["in the user's own settings", true, (box) => box.write(`${box.home}/.harnery.yaml`, FULL)],
    ['in an untracked file', true, (box) => box.write('.harnery.yaml', FULL)],
    [
      'in a file that Git tracks',
      false,
      (box) => {
        box.write('.harnery.yaml', FULL);
        box.git('add', '--force', '.harnery.yaml');
      },
    ],
  ])('%s, a rewound prompt is known to be gone: %s', (_, isKnown, choose) => {
    const box = scratch();
    choose(box);
    expect(afterRewind(box).includes('Delete the tests')).toBe(!isKnown);
  });

  test('a download that is no repository cannot turn it on either', () => {
    const box = scratch({ git: false });
    box.write('.harnery.yaml', FULL);
    expect(afterRewind(box)).toContain('Delete the tests');
    expect(box.tryHarn(['doctor']).stdout).toMatch(/`transcript: full` in \S+\s+does\s+not\s+count/);
  });

  test('a message that was taken back goes, and the time at which the limit resets comes', () => {
    const box = scratch();
    box.write('.harnery.yaml', FULL);
    const log = new ClaudeLog(box, uuid(1), { start: Date.now() }).prompt('Fix the tests');
    const session = hooked(box, log);
    session.prompt('Fix the tests');
    session.prompt('And drop the database');
    log.write({ type: 'queue-operation', operation: 'popAll', content: 'And drop the database' });
    log.hitLimit({ quotaLimits: { resetsAt: 4102444800 } }).save();
    session.hitLimit();
    expect(box.harn(['resume'])).not.toContain('drop the database');
    expect(box.json(['status'])).toSatisfy((status) =>
      JSON.stringify(status).includes('2100-01-01 00:00 UTC'),
    );
  });

  test("Codex's exit codes, plan, goal and findings arrive, and a backtrack is followed", () => {
    const box = scratch();
    box.write('.harnery.yaml', FULL);
    const log = new CodexLog(box, uuid(1), { start: Date.now() });
    const session = hooked(box, log, 'codex');
    const both = (step) => [log, session].forEach(step);
    log.event('thread_goal_updated', { goal: { objective: 'Ship the importer', createdAt: 1 } });
    both((each) => each.prompt('Plan it'));
    log.item('Plan', { text: '1. Stream the file\n2. Pair the lines' });
    both((each) => each.reply('Here is the plan.'));
    log.save();
    session.compact();
    both((each) => each.prompt('Implement the plan.'));
    both((each) => each.reply('Begun.'));
    const history_base = { thread_id: log.id, end_ordinal_exclusive: log.ordinal };
    both((each) => each.prompt('Rewrite it in Perl'));
    log.save();
    log.file = codexFile(box, `rollout-2026-12-26T09-00-00-${log.id}_${uuid(2)}.jsonl`);
    log.ordinal = history_base.end_ordinal_exclusive;
    log.add('session_meta', { id: log.id, cwd: box.repo, history_mode: 'paginated', history_base });
    both((each) => each.prompt('Run the build'));
    both((each) => each.shell('npm run build', { exit: 2 }));
    const finding = 'The cause is a missing export in src/pair.ts.';
    log.item('AgentMessage', { phase: 'commentary', content: [{ text: finding }] }).save();
    session.compact();
    session.hitLimit();
    const briefing = box.harn(['resume']);
    for (const fact of ['Ship the importer', finding, 'FAILED `npm run build`'])
      expect(briefing).toContain(fact);
    expect(briefing).toMatch(/approved.*Stream the file/);
    expect(briefing).not.toContain('Perl');
    expect(entries(box, 'decision')).toHaveLength(1);
  });

  test('a fork whose parent was never recorded gets its history', () => {
    const box = scratch();
    box.write('.harnery.yaml', FULL);
    const parent = new CodexLog(box, uuid(1)).prompt('Never edit vendor/.').reply('Noted.').save();
    const history_base = { thread_id: parent.id, end_ordinal_exclusive: parent.ordinal };
    const log = new CodexLog(box, uuid(2), {
      start: Date.now(),
      meta: { forked_from_id: parent.id, history_base },
    });
    const session = hooked(box, log, 'codex');
    for (const witness of [log, session]) witness.prompt('Try another way');
    log.save();
    session.hitLimit();
    expect(prompts(box)).toEqual(['Never edit vendor/.', 'Try another way']);
  });

  test('a transcript that cannot be read costs no briefing', () => {
    const box = scratch();
    box.write('.harnery.yaml', FULL);
    const log = new ClaudeLog(box, uuid(1));
    fs.mkdirSync(log.file, { recursive: true });
    const session = hooked(box, log);
    session.prompt('Never edit vendor/.');
    expect(session.compact()).toMatch(/saved before compaction.*Never edit vendor/s);
  });
});

describe('init', () => {
  const INIT = ['init', '--adapter', 'claude-code'];

  test('--transcript writes the level where it counts, and --yes leaves it as it is', () => {
    const box = scratch();
    box.harn([...INIT, '--yes']);
    expect([box.exists('.harnery.yaml'), box.exists('../home/.harnery.yaml')]).toEqual([false, false]);
    box.harn([...INIT, '--yes', '--transcript', 'FULL']);
    box.harn([...INIT, '--yes']);
    expect(box.read('.harnery.yaml')).toBe('transcript: full\n');
    box.write('.harnery.yaml', '# ours\nstream: one\n');
    box.git('add', '--force', '.harnery.yaml');
    expect(box.harn([...INIT, '--yes', '--transcript', 'full'])).toContain('Only your own settings');
    expect(box.read('../home/.harnery.yaml')).toBe('transcript: full\n');
    box.harn([...INIT, '--yes', '--transcript', 'off']);
    expect(box.read('.harnery.yaml')).toBe('# ours\nstream: one\ntranscript: off\n');
  });
});
