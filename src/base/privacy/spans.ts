export const REDACTED = '[redacted]';

/** Where a secret lies in a text. */
export type Span = [start: number, end: number];

/** `lower` is the text in lower case, for the cheap tests that spare a hook from compiling a pattern. */
export type Finder = (text: string, lower: string) => Iterable<Span>;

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

/** A finder for a pattern that ends in a group holding the secret. It runs only if one of `hints` occurs. */
export function finder(
  hints: readonly string[],
  pattern: RegExp,
  isSecret: (value: string) => boolean = () => true,
): Finder {
  return (text, lower) => {
    if (!holdsAny(lower, hints)) return [];
    return [...text.matchAll(pattern)].flatMap((match): Span[] => {
      const value = match.at(-1) ?? '';
      const end = match.index + match[0].length;
      return isSecret(value) ? [[end - value.length, end]] : [];
    });
  };
}

/** Indexed, since every text meets some hundreds of hints, mostly before V8 has optimised anything. */
export function holdsAny(text: string, hints: readonly string[]): boolean {
  for (let at = 0; at < hints.length; at++) if (text.includes(hints[at] as string)) return true;
  return false;
}

/** Runs a sticky pattern at one place. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}
