import { describe, expect, test } from 'vitest';
import { everyOutput, linesMatching } from '../../support/every-output.ts';
import { agent, HOSTS, scratch } from '../../support/index.ts';
import {
  KEY_LINES,
  leakedPieces,
  noise,
  PRIVATE_KEY,
  secretlintFindings,
  TOKENS,
  urlWith,
} from './fake-secrets.ts';

const PASSWORD = noise(14);
const OWN_SECRET = `ACME~${noise(12)}`;
const SECRETS = [TOKENS.github, TOKENS.anthropic, TOKENS.jwt, PASSWORD, OWN_SECRET, ...KEY_LINES];
const leaks = (text) => SECRETS.flatMap((secret) => leakedPieces(text, secret));

describe('Pasted credentials were stored', () => {
  test('none reaches the disk or any output, wherever it was pasted', async () => {
    const box = scratch();
    box.write('.harnery.yaml', "privacy:\n  redact_patterns: ['ACME~\\w+']\n");
    const short = `deploy with ${TOKENS.github} to ${urlWith(PASSWORD)} as ${OWN_SECRET}`;
    const pasted = `${short}\n${TOKENS.anthropic} ${TOKENS.jwt}\n${PRIVATE_KEY}`;
    expect(await secretlintFindings(pasted)).toHaveLength(4);

    const session = agent(box, 'claude-code', 'session-a', { env: { HARN_LOG: 'debug' } });
    box.git('checkout', '--quiet', '-b', `fix/${TOKENS.github}`);
    session.prompt(pasted);
    session.shell(`DB_PASSWORD=${PASSWORD} npm test -- ${OWN_SECRET}`, {
      output: `Error: ${pasted}`,
      exit: 1,
    });
    session.shell(`git push ${urlWith(PASSWORD)}`, { output: pasted, exit: 1 });
    session.edit(`${TOKENS.github}.txt`);
    session.edit('deploy.sh', pasted);
    session.checklist({ [short]: 'pending' });
    session.send('TaskCreated', { task_id: '7', task_subject: short });
    session.reply(pasted);
    const typed = [
      ['task', 'create', short],
      ['task', 'start', '1'],
      ['progress', 'add', 'todo', short],
      ['decision', 'add', short, '--why', short],
      ['pin', short],
      ['pin', '--project', short],
      ['checkpoint', 'create', short, '--note', pasted, '--include-diff', '--sensitivity', 'project'],
    ].map((args) => session.harn(args));
    const [{ capsule_id }] = box.capsules();
    typed.push(session.harn(['checkpoint', 'correct', capsule_id, '--next', short]));
    session.preCompact();
    box.commit(short, { 'other.txt': '' });
    const briefing = session.finishCompaction(pasted);
    expect(briefing).toContain(
      'deploy with [redacted] to https://[redacted]@db.internal.io/app as [redacted]',
    );

    const outputs = {
      briefing,
      typed: typed.join('\n'),
      mistake: box.tryHarn(['checkpoint', 'show', TOKENS.github]).stderr,
      ...(await everyOutput(box, capsule_id, 'deploy')),
      ...Object.fromEntries(box.files('.harnery').map((file) => [file, box.read(file)])),
    };
    expect(linesMatching(outputs, { test: (line) => leaks(line).length > 0 })).toEqual([]);
    expect(await secretlintFindings(Object.values(outputs).join('\n'))).toEqual([]);
  });

  test.each(HOSTS)('%s: one that lies across a cut leaves no half behind', (host) => {
    const box = scratch();
    const session = agent(box, host);
    // Every cut falls inside a token, at a different place in each, and what is left of it matches no pattern.
    const dense = (length, shift) => `${'.'.repeat(shift)}${`${TOKENS.github} `.repeat(length / 41)}`;
    for (const shift of [0, 13]) {
      session.prompt(dense(300_000, shift));
      session.shell(`npm test -- ${dense(5000, shift)}`, { output: `Error: ${dense(5000, shift)}`, exit: 1 });
      session.checklist({ [dense(1000, shift)]: 'pending' });
      session.reply(dense(20_000, shift));
    }
    const briefing = session.compact(dense(300_000, 0));
    expect(briefing).toContain('[redacted]');
    expect(leakedPieces(briefing + box.storedText(), TOKENS.github)).toEqual([]);
  });
});

test('ordinary names are kept, and never cost a checkpoint', () => {
  const box = scratch();
  const session = agent(box);
  const request = `Fix tokenizer.ts since ${box.git('rev-parse', 'HEAD')}; keep max_tokens: 4096`;
  session.prompt(request);
  for (const file of ['tokenizer.ts', 'secrets/password.ts']) session.edit(file);
  expect(session.compact()).toContain(request);
  expect(box.capsules()[0].repo.changed_files).toEqual(['secrets/password.ts', 'tokenizer.ts']);
});

describe('privacy settings', () => {
  const SETTINGS = {
    'record_prompts: false': /my plan/,
    'record_output: false': /their data/,
    "exclude_paths: ['clients/', '*.pem']": /acme\.csv|server\.pem/,
    "redact_patterns: ['(?i)project \\w+']": /Falcon/,
  };

  test.each(Object.entries(SETTINGS))(
    '%s hides its part and no other, also once the file breaks',
    (line, hidden) => {
      const box = scratch();
      const session = agent(box);
      const work = () => {
        session.prompt('Follow my plan');
        session.shell('npm test', { output: 'Error: their data', exit: 1 });
        session.edit('clients/acme.csv');
        session.edit('keys/server.pem');
        session.reply('Project Falcon is under way');
        return session.compact('The user said: follow my plan');
      };
      box.write('.harnery.yaml', `privacy:\n  ${line}\n`);
      const briefing = work();
      for (const pattern of Object.values(SETTINGS))
        expect(pattern.test(briefing), pattern).toBe(pattern !== hidden);
      session.harn(['checkpoint', 'create', '--include-diff']);

      box.write('.harnery.yaml', 'privacy: [\n');
      expect(work() + box.storedText()).not.toMatch(hidden);
    },
  );

  test('a path that is excluded after it was edited stays out of later checkpoints, shared ones too', () => {
    const box = scratch();
    const session = agent(box);
    session.edit('clients/acme.csv');
    session.tool('mcp__files__write_file', { path: 'clients/acme.csv' }, 'Written');
    box.write('.harnery.yaml', 'privacy:\n  exclude_paths: [clients/]\n');
    session.harn(['checkpoint', 'create', '--sensitivity', 'project']);
    const [shared] = box.files('.harnery/shared');
    expect(box.read(shared) + JSON.stringify(box.capsules())).not.toContain('acme');
  });

  test('a file moved out of an excluded folder does not give its old name away', () => {
    const box = scratch();
    box.commit('Add a client', { 'clients/acme.csv': 'a,b\n' });
    box.write('.harnery.yaml', 'privacy:\n  exclude_paths: [clients/]\n');
    box.git('mv', 'clients/acme.csv', 'sample.csv');
    box.harn(['checkpoint', 'create', '--include-diff']);
    expect(box.capsules()[0].repo.changed_files).toEqual(['sample.csv']);
    expect(box.storedText()).not.toContain('acme');
  });
});

test('a shared copy is all that Git sees, and has no prompt, pin or path of this machine', () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('My private request');
  session.harn(['pin', 'My private rule']);
  session.edit('../outside.txt');
  const note = `See ${box.repo}/src/a.ts, ${box.home}/notes and /Users/ann/b.ts for /api/v1/users`;
  session.harn(['checkpoint', 'create', '--note', note, '--sensitivity', 'project']);
  const [shared] = box.files('.harnery/shared');
  expect(box.git('status', '--porcelain', '--untracked-files=all')).toBe(`?? ${shared}`);
  expect(JSON.parse(box.read(shared)).report.notes).toEqual([
    'See src/a.ts, ~/notes and [path] for /api/v1/users',
  ]);
  expect(box.read(shared)).not.toMatch(/My private|outside|harn-test/);
});
