import { distance } from 'fastest-levenshtein';

/**
 * The name that a word is probably a slip for. Two edits turn "list" into "test" and "first", which are fair
 * messages, so a short name allows one, or its own letters in another order.
 */
export function mistypedName(word: string, names: string[]): string | undefined {
  const typed = word.toLowerCase();
  if (!/^\w+$/.test(typed)) return undefined;
  const letters = (text: string): string => [...text].sort().join('');
  return names
    .filter(
      (name) =>
        distance(typed, name) <= (name.length > 4 ? 2 : 1) ||
        letters(typed) === letters(name) ||
        (typed.length >= 3 && name.startsWith(typed)) ||
        typed === ABBREVIATIONS[name],
    )
    .sort((a, b) => distance(typed, a) - distance(typed, b))[0];
}

const ABBREVIATIONS: Record<string, string> = { list: 'ls' };
