import type { Sentence } from './analyse.ts';
import { isNudge } from './nudge.ts';
import { relatedFinder } from './related.ts';

interface Link {
  other: Sentence;
  strength: number;
}

/** Log-odds of being a reversal. Between the first two the model cannot tell, as in a language that it does not know. */
const POSSIBLE = -1.3;
const LIKELY = 1;
const CERTAIN = 1.1;
/** A sentence with less worth than this is shown as a one-off, and followed up only by a likely reversal. */
const MAY_BE_RULE = -1.5;
/** In rare words shared, times the chance that the later sentence is a reversal or a new rule. */
const MIN_STRENGTH = 0.36;
/** Beside a much stronger link, a weak one is chance. */
const SHARE_OF_STRONGEST = 0.7;
/** A rule may reverse another, unless the model is sure that it is not worded like a reversal. */
const AS_RULE = -0.6;
const RULE_REACH = 2.4;
const MAX_LINKS = 3;
const MAX_UNPLACED = 3;
const MAX_CLEAR = 24;
const RETRACTION_REACH = 3;
/** Too few to say what it is about, like "scratch that". */
const BRIEF_WORDS = 4;

/**
 * Gives, for a sentence, the later ones that may take it back. It errs towards too many: a wrong link costs
 * a few bytes, and a missing one has the agent obey a rule that was lifted.
 */
export function reversalFinder(
  prompts: Sentence[][],
  worth: number[],
  turns: number[],
): (sentence: Sentence) => Sentence[] {
  const all = prompts.flat();
  const typed = all.filter(({ tokens }) => tokens.length > 0);
  const mayBeRule = ({ index, rule }: Sentence): boolean => (worth[index] ?? 0) > MAY_BE_RULE || rule > 0;
  // A reversal is about how to work, so it often reads like a rule even where its wording is new to the model.
  const chances = all.map(({ reversal, index }) => {
    const asRule = Math.min((worth[index] ?? 0) + AS_RULE, reversal + RULE_REACH);
    return 1 / (1 + Math.exp(-Math.max(reversal, asRule)));
  });
  const chance = ({ index }: Sentence): number => chances[index] ?? 0;
  const related = relatedFinder(typed.toSorted((a, b) => chance(b) - chance(a) || b.index - a.index));

  // Clear reversals that share no rare word with a rule: there is no telling which one they lift.
  const isPlaced = (one: Sentence): boolean =>
    [...related(one)].some(
      ([it, shared]) => it.index < one.index && (worth[it.index] ?? 0) > 0 && shared > 1.5,
    );
  const unplaced = typed
    .filter(
      ({ reversal, words, index }) =>
        reversal > CERTAIN && words >= BRIEF_WORDS && (worth[index] ?? 0) > MAY_BE_RULE,
    )
    .sort((a, b) => b.reversal - a.reversal)
    .slice(0, MAX_CLEAR)
    .filter((one) => !isPlaced(one))
    .slice(0, MAX_UNPLACED);

  const namesWork = (one: Sentence): boolean =>
    [...related(one)].some(([it, shared]) => shared > 0.6 && (worth[it.index] ?? 0) < 0);

  const find = (sentence: Sentence): Sentence[] => {
    if (sentence.tokens.length === 0) return [];
    const candidates: Link[] = [];
    related(sentence).forEach((shared, other) => {
      // Sounding like a reversal makes up for having little in common.
      const strength = shared * chance(other) * (1 + 2 * Math.min(LIKELY, Math.max(0, other.reversal)));
      if (other.index > sentence.index && strength >= MIN_STRENGTH) candidates.push({ other, strength });
    });
    const linked = strongest(candidates);
    const following = nextSentences(sentence, prompts, turns);
    if (!mayBeRule(sentence)) return [...linked, ...following].filter(isLikely);
    return [
      ...linked,
      ...following.filter(
        (next, at) =>
          isLikely(next) || (at === 0 && next.words < sentence.words && mayRetract(next) && !namesWork(next)),
      ),
      ...unplaced.filter(({ index }) => index > sentence.index),
    ];
  };

  const found = new Map<Sentence, Sentence[]>();
  return (sentence) => {
    const reversals = found.get(sentence) ?? find(sentence);
    found.set(sentence, reversals);
    return reversals;
  };
}

function strongest(candidates: Link[]): Sentence[] {
  const links = candidates
    .sort((a, b) => b.strength - a.strength || b.other.index - a.other.index)
    .slice(0, MAX_LINKS);
  const needed = SHARE_OF_STRONGEST * Math.min(1, links[0]?.strength ?? 0);
  return links
    .filter(({ other, strength }) => isLikely(other) || strength >= needed)
    .map(({ other }) => other);
}

function isLikely({ reversal }: Sentence): boolean {
  return reversal > LIKELY;
}

/** Short, no question, and not recognised as anything else. */
function mayRetract({ words, reversal, rule, text }: Sentence): boolean {
  return (
    words <= BRIEF_WORDS && !isNudge(text) && Math.min(reversal, rule) > POSSIBLE && !/[?？؟:：]$/.test(text)
  );
}

/** Where a "scratch that" could stand: just after the sentence, or at the start of the next prompt. */
function nextSentences({ request, index }: Sentence, prompts: Sentence[][], turns: number[]): Sentence[] {
  const own = prompts[request] ?? [];
  const next = index - (own[0]?.index ?? 0) + 1;
  const rest = own.slice(next, next + RETRACTION_REACH);
  // Earlier selections may have left out the turns in between.
  const isAdjacent = (turns[request + 1] ?? 0) - (turns[request] ?? 0) <= 1;
  const nextPrompt = isAdjacent && own.length - next <= RETRACTION_REACH ? (prompts[request + 1] ?? []) : [];
  return [...rest, ...nextPrompt.slice(0, 2)];
}
