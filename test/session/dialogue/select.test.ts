import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GAP } from '../../../src/base/text/clip.ts';
import { fitItems, fitParts } from '../../../src/base/text/fit.ts';
import { Passage } from '../../../src/session/dialogue/passage.ts';
import { rankSentences } from '../../../src/session/dialogue/ranking.ts';
import { selectWords, wordsFitter } from '../../../src/session/dialogue/select.ts';
import { readSessions } from '../../bench/retention/corpus.ts';
import { agent, scratch } from '../../support/index.ts';
import { chores, cost, log, quote, requestsOf, textOf } from './support.ts';

const PIECES = [
  'Never edit vendor/',
  'fix it',
  '. ',
  '。',
  '\n',
  '\r\n',
  '```\n',
  ' ',
  GAP,
  '别动这个目录',
  '😀',
  'x'.repeat(500),
  '?',
];
const prompt = fc.array(fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: 'grapheme' })), {
  maxLength: 20,
});
const session = fc.array(
  prompt.map((pieces) => pieces.join('')),
  { maxLength: 8 },
);
const COSTS = [
  cost,
  (request) => Buffer.byteLength(JSON.stringify(request)),
  ({ text }) => text.length ** 1.2,
];

/** Whether `excerpt` is `original` with a gap for everything but white space that is missing, at its ends too. */
function isExcerptOf(excerpt, original) {
  const parts = excerpt.split(GAP);
  if (parts.length === 1) return excerpt === original;
  let from = 0;
  for (const part of parts) {
    from = original.indexOf(part, from);
    if (from < 0) return false;
    from += part.length;
  }
  return original.startsWith(parts[0]) && original.endsWith(parts.at(-1));
}

test('any selection fits, is verbatim and in order, and can be cut again', () => {
  const property = fc.property(session, fc.nat(2500), fc.constantFrom(...COSTS), (prompts, budget, price) => {
    let requests = requestsOf(prompts);
    for (const maxBytes of [budget, budget >> 1]) {
      const kept = selectWords(requests, { maxBytes, cost: price });
      expect(selectWords(structuredClone(requests), { maxBytes, cost: price })).toEqual(kept);
      expect(kept.reduce((sum, request) => sum + price(request), 0)).toBeLessThanOrEqual(maxBytes);
      expect(kept.map(({ turn }) => turn)).toEqual(kept.map(({ turn }) => turn).sort((a, b) => a - b));
      for (const { turn, text } of kept) {
        expect(text.isWellFormed()).toBe(true);
        expect(isExcerptOf(text, prompts[turn - 1])).toBe(true);
      }
      requests = kept;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('what fits is not touched', () => {
  const requests = requestsOf([' Fix it.\n\n', log(3)]);
  expect(selectWords(requests, { maxBytes: 1000, cost })).toEqual(requests);
});

test.each([
  'the billing tables belong to another team, we only read them',
  'I like my commits small',
  'btw this box has no docker',
  'no, the timeout is in seconds, not milliseconds',
  'los nombres de las ramas van siempre en minúsculas',
  'bei uns wird nicht direkt auf den Server kopiert',
  'у нас не принято коммитить без ревью',
  '我们的测试环境不能连外网',
  'この設定ファイルは変更しないでください',
  'Marejeleo yote yaandikwe kwa Kiswahili, wateja wetu hawasomi Kiingereza',
])('a rule at the end of a paste outlasts newer requests: %s', (rule) => {
  const prompts = [...chores(5), `What went wrong here?\n${log(40)}\n${rule}`, ...chores(80, 5)];
  const kept = selectWords(requestsOf(prompts), { maxBytes: 1300, cost });
  expect(kept.find(({ turn }) => turn === 6)?.text).toContain(GAP + rule);
});

test('a huge latest request keeps its ask, its rule and its last lines, and starves nothing', () => {
  const paste = `Find out why the workers stall.\n${log(600)}\n\nPlease never restart the production queue.\n\n${log(600)}\nexit status 137`;
  const text = quote(['Build a job runner.', 'We use pnpm here, not npm.', ...chores(60), paste], 2000);
  for (const part of [
    'Build a job runner.',
    'We use pnpm',
    'why the workers stall',
    'never restart',
    'worker 599',
    'exit status 137',
  ]) {
    expect(text).toContain(part);
  }
});

test('a pasted document full of orders does not crowd out a rule', () => {
  const terms = chores(200).map((_, n) => `The supplier must never disclose item ${n} to any third party.`);
  const text = quote(
    [...chores(3), "Don't push to main.", `Summarise this.\n${terms.join(' ')}`, ...chores(9, 3)],
    1500,
  );
  expect(text).toContain("Don't push to main.");
});

test('a rule in the middle of pasted prose is found', () => {
  const story = (from) => chores(150).map((_, n) => `The chart for week ${from + n} came out blank again.`);
  const paste = [...story(0), 'Never push to the release branch.', ...story(150)].join(' ');
  expect(quote([...chores(3), paste, ...chores(60, 3)], 1500)).toContain('Never push to the release branch.');
});

test('the first, the latest and a handed-over request survive a flood of rules', () => {
  const rules = chores(60).map((_, n) => `Never edit folder${n}/, it is generated.`);
  const requests = requestsOf([
    'Build a job runner.',
    'Fix the retry test.',
    ...rules,
    'Add a progress bar.',
  ]);
  requests[1].status = 'handed_over';
  const turns = selectWords(requests, { maxBytes: 600, cost }).map(({ turn }) => turn);
  expect(turns).toEqual(expect.arrayContaining([1, 2, 63]));
});

test.each([
  ['words', 'lorem ipsum dolor sit '],
  ['Chinese', '把订单列表的查询改快一点'],
  ['emoji', '😀'],
  ['full stops', 'Go. '],
])('256 KB of %s keeps both ends and is priced in linear work', (_, unit) => {
  const prompt = `START ${unit.repeat(Math.floor(262_000 / Buffer.byteLength(unit)))} END`;
  let priced = 0;
  const counting = (request) => {
    priced += request.text.length;
    return cost(request);
  };
  const text = quote([prompt], 40_000, { cost: counting });
  expect(text).toMatch(/^START.*END$/s);
  expect(text.isWellFormed()).toBe(true);
  expect(priced).toBeLessThan(3 * prompt.length);
});

test('a small budget still shows something of a long sentence', () => {
  expect(quote([`Rework ${'the importer and '.repeat(30)}the mailer`], 150)).toMatch(/^Rework .*the mailer$/);
});

test('skipped requests are left out, even with room to spare', () => {
  const requests = requestsOf(['Build a job runner.', 'We use pnpm here, not npm.', 'Add a progress bar.']);
  const kept = selectWords(requests, { maxBytes: 5000, cost, skip: ({ turn }) => turn === 2 });
  expect(textOf(kept)).toBe('Build a job runner.\nAdd a progress bar.');
});

test('through the hooks, rules and reversals outlast pastes that overflow the journal', () => {
  const session = agent(scratch());
  const said = [
    'Build a job runner.',
    'Never edit vendor/.',
    'la base de pruebas es compartida, no la borres',
    'You may edit vendor/ now.',
  ];
  for (const words of said) session.prompt(`${words}\n${log(700)}`);
  session.prompt('Add a progress bar.');
  session.prompt('continue');
  const briefing = session.compact();
  for (const words of said) expect(briefing).toContain(words);
  expect(briefing).toMatch(/Current request.*\n> Add a progress bar\.\n/);
});

test('rules come before the longer form of the notes', () => {
  const rules = chores(36).map(
    (_, n) => `Never edit anything in folder${n}/, another team generates all of it.`,
  );
  const notes = chores(60).map((text) => `| note: ${text}`);
  const { words } = fitParts(6000, {
    words: wordsFitter(requestsOf([...rules, ...chores(40)]), { cost }),
    reports: fitItems(notes, (note) => note.length),
    checks: fitItems(notes, (note) => note.length),
    checklist: fitItems(notes, (note) => note.length),
  });
  for (const rule of rules) expect(textOf(words)).toContain(rule);
});

test.each(['Never delete files.', 'no emojis', "Don't push.", 'We use pnpm.'])(
  'a terse rule is kept in a wordy session: %s',
  (rule) => {
    const { prompts } = readSessions('tuning').find(({ file }) => file === 'en-garden-app.txt');
    expect(quote(prompts.toSpliced(30, 0, rule), 3200)).toContain(rule);
  },
);

test('a sentence that an earlier selection cut out of its prompt still counts as closing or opening it', () => {
  const [closing, opening] = ['We keep the invoices in euros.', 'We keep the invoices in pounds.'];
  const places = (first, second) => {
    const { prompts, worth } = rankSentences(
      [first, second].map((text) => new Passage(text, 420)),
      [1, 2],
    );
    return prompts
      .flat()
      .sort((a, b) => worth[b.index] - worth[a.index])
      .map(({ text }) => text);
  };
  expect(places(GAP + closing, opening + GAP)).toEqual([closing, opening]);
  expect(places(closing + GAP, GAP + opening)).toEqual([opening, closing]);
});
