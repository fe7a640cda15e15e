import { analyse, type Sentence } from './analyse.ts';
import type { Passage } from './passage.ts';
import { reversalFinder } from './reversals.ts';
import { ORDINARY, worthOf } from './worth.ts';

export interface Ranking {
  /** The sentences of each prompt. */
  prompts: Sentence[][];
  /** Those that probably tell the agent how to work, best first. */
  rules: Sentence[];
  /** Log-odds of that, by sentence index. */
  worth: number[];
  reversalsOf(sentence: Sentence): Sentence[];
}

const PROBABLE_RULE = -0.3;
const REMEMBERED = 4;

/** A hook asks about the same prompts several times, with different budgets. */
let recent: { prompts: Passage[]; ranking: Ranking }[] = [];

export function rankSentences(prompts: Passage[]): Ranking {
  const known = recent.find((entry) => areSame(entry.prompts, prompts));
  if (known) return known.ranking;
  const ranking = rank(analyse(prompts));
  recent = [{ prompts, ranking }, ...recent].slice(0, REMEMBERED);
  return ranking;
}

function rank(prompts: Sentence[][]): Ranking {
  const worth = worthOf(prompts);
  const of = ({ index }: Sentence): number => worth[index] ?? ORDINARY;
  const rules = prompts.flat().filter((sentence) => of(sentence) > PROBABLE_RULE);
  rules.sort((a, b) => of(b) - of(a) || b.request - a.request || a.index - b.index);
  return { prompts, rules, worth, reversalsOf: reversalFinder(prompts, worth) };
}

function areSame(a: Passage[], b: Passage[]): boolean {
  return (
    a.length === b.length &&
    a.every(
      ({ text, maxSentenceBytes }, at) => text === b[at]?.text && maxSentenceBytes === b[at].maxSentenceBytes,
    )
  );
}
