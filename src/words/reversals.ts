import { isBrief, type Sentence } from './analyse.ts';

/** Log-odds of being a reversal. Between the two the model cannot tell, as in a language that it does not know. */
const LIKELY = 0.5;
const POSSIBLE = -1.2;
const CERTAIN = 2;
/** How much two sentences must have in common, by how much the later one sounds like a reversal. */
const OVERLAP = { likely: 0.1, possible: 0.2, unlikely: 0.45 };
const MAX_DOUBTFUL = 2;
const MAX_LIKELY = 4;
const MAX_UNPLACED = 3;
/** Of the sentences that use a term, only so many of the most reversal-like are compared, which keeps this linear. */
const MAX_USES = 24;
const RETRACTION_REACH = 3;

/**
 * Gives, for a sentence, the later ones that may take it back. It errs towards too many: a wrong link costs
 * a few bytes, and a missing one has the agent obey a rule that was lifted.
 */
export function reversalFinder(prompts: Sentence[][], worth: number[]): (sentence: Sentence) => Sentence[] {
  const typed = prompts.flat().filter(({ tokens }) => tokens.length > 0);
  const uses = new Map<string, Sentence[]>();
  for (const sentence of typed.toSorted((a, b) => b.reversal - a.reversal || b.index - a.index)) {
    for (const term of sentence.terms) {
      if (!uses.get(term)?.push(sentence)) uses.set(term, [sentence]);
    }
  }
  const rarity = (term: string): number =>
    (term.endsWith('/') ? 2 : 1) * Math.log((typed.length + 20) / (uses.get(term)?.length ?? 1)) ** 2;
  const masses = new Map(typed.map((one) => [one, [...one.terms].reduce((sum, t) => sum + rarity(t), 0)]));
  const isRule = ({ index }: Sentence): boolean => (worth[index] ?? 0) > -1.5;

  /** The other sentences about the same things, with the share of the shorter one's terms that both have. */
  const overlaps = (sentence: Sentence): [Sentence, number][] => {
    const shared = new Map<Sentence, number>();
    for (const term of sentence.terms) {
      const weight = rarity(term);
      for (const other of uses.get(term)?.slice(0, MAX_USES) ?? []) {
        if (other.text !== sentence.text) shared.set(other, (shared.get(other) ?? 0) + weight);
      }
    }
    const own = masses.get(sentence) ?? 1;
    return [...shared].map(([other, weight]) => [other, weight / Math.min(own, masses.get(other) ?? 1)]);
  };

  // Clear reversals that share no words with any rule: there is no telling which one they lift.
  const unplaced = typed
    .filter((one) => one.reversal > CERTAIN && !isBrief(one))
    .sort((a, b) => b.reversal - a.reversal)
    .slice(0, MAX_USES)
    .filter((one) => !overlaps(one).some(([it, share]) => it.index < one.index && isRule(it) && share > 0.3))
    .slice(0, MAX_UNPLACED);

  const find = (sentence: Sentence): Sentence[] => {
    if (sentence.tokens.length === 0) return [];
    const later = overlaps(sentence)
      .filter(([other, share]) => other.index > sentence.index && share >= overlapNeeded(other))
      .sort(([a, first], [b, second]) => strength(b, second) - strength(a, first) || b.index - a.index)
      .map(([other]) => other);
    const likely = later.filter(({ reversal }) => reversal > LIKELY).slice(0, MAX_LIKELY);
    const following = nextSentences(sentence, prompts);
    if (!isRule(sentence) && sentence.rule < 0) {
      return [...likely, ...following.filter(({ reversal }) => reversal > LIKELY)];
    }
    const doubtful = later.filter((it) => it.reversal <= LIKELY && (it.reversal > POSSIBLE || isRule(it)));
    return [
      ...likely,
      ...doubtful.slice(0, MAX_DOUBTFUL),
      ...following.filter((it) => it.reversal > LIKELY || (it.reversal > POSSIBLE && isBrief(it))),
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

function overlapNeeded({ reversal }: Sentence): number {
  if (reversal > LIKELY) return OVERLAP.likely;
  return reversal > POSSIBLE ? OVERLAP.possible : OVERLAP.unlikely;
}

function strength({ reversal }: Sentence, overlap: number): number {
  return overlap / (1 + Math.exp(-reversal));
}

/** Where a "scratch that" could stand: just after the sentence, or at the start of the next prompt. */
function nextSentences({ request, index }: Sentence, prompts: Sentence[][]): Sentence[] {
  const own = prompts[request] ?? [];
  const next = index - (own[0]?.index ?? 0) + 1;
  const rest = own.slice(next, next + RETRACTION_REACH);
  const nextPrompt = own.length - next <= RETRACTION_REACH ? (prompts[request + 1] ?? []) : [];
  return [...rest, ...nextPrompt.slice(0, 2)];
}
