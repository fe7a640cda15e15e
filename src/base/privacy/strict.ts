import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Privacy } from './privacy.ts';
import { findRandom, isPublic } from './prose.ts';
import { REDACTED, type Span } from './spans.ts';
import { isHashOrUuid } from './values.ts';

/** What secretlint's scanners use of a rule's context and of a source file. */
interface Scanner {
  create(
    context: {
      sharedOptions: object;
      createTranslator(): () => object;
      report(finding: { range: Span }): void;
    },
    options: object,
  ): { file?(source: { content: string; ext: string }): unknown };
}

const MIN_UNNAMED_LENGTH = 20;

/** The second pass, for text that goes into a file which Git can see. Here doubt counts against a string. */
export function redactStrictly(privacy: Privacy, text: string): string {
  return privacy.redactWith(text, (plain) => [...findWithSecretlint(plain), ...findUnnamed(plain)]);
}

/**
 * The scanners are called without secretlint's core, which is asynchronous and keeps a profile of every call. The
 * rule that obeys `secretlint-disable` in the scanned text is left out.
 */
function findWithSecretlint(content: string): Span[] {
  const found: Span[] = [];
  const context = {
    sharedOptions: {},
    createTranslator: () => () => ({}),
    report: ({ range }: { range: Span }) => void found.push(range),
  };
  for (const rule of rules) {
    if (!rule.meta.id.endsWith('-filter-comments'))
      (rule as unknown as Scanner).create(context, {}).file?.({ content, ext: '.txt' });
  }
  // A marker in a secret's place looks like a secret to some scanners.
  return found.filter(
    ([start, end]) => !/[=:]$/.test(content.slice(start, end).split(REDACTED, 2).at(-2) ?? ''),
  );
}

/** Random strings that nothing calls secret, or public. */
function findUnnamed(text: string): Iterable<Span> {
  return findRandom(
    text,
    (value, before) => value.length >= MIN_UNNAMED_LENGTH && !isHashOrUuid(value) && !isPublic(value, before),
  );
}
