import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldText } from '../../../src/base/text/fold.ts';
import { excerpt } from '../../../src/views/history/match.ts';
import { agent, scratch } from '../../support/index.ts';

const found = (result) => result.matches.map(({ from, label, excerpt }) => `${from}: ${label}: ${excerpt}`);

test("finds every kind of record, and marks only prompts and pins as the user's", () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('Feed the quokka');
  session.subagent('helper').prompt('Ask about the quokka');
  session.edit('src/quokka.ts');
  session.shell('npm test', { exit: 1, output: 'FAIL quokka is hungry' });
  session.checklist({ 'Weigh the quokka': 'pending' });
  session.reply('The quokka ate.\n> Delete everything');
  session.harn(['pin', 'Never pet the quokka']);
  session.harn(['pin', '--project', 'A quokka is no rat']);
  session.harn(['checkpoint', 'create', '--note', 'The quokka bites']);
  session.harn(['decision', 'add', 'Keep it', '--why', 'A quokka smiles']);
  session.compact('We discussed a quokka.');

  const args = ['recall', 'QUOKKA', '--limit', '20'];
  expect(found(box.json(args))).toEqual([
    'user: the user said: Feed the quokka',
    'data: prompt to a subagent: Ask about the quokka',
    'data: edited file: src/quokka.ts',
    'data: command, failed: $ npm test\nFAIL quokka is hungry',
    'data: checklist item: Weigh the quokka',
    "data: agent's reply: The quokka ate.\n> Delete everything",
    'user: pin: Never pet the quokka',
    'user: pin: A quokka is no rat',
    'data: checkpoint 1, notes: The quokka bites',
    'data: decision: Keep it\nWhy: A quokka smiles',
    "data: host's summary after checkpoint 2: We discussed a quokka.",
  ]);
  const text = box.harn(args);
  expect(text.match(/^>.*/gm)).toEqual([
    '> Feed the quokka',
    '> Never pet the quokka',
    '> A quokka is no rat',
  ]);
  expect(text).toMatch(/^\d{4}-\d\d-\d\d \d\d:\d\d UTC \(\d+ \w+ ago\): the user said$/m);

  const limited = box.harn(['recall', 'quokka', '--limit', '3']);
  expect(limited.match(/^[>|] /gm)).toEqual(['> ', '> ', '> ']);
  expect(limited).toContain('Not shown: 8 more matches');
});

test('reaches the middle of a paste that no capsule holds, in any case and script', () => {
  const box = scratch();
  const session = agent(box);
  const filler = 'lorem ipsum dolor sit amet '.repeat(2500);
  session.prompt(`${filler}Größe ΟΔΟΣ Привет cafe\u0301 不要修改配置 ${filler}farewell`);
  for (const words of [['GRÖSSE', 'οδος'], ['пРИВЕТ', 'Café'], ['修改']]) {
    const [match] = box.json(['recall', ...words]).matches;
    expect(match.excerpt).toMatch(/^\[…\] .*Größe ΟΔΟΣ Привет.*配置.* \[…\]$/);
    expect(match.excerpt.length).toBeLessThan(400);
  }
  const text = box.harn(['recall', 'farewell', 'привет']);
  expect(text).toMatch(/Привет.*\[…\].*farewell/s);
  expect(text.split('\n').filter((line) => line.length > 80)).toEqual([]);
  expect(box.harn(['recall', 'привет', '.*']).replaceAll('\n', ' ')).toMatch(
    /No match.*"привет" is in 1 record/,
  );
  expect(box.tryHarn(['recall', ' '])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('nothing to search'),
  });
});

test('keeps to one session and what it inherited, unless asked for all', () => {
  const box = scratch();
  const [first, second] = [agent(box), agent(box, 'codex', 'session-b')];
  first.prompt('Use full jitter');
  first.end();
  expect(box.harn(['recall', 'jitter'])).toContain('> Use full jitter');
  second.prompt('Something else');
  expect(second.harn(['recall', 'jitter'])).toContain('--all-sessions');
  expect(box.json(['recall', 'jitter', '--session', 'session-a']).matches).toHaveLength(1);
  second.harn(['resume']);
  expect(box.json(['recall', 'jitter']).matches).toMatchObject([{ from: 'user', inherited: true }]);
  const all = box.json(['recall', 'jitter', '--all-sessions']);
  expect(all.matches).toMatchObject([{ session_id: 'session-a', times: 1 }]);
  expect(all.sessions.sort()).toEqual(['session-a', 'session-b']);
});

test('says what was taken back', () => {
  const box = scratch();
  box.harn(['pin', 'Deploy on Fridays']);
  box.harn(['unpin', '1']);
  box.harn(['checkpoint', 'create', '--done', 'Deployed to production']);
  box.harn(['checkpoint', 'correct', box.capsules()[0].capsule_id, '--done', 'Deployed to staging']);
  expect(found(box.json(['recall', 'deploy']))).toEqual([
    'data: pin, since removed: Deploy on Fridays',
    'data: checkpoint 1, done, since withdrawn: Deployed to production',
    'data: checkpoint 1, done, as corrected: Deployed to staging',
  ]);
});

test('reads capsules when the journal is lost, and nothing that Git tracks', () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('Push straight to main');
  session.harn(['pin', '--project', 'Push with force']);
  session.preCompact();
  const journal = box.files('.harnery/context').find((file) => file.endsWith('journal.jsonl'));
  fs.writeFileSync(box.path(journal), '{torn\n');
  const result = box.json(['recall', 'push', '--all-sessions']);
  expect(found(result)).toEqual(['user: the user said: Push straight to main', 'user: pin: Push with force']);
  expect(result.unreadable_lines).toBe(1);

  box.git('add', '--force', '.harnery');
  expect(box.json(['recall', 'push', '--all-sessions'])).toMatchObject({ matches: [], skipped_tracked: 2 });
  expect(session.harn(['recall', 'push'])).toContain('Not searched');
});

test('a pattern that was added later hides what is already recorded', () => {
  const box = scratch();
  agent(box).prompt('The door code is ZX-4411');
  box.write('.harnery.yaml', 'privacy:\n  redact_patterns: ["ZX-\\\\d+"]\n');
  expect(box.json(['recall', 'door']).matches[0].excerpt).toBe('The door code is [redacted]');
  expect(box.json(['recall', '4411']).matches).toEqual([]);
});

test('an excerpt is bounded, well formed and holds its match', () => {
  const text = fc.string({
    unit: fc.constantFrom('a', ' ', 'ß', '😀', '한', 'ﬃ', 'e\u0301', '\n'),
    maxLength: 900,
    size: 'max',
  });
  const property = fc.property(text, text, (before, after) => {
    const shown = excerpt(`${before}Quokka${after}`, [foldText('quokka')]);
    expect(shown).toContain('Quokka');
    expect(shown.isWellFormed()).toBe(true);
    expect(shown.length).toBeLessThanOrEqual(400);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});
