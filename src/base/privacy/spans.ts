import { Search } from '../text/search.ts';

export const REDACTED = '[redacted]';

/** Where a secret lies in a text. */
export type Span = [start: number, end: number];

/** `lower` is the text in lower case, for the cheap tests that spare a hook from compiling a pattern. */
export type Finder = (text: string, lower: string) => Iterable<Span>;

/** A finder that runs only if the text, in lower case, holds one of its hints. */
export interface Hinted {
  hints: readonly string[];
  find: Finder;
}

/** Every finder sees the whole text, so that no rule can hide part of a secret from another. */
export function hideSpans(text: string, finders: readonly Finder[]): string {
  // The dotted capital I is the one letter that grows in lower case, which would shift every position after it.
  const lower = text.replaceAll('\u0130', 'i').toLowerCase();
  const spans: Span[] = [];
  for (const find of finders) for (const span of find(text, lower)) spans.push(span);
  if (spans.length === 0) return text;
  // Earlier markers count as secrets, so that a match inside one changes nothing.
  for (let at = text.indexOf(REDACTED); at >= 0; at = text.indexOf(REDACTED, at + 1)) {
    spans.push([at, at + REDACTED.length]);
  }
  const kept: string[] = [];
  let hiddenTo = -1;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start > hiddenTo) kept.push(text.slice(Math.max(0, hiddenTo), start));
    hiddenTo = Math.max(hiddenTo, end);
  }
  return [...kept, text.slice(hiddenTo)].join(REDACTED);
}

/** A finder for a pattern that ends in a group holding the secret. */
export function finder(
  hints: readonly string[],
  pattern: RegExp,
  isSecret: (value: string) => boolean = () => true,
): Hinted {
  const find: Finder = (text) =>
    [...text.matchAll(pattern)].flatMap((match): Span[] => {
      const value = match.at(-1) ?? '';
      const end = match.index + match[0].length;
      return isSecret(value) ? [[end - value.length, end]] : [];
    });
  return { hints, find };
}

/** One finder for them all. Its search is built on first use, since most hooks redact nothing. */
export function whereHinted(finders: readonly Hinted[]): Finder {
  let search: Search<Finder> | undefined;
  return (text, lower) => {
    if (!search) {
      search = new Search();
      for (const { hints, find } of finders) search.add(hints, find);
    }
    const spans: Span[] = [];
    for (const find of search.in(lower)) for (const span of find(text, lower)) spans.push(span);
    return spans;
  };
}

/** Runs a sticky pattern at one place. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}
