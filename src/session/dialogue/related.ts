import type { Sentence } from './analyse.ts';
import { isEveryday } from './model.ts';
import { termsOf } from './terms.ts';

/** Of the sentences that use a term, only the first so many are compared, which keeps this linear. */
const MAX_USES = 24;
const USUAL_TERMS = 8;
/** One session is too short to show that "never" or "anything" is a common word. Sharing one such word says little. */
const EVERYDAY = 0.4;

interface Described {
  sentence: Sentence;
  terms: Map<string, number>;
  /** Long sentences share words by chance. */
  bulk: number;
  /** The same for all copies of a sentence, and quicker to compare than its text. */
  wording: number;
}

/** Gives the sentences that have terms in common with one, and how much. A full word that only those two use counts as 1. */
export function relatedFinder(sentences: Sentence[]): (sentence: Sentence) => Map<Sentence, number> {
  const wordings = new Map(sentences.map(({ text }, at) => [text, at]));
  const described = new Map<Sentence, Described>();
  const uses = new Map<string, Described[]>();
  for (const sentence of sentences) {
    const terms = termsOf(sentence.tokens);
    const bulk = Math.max(1, terms.size / USUAL_TERMS) ** 0.25;
    const own = { sentence, terms, bulk, wording: wordings.get(sentence.text) ?? 0 };
    described.set(sentence, own);
    terms.forEach((_, term) => {
      if (!uses.get(term)?.push(own)) uses.set(term, [own]);
    });
  }
  const total = sentences.length + 40;

  return (sentence) => {
    const shared = new Map<Sentence, number>();
    const own = described.get(sentence);
    own?.terms.forEach((weight, term) => {
      const users = uses.get(term) as Described[];
      if (users.length === 1) return;
      const rarity = (Math.log(total / users.length) / Math.log(total / 2)) ** 1.5;
      const ifFirst = isEveryday(term) ? EVERYDAY : 1;
      for (let at = 0; at < users.length && at < MAX_USES; at++) {
        const other = users[at] as Described;
        if (other.wording === own.wording) continue;
        const before = shared.get(other.sentence);
        const value = (weight * rarity) / (own.bulk * other.bulk);
        shared.set(other.sentence, before === undefined ? value * ifFirst : before + value);
      }
    });
    return shared;
  };
}
