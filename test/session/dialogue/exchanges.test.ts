import { expect, test } from 'vitest';
import { typedByUser } from '../../../adapters/machine-text.ts';
import { answeredPart } from '../../../src/session/dialogue/answered.ts';
import { gistOf } from '../../../src/session/dialogue/gist.ts';
import { selectWords } from '../../../src/session/dialogue/select.ts';
import { trimFitter } from '../../../src/session/dialogue/trim.ts';
import { currentWork } from '../../../src/session/journal/current-work.ts';
import { applyEntry } from '../../../src/session/journal/fold.ts';
import { initialSessionState } from '../../../src/session/journal/state.ts';
import { renderExchange } from '../../../src/views/briefing/exchange.ts';
import { chores } from './support.ts';

const narration = (amount) =>
  Array.from({ length: amount }, (_, n) => `Let me look at part ${n} as well.`).join('\n');
const OPTIONS = [
  narration(80),
  '1. Raise the timeout to ten minutes for now.\n2. Batch the export by tenant.\n3. Move the totals to SQLite.',
  narration(300),
  'Which one?',
].join('\n\n');
const LETTERED = `### Option A: Poll\nAsk every minute.\n\n### Option B: Push\nUse webhooks.\n\n1. Deploy\n2. Watch\n\nYour call.`;

test.each([
  [OPTIONS, '2', /^2\. Batch the export by tenant\..*Which one\?$/s],
  [OPTIONS, 'yes to 1+3', /^1\. Raise.*3\. Move the totals/s],
  [OPTIONS, 'the second one', /^2\. Batch/],
  [OPTIONS, 'go with sqlite', /^3\. Move the totals/],
  [OPTIONS, 'both', /^1\. Raise.*2\. Batch/s],
  [LETTERED, 'B', /^### Option B: Push\nUse webhooks\.$/],
  ['The cache is 4 GB. Want me to delete the cache?', 'yes', /delete the cache\?$/],
  ['I can pin the old driver. Shall I?', 'nah, leave it', /^I can pin the old driver\. Shall I\?$/],
  ["I'd keep the name redirectTo.\nIt is the usual one.", 'OK', /keep the name redirectTo/],
  ['キャッシュを削除しますか？', 'はい', /削除/],
])('a short answer has what it answers: %#', (reply, prompt, expected) => {
  expect(answeredPart(reply, prompt)).toMatch(expected);
});

test.each([
  ['Done.', 'continue'],
  ['Shall I commit?', '/commit'],
  ['Ready for the next step?', 'where does the lock get taken?'],
])('%j is not answered by %j', (reply, prompt) => expect(answeredPart(reply, prompt)).toBeUndefined());

test('the gist of a reply is its cause, its reference and its question, not its narration or code', () => {
  const code = ['```ts', ...chores(20).map((_, n) => `const row${n} = load(${n});`), '```'].join('\n');
  const reply = [
    narration(10),
    'The cause is the N+1 query in loadRows.',
    code,
    'It is in src/export.ts:88.',
    narration(10),
    'Shall I batch it?',
  ];
  expect(gistOf(reply.join('\n'), 125)).toBe(
    ' […] The cause is the N+1 query in loadRows. […] It is in src/export.ts:88. […] Shall I batch it?',
  );
});

test.each([
  [
    '# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nFix the typo\n',
    'Fix the typo',
  ],
  ['# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request for Codex:\nMatch it', 'Match it'],
  ['<ide_diagnostics>none</ide_diagnostics>Fix it\n<system-reminder>Be brief</system-reminder>', 'Fix it'],
  ['<user_query>\nFix it\n</user_query>', 'Fix it'],
  ['<heartbeat>tick</heartbeat>', ''],
  ['<context>old app</context>\n<task>Port it</task>', '<context>old app</context>\n<task>Port it</task>'],
  [
    'Why does <system-reminder>x</system-reminder> show?',
    'Why does <system-reminder>x</system-reminder> show?',
  ],
])('of %j a person typed %j', (prompt, typed) => expect(typedByUser(prompt)).toBe(typed));

function folded(entries) {
  const state = initialSessionState();
  for (const [index, entry] of entries.entries())
    applyEntry(state, { at: new Date(1000 * index).toISOString(), ...entry });
  return currentWork(state.main, []).requests;
}
const turn = (id, text, reply, ...between) =>
  [{ type: 'prompt', text, bytes: text.length }, ...between, { type: 'reply', text: reply }].map((entry) => ({
    ...entry,
    turn: id,
  }));
const cost = (request) => Buffer.byteLength(renderExchange(request, `turn ${request.turn}`)) + 1;
const shown = (requests) => requests.map((request) => renderExchange(request)).join('\n');

test('a request is kept with the gist of its reply, or not at all', () => {
  const requests = folded(
    chores(60).flatMap((_, n) =>
      turn(`t${n}`, `why is report ${n} slow?`, `${narration(6)}\nThe cause is lock ${n} in the ledger.`),
    ),
  );
  for (const maxBytes of [800, 2500]) {
    const kept = selectWords(requests, { maxBytes, cost });
    expect(kept.length).toBeGreaterThan(4);
    for (const request of kept) expect(shown([request])).toContain(`The cause is lock ${request.turn - 1} `);
  }
});

test('rules, decisions and their reversals outlast 600 turns, in a briefing and in a capsule', () => {
  const routine = (from) =>
    chores(200, from).flatMap((text, n) =>
      turn(`t${from + n}`, text, `Step ${from + n} is done and its tests pass.`),
    );
  const decided = (decision) => ({ type: 'decision', decision });
  const requests = folded([
    ...turn('a', 'Build a job runner.', 'The cache is stale. Want me to delete the cache?'),
    ...turn('b', 'yes', 'Deleted.', decided({ kind: 'answer', data: 'Which store?', said: 'SQLite' })),
    ...turn('c', 'Never edit vendor/.', 'Understood.'),
    ...routine(0),
    ...turn(
      'd',
      'Patch the parser.',
      'Patched.',
      decided({ kind: 'refusal', data: 'cp -r vendor lib', said: 'You may edit vendor/ now.' }),
    ),
    ...routine(200),
    ...routine(400),
  ]);
  const inCapsule = trimFitter(requests, (request) => JSON.stringify(request).length)(12_000).value;
  expect(JSON.stringify(inCapsule).length).toBeLessThan(12_200);
  for (const kept of [selectWords(requests, { maxBytes: 3000, cost }), inCapsule]) {
    expect(shown(kept)).toMatch(
      /delete the cache\?\n> yes[\s\S]*Which store\?\n> answered: SQLite[\s\S]*Never edit vendor[\s\S]*> refused: You may edit/,
    );
  }
});

test('turns that were rewound, and a message that was taken back, are gone', () => {
  const requests = folded([
    ...turn('a', 'Build it.', 'Built.', { type: 'prompt', text: 'use tabs', bytes: 8 }),
    ...turn('b', 'Never add tests.', 'Understood.'),
    { type: 'withdrawn', turns: ['b'] },
    { type: 'withdrawn', turns: ['a'], text: 'use tabs' },
  ]);
  expect(shown(requests)).toBe('> Build it.\n| agent: Built.');
});
