import type { Sentence } from './analyse.ts';
import { isEveryday } from './model.ts';
import { termsOf } from './terms.ts';

/** Of the sentences that use a term, only the first so many are compared, which keeps this linear. */
const MAX_USES = 24;
const USUAL_TERMS = 8;
/** One session is too short to show that "never" or "anything" is a common word. Sharing one such word says little. */
const EVERYDAY = 0.4;

/** Gives the sentences that have terms in common with one, and how much. A full word that only those two use counts as 1. */
export function relatedFinder(sentences: Sentence[]): (sentence: Sentence) => Map<Sentence, number> {
  const terms = new Map<Sentence, Map<string, number>>();
  const uses = new Map<string, Sentence[]>();
  for (const sentence of sentences) {
    const own = termsOf(sentence.tokens);
    terms.set(sentence, own);
    own.forEach((_, term) => {
      if (!uses.get(term)?.push(sentence)) uses.set(term, [sentence]);
    });
  }
  const total = sentences.length + 40;
  // Long sentences share words by chance.
  const bulk = (sentence: Sentence): number => Math.max(1, (terms.get(sentence)?.size ?? 0) / USUAL_TERMS);

  return (sentence) => {
    const shared = new Map<Sentence, number>();
    terms.get(sentence)?.forEach((weight, term) => {
      const users = uses.get(term) as Sentence[];
      if (users.length === 1) return;
      const rarity = (Math.log(total / users.length) / Math.log(total / 2)) ** 1.5;
      const ifFirst = isEveryday(term) ? EVERYDAY : 1;
      for (let at = 0; at < users.length && at < MAX_USES; at++) {
        const other = users[at] as Sentence;
        if (other.text === sentence.text) continue;
        const before = shared.get(other);
        const value = (weight * rarity) / (bulk(sentence) * bulk(other)) ** 0.25;
        shared.set(other, before === undefined ? value * ifFirst : before + value);
      }
    });
    return shared;
  };
}
