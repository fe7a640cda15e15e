import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { redactCommand } from '../../../src/base/privacy/commands.ts';
import { withoutDoubtfulArguments } from '../../../src/base/privacy/doubtful-arguments.ts';
import { loadPrivacy } from '../../../src/base/privacy/privacy.ts';
import { redactStrictly } from '../../../src/base/privacy/strict.ts';
import { defaultSettings } from '../../../src/base/settings/settings.ts';
import { noise, TOKENS } from './fake-secrets.ts';

const privacy = await loadPrivacy(defaultSettings().privacy);
const PASSWORDS = ['Tr0ub4dor!x9', 'Winter2024!', 'hunter2go', 'k9$Lm2#vQ8', 'plum-Otter-41'];
const [SECRETS, HARMLESS] = ['secrets', 'harmless'].map((name) =>
  fs
    .readFileSync(`${import.meta.dirname}/shapes/${name}.txt`, 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.replaceAll('⏎', '\n')),
);
const HEX = noise(32, '0123456789abcdef');
const RANDOM = noise(28);

function fill(shape, password) {
  const values = { p: password, r: RANDOM, h: HEX, H: HEX.toUpperCase() };
  const used = [...shape.matchAll(/§(.)/g)].map(([, kind]) => values[kind]);
  return { text: shape.replace(/§(.)/g, (_, kind) => values[kind]), used };
}

test.each(SECRETS)('hides: %j', (shape) => {
  for (const password of PASSWORDS) {
    const { text, used } = fill(shape, password);
    const redacted = privacy.redact(text);
    for (const end of used.flatMap((secret) => [secret.slice(0, 6), secret.slice(-6)]))
      expect(redacted).not.toContain(end);
  }
});

test.each(['hunter2', 'velvet-otter-canyon', 'mango_tree_42', 'MAPLE2291X', 'Xk7(w0rd)Zq', 'BlueTigerMoon'])(
  '%s reads as a name, but not where a password is due',
  (password) => {
    for (const form of [
      'the db password should be §',
      'I changed the password to §',
      'Das Passwort lautet §',
    ])
      expect(privacy.redact(form.replace('§', password))).toBe(form.replace('§', '[redacted]'));
    expect(privacy.redact(`Deploy ${password} today`)).toContain(password);
  },
);

test.each(['password: §', 'password = §', 'pool.setPassword("§")'])(
  'words run together are a password in %s, unless they name a type',
  (form) => {
    expect(privacy.redact(form.replace('§', 'BlueTigerMoon'))).toBe(form.replace('§', '[redacted]'));
    expect(privacy.redact(form.replace('§', 'ZeroizingString'))).toContain('ZeroizingString');
  },
);

test.each(HARMLESS)('leaves alone: %j', (shape) => {
  const { text } = fill(shape, '');
  expect(redactCommand(privacy, text)).toBe(text);
});

test.each([
  [String.raw`DB_PASSWORD='sword'"fi sh"\ es make`, 'DB_PASSWORD=[redacted] make'],
  [String.raw`deploy --password sword\ fish now`, 'deploy --password [redacted] now'],
  [
    'echo sword fish | tr -d x | docker login --password-stdin',
    'echo [redacted] [redacted] | tr -d x | docker login --password-stdin',
  ],
  ['gh auth login --with-token <<EOF\nswordfish\nEOF', 'gh auth login --with-token <<EOF\n[redacted]\nEOF'],
  ['x=$(mysql \\\n  -pswordfish app)', 'x=$(mysql \\\n  -p[redacted] app)'],
])('by its parse tree, %j', (line, hidden) => expect(redactCommand(privacy, line)).toBe(hidden));

describe('fuzzed', () => {
  const everyPass = (text) => [
    redactCommand(privacy, text),
    redactStrictly(privacy, text),
    withoutDoubtfulArguments(text),
  ];
  const fragments = [...SECRETS, ...HARMLESS].flatMap((shape) =>
    fill(shape, PASSWORDS[0]).text.split(/(?<=[ =:("'])/),
  );
  const piece = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...fragments) },
    { weight: 2, arbitrary: fc.constantFrom(...' \n\t"\'`\\=:@|$(){}<>,/', '<<A\n', '\ud800', '\x1b[0m') },
    { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 4 }) },
  );

  test('no text makes a pass throw, or lets a known token through', () => {
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 14 }), (parts) => {
        const [command, strict] = everyPass(`${parts.join('')} ${TOKENS.github} ${parts.join('')}`);
        expect(command + strict).not.toContain(TOKENS.github);
      }),
      { seed: 19, numRuns: 1000 },
    );
  });

  // No clock is read: at this size a quadratic rule would run into the test's timeout.
  test('work is linear in a text that repeats a few pieces', () => {
    for (const parts of fc.sample(fc.array(piece, { minLength: 1, maxLength: 3 }), {
      seed: 19,
      numRuns: 25,
    })) {
      const unit = parts.join('') || ' ';
      const text = `${unit.repeat(2 ** 18 / unit.length)}\n${TOKENS.github}`;
      expect(redactStrictly(privacy, text).includes(TOKENS.github), unit).toBe(false);
    }
  });
});
