import fc from 'fast-check';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { EvidenceSchema } from '../../src/session/evidence/schema.ts';
import { evidence, NONE, standing, verdicts } from '../session/evidence/support.ts';

const WORDS =
  `npm test run pytest npx node go make git commit push stash pop gh api pr create curl -X POST docker cd ..
  ; && || | & ( ) { } if then else fi for in do done $( \` ' " << EOF # > f() f bash -c eval set -e tail -1 grep echo $?
  A=1 -- --dry-run constructor __proto__ é`.split(/\s+/);
const PRINTED = [
  '3 passed in 1s',
  '1 failed, 2 passed',
  'FAIL',
  'ok  a 1s',
  'Error: x',
  'sh: 1: a: not found',
  '[main 1234567] x',
  '$ jest',
  '0',
  '\x1b[31m',
];
const line = fc
  .array(
    fc.oneof(
      { weight: 9, arbitrary: fc.constantFrom(...WORDS, '\n') },
      { weight: 1, arbitrary: fc.string() },
    ),
    { maxLength: 14 },
  )
  .map((words) => words.join(' '));
const output = fc
  .array(fc.oneof(fc.constantFrom(...PRINTED), fc.string({ unit: 'binary' })))
  .map((lines) => lines.join('\n'));
const exit = fc.constantFrom(NONE, 0, 1, 127);
const SEEDED = { seed: 13, numRuns: 1000 };

test('any line with any output gives valid records of a bounded size, which fold', () => {
  fc.assert(
    fc.property(line, exit, output, (...run) => {
      const records = evidence(...run);
      v.parse(v.pipe(v.array(EvidenceSchema), v.nonEmpty()), records);
      expect(JSON.stringify(records).length).toBeLessThan(8000);
      standing(run, run);
    }),
    SEEDED,
  );
});

test('text in quotes, a comment, a here-document or a function that is not called never runs', () => {
  const inert = fc.constantFrom(
    (text) => `echo '${text}'`,
    (text) => `true # ${text}`,
    (text) => `cat <<'END'\n${text}\nEND`,
    (text) => `never() { sh -c '${text}'; }`,
  );
  fc.assert(
    fc.property(line, inert, exit, output, (text, wrap, ...rest) => {
      expect(evidence(wrap(text.replace(/['\n]/g, '')), ...rest)).toMatchObject([{ kind: 'other' }]);
    }),
    SEEDED,
  );
});

test('a failing summary anywhere outranks all else, and what a filter picked never passes', () => {
  fc.assert(
    fc.property(output, output, (before, after) => {
      expect(verdicts('pytest', NONE, `${before}\x07\n1 failed, 3 passed\n${after}`)).toBe('failed');
      expect(verdicts('pytest | grep passed', 0, before)).not.toBe('passed');
    }),
    { ...SEEDED, numRuns: 300 },
  );
});

/** How many characters patterns are run over, which is where the time goes. */
function work(...run) {
  let characters = 0;
  const { exec } = RegExp.prototype;
  RegExp.prototype.exec = function (text) {
    const from = this.global ? this.lastIndex : 0;
    const match = exec.call(this, text);
    characters += 1 + (match && this.global ? this.lastIndex : text.length) - from;
    return match;
  };
  try {
    evidence(...run);
  } finally {
    RegExp.prototype.exec = exec;
  }
  return characters;
}

test.each([
  ['wrappers', (n) => [`npx tsx x.ts ${'SEED=1 node job '.repeat(n)}`]],
  ['a chain', (n) => [`${'npm test && '.repeat(n)}true`, NONE, '3 passed in 1s']],
  ['a pipe', (n) => [`npm test${' | cat'.repeat(n)}`, 0, '3 passed in 1s']],
  ['commits', (n) => ['git commit -m x; '.repeat(n), NONE, '[main 1234567] x\n'.repeat(n)]],
  ['calls of a function', (n) => [`f() { ${'f; '.repeat(n)}}; f`]],
  ['arguments', (n) => [`pytest ${'-k a b '.repeat(n)}`, 1]],
  ['lines of output', (n) => ['npm test | tail', 0, 'Error: x\n3 passed in 1s\n'.repeat(n)]],
  ['one line of output', (n) => ['npm test && git push', 1, '1 passed, '.repeat(n)]],
])('work grows no faster than the input: %s', (_, runOf) => {
  for (const size of [30, 500]) expect(work(...runOf(4 * size))).toBeLessThan(5 * work(...runOf(size)));
});
