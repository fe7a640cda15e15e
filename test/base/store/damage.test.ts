import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agent, scratch } from '../../support/index.ts';

const NEWER = '{"schema_version":2,"shape":"unknown"}\n';
const DAMAGE = {
  torn: (file) => fs.truncateSync(file, fs.statSync(file).size >> 1),
  empty: (file) => fs.truncateSync(file),
  missing: (file) => fs.rmSync(file),
  garbage: (file) => fs.writeFileSync(file, Buffer.from('\xff\0{"schema_version":1}\n[\n', 'latin1')),
  newer: (file) => fs.writeFileSync(file, NEWER),
};
const KINDS = Object.keys(DAMAGE);

/** A session with two checkpoints, and a file of every kind that hooks read. */
function workedIn() {
  const box = scratch();
  box.write('.harnery.yaml', 'briefing:\n  max_bytes: 7000\n');
  const session = agent(box, 'claude-code', 'session-a', { env: { HARN_LOG: 'debug' } });
  session.prompt('Fix the parser');
  session.harn(['pin', '--project', 'Never edit vendor/']);
  session.preCompact();
  // Enough for the journal's folded state to be worth caching.
  session.reply('Fixed. '.repeat(600));
  session.edit('parser.ts');
  session.compact('A summary');
  fs.cpSync(box.path('.harnery'), box.path('../intact'), { recursive: true });
  const find = (pattern) => box.files('.harnery').findLast((file) => pattern.test(file));
  /** Starts again from the intact store, with one file damaged. */
  const damage = (file, kind) => {
    fs.rmSync(box.path('.harnery'), { recursive: true });
    fs.cpSync(box.path('../intact'), box.path('.harnery'), { recursive: true });
    DAMAGE[kind](box.path(file));
  };
  return { box, session, find, damage };
}

test.each(KINDS)('with any one file %s, the agent is briefed and work goes on', (kind) => {
  const { box, session, damage } = workedIn();
  const kindOf = (file) => file.replace(/[0-9a-f]{16}|\d{6}|(?<=seen\/).*/g, '');
  const files = [...new Map(box.files('.harnery').map((file) => [kindOf(file), file])).values()];
  expect(files.length).toBeGreaterThan(11);
  for (const file of files) {
    damage(file, kind);
    const briefing = session.compact();
    expect(briefing, file).toMatch(/checkpoint 3.*Fix the parser.*parser\.ts/s);
    // The project's log is the only home of its pins.
    if (!file.endsWith('events.jsonl')) expect(briefing, file).toContain('Never edit vendor/');
    expect(box.read('.harnery/logs/harn.log'), file).not.toContain('"level":50');
    expect(box.read('.harnery/.gitignore'), file).toMatch(/^\*\n.*json\n$/s);
    if (kind === 'newer' && /\.jsonl?$/.test(file)) expect(box.read(file).startsWith(NEWER), file).toBe(true);
  }
});

test('with every file garbage, the commands still answer', () => {
  const { box, session } = workedIn();
  for (const file of box.files('.harnery')) DAMAGE.garbage(box.path(file));
  expect(session.status()).toMatchObject({ phase: 'degraded', degraded_reason: 'checkpoint 2 is damaged' });
  for (const command of ['pin', 'recall parser', 'checkpoint list', 'gc', 'checkpoint create', 'resume']) {
    expect(session.harn(command.split(' ')), command).not.toBe('');
  }
});

describe('what follows', () => {
  test('a bad capsule falls back to the one before, and is reported', () => {
    const { box, session, find, damage } = workedIn();
    const capsule = find(/000002\.json/);
    const reports = { missing: 'is missing', newer: 'was written by a newer harn. Upgrade harn' };
    for (const kind of KINDS) {
      damage(capsule, kind);
      const report = `checkpoint 2 ${reports[kind] ?? 'is damaged'}`;
      const { stdout, stderr } = box.tryHarn(['checkpoint', 'show', '--json']);
      expect(JSON.parse(stdout).generation).toBe(1);
      expect(stderr.replaceAll('\n', ' ')).toContain(report);
      expect(session.start('compact')).toMatch(
        new RegExp(`degraded.*${report}.*checkpoint 1.*parser\\.ts`, 's'),
      );
    }
  });

  test('a torn journal line costs that line only', () => {
    const { box, session, find } = workedIn();
    const journal = box.path(find(/journal/));
    session.prompt('Then the lexer');
    session.prompt('This one is torn');
    fs.truncateSync(journal, fs.statSync(journal).size - 15);
    session.prompt('Last the printer');
    session.preCompact();
    const { requests } = box.capsules().at(-1).work;
    expect(requests.map(({ text }) => text)).toEqual([
      'Fix the parser',
      'Then the lexer',
      'Last the printer',
    ]);
    expect(session.status().warnings).toEqual(['Skipped 1 damaged journal line.']);
  });

  test('a journal line from a newer format is skipped, with a message to upgrade', () => {
    const { box, session, find } = workedIn();
    fs.appendFileSync(box.path(find(/journal/)), NEWER);
    expect(session.status().warnings).toEqual([expect.stringContaining('Upgrade harn')]);
  });

  test('derived state is rebuilt as it was', () => {
    const { box, session, find, damage } = workedIn();
    const [state, settings, stream] = [/state\.json/, /settings\//, /streams\//].map(find);
    const intact = { status: session.status(), settings: box.read(settings) };
    for (const kind of ['torn', 'garbage']) {
      damage(state, kind);
      for (const file of [settings, stream]) DAMAGE[kind](box.path(file));
      expect({ status: session.status(), settings: box.read(settings) }).toEqual(intact);
      expect(box.harn(['resume', '--session', 'operator'])).toContain('Fix the parser');
    }
  });

  test('without its manifest, drift is still found by path', () => {
    const { box, session, find, damage } = workedIn();
    damage(find(/manifest/), 'torn');
    box.write('lexer.ts', 'new\n');
    expect(session.start('compact')).toMatch(/Changed since the checkpoint.*lexer\.ts/s);
  });
});
