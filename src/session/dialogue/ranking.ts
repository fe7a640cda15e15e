import { analyse, type Sentence } from './analyse.ts';
import { MAX_SENTENCE_BYTES } from './gist.ts';
import { Passage } from './passage.ts';
import { reversalFinder } from './reversals.ts';
import { isDecision, type Request } from './schema.ts';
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

const REVERSAL_WEIGHT = 3;
const DECISION_WEIGHT = 0;
const PROBABLE_RULE = -0.3;

/** `turns` has the turn in which each prompt was typed. */
export function rankSentences(passages: Passage[], turns: number[]): Ranking {
  const prompts = analyse(passages);
  const worth = worthOf(prompts);
  const of = ({ index }: Sentence): number => worth[index] ?? ORDINARY;
  const rules = prompts.flat().filter((sentence) => of(sentence) > PROBABLE_RULE);
  rules.sort((a, b) => of(b) - of(a) || b.request - a.request || a.index - b.index);
  return { prompts, rules, worth, reversalsOf: reversalFinder(prompts, worth, turns) };
}

/** The best that can be said for keeping an exchange, from its own words. A reversal outweighs a rule. */
export function weightOf({ text, asked, steps = [] }: Request): number {
  const typed = [text, ...steps.flatMap(({ said }) => said ?? [])];
  const prompts = analyse(typed.map((each) => new Passage(each, MAX_SENTENCE_BYTES)));
  const worth = worthOf(prompts);
  const best = prompts
    .flat()
    .reduce(
      (most, { index, reversal }) => Math.max(most, worth[index] ?? ORDINARY, REVERSAL_WEIGHT * reversal),
      ORDINARY,
    );
  return Math.round(10 * Math.max(best, asked || steps.some(isDecision) ? DECISION_WEIGHT : ORDINARY)) / 10;
}
