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

/** `turns` has the turn in which each prompt was typed. */
export function rankSentences(passages: Passage[], turns: number[]): Ranking {
  const prompts = analyse(passages);
  const worth = worthOf(prompts);
  const of = ({ index }: Sentence): number => worth[index] ?? ORDINARY;
  const rules = prompts.flat().filter((sentence) => of(sentence) > PROBABLE_RULE);
  rules.sort((a, b) => of(b) - of(a) || b.request - a.request || a.index - b.index);
  return { prompts, rules, worth, reversalsOf: reversalFinder(prompts, worth, turns) };
}
