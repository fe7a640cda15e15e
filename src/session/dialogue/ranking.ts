import { analyse, type Prompt, type Sentence } from './analyse.ts';
import { reversalFinder } from './reversals.ts';
import { ORDINARY, worthOf } from './worth.ts';

export interface Ranking {
  /** The sentences of each prompt. */
  prompts: Sentence[][];
  /** Those that probably tell the agent how to work, best first. */
  rules: Sentence[];
  /** The other typed sentences: those that still might, and then the newest. */
  others: Sentence[];
  /** Logs and code, newest first. */
  pasted: Sentence[];
  reversalsOf(sentence: Sentence): Sentence[];
}

const PROBABLE_RULE = -0.3;
const REMEMBERED = 4;

/** A hook asks about the same prompts several times, with different budgets. */
let recent: { prompts: Prompt[]; ranking: Ranking }[] = [];

export function rankSentences(prompts: Prompt[]): Ranking {
  const known = recent.find((entry) => areSame(entry.prompts, prompts));
  if (known) return known.ranking;
  const ranking = rank(analyse(prompts));
  recent = [{ prompts, ranking }, ...recent].slice(0, REMEMBERED);
  return ranking;
}

function rank(prompts: Sentence[][]): Ranking {
  const worth = worthOf(prompts);
  const of = ({ index }: Sentence): number => worth[index] ?? ORDINARY;
  const sorted = prompts.flat().sort((a, b) => of(b) - of(a) || b.request - a.request || a.index - b.index);
  const rest = sorted.filter((sentence) => of(sentence) <= PROBABLE_RULE);
  return {
    prompts,
    rules: sorted.filter((sentence) => of(sentence) > PROBABLE_RULE),
    others: rest.filter(({ pasted }) => !pasted),
    pasted: rest.filter(({ pasted }) => pasted).sort((a, b) => b.index - a.index),
    reversalsOf: reversalFinder(prompts, worth),
  };
}

function areSame(a: Prompt[], b: Prompt[]): boolean {
  return (
    a.length === b.length &&
    a.every(
      ({ text, maxSentenceBytes }, at) => text === b[at]?.text && maxSentenceBytes === b[at].maxSentenceBytes,
    )
  );
}
