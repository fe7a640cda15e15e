import { byteLength } from '../text/clip.ts';
import type { Sentence } from './analyse.ts';
import { mix } from './features.ts';

/** What each sign adds to the model's log-odds. None of them depends on the language. */
const QUESTION = -1;
const LEAD_IN = -1;
const RECURRING_SHAPE = -2.5;
const RECURRING_OPENER = -0.25;
const REPEATED = -0.4;
const NUMBER = -0.25;
const WORD_SHORT = -0.22;
/** A rule tends to come with its reason or its alternative. */
const CLAUSES = 0.45;
const AFTER_PASTE = 1;
const ASIDE = 0.5;
const INSIDE_PASTE = -1.2;
const PASTED = -2;
const CROWDED = -0.6;
const LONG = -1;
/** "Don't reset it" needs the sentence before it, so a rule lends part of its worth to its neighbours. */
const NEIGHBOUR_SHARE = 0.3;
const FULL_WORDS = 8;
const USUAL_BYTES = 130;
const LONG_PROMPT_SENTENCES = 12;

/** Below this a sentence is taken for a one-off, and only its age matters. */
export const ORDINARY = -2.5;

interface Habits {
  pairs: Map<number, number>;
  pairsByText: Map<string, number[]>;
  openers: Map<number, number>;
  copies: Map<string, Sentence[]>;
}

/** How likely each sentence is to tell the agent how to work, seen in its session: log-odds, by sentence index. */
export function worthOf(prompts: Sentence[][]): number[] {
  const habits = habitsOf(prompts.flat());
  return prompts.flatMap((sentences) => {
    const alone = sentences.map((sentence, place) =>
      sentence.tokens.length === 0
        ? ORDINARY
        : ownWorth(sentence) + unusualness(sentence, habits) + position(sentence, place, sentences),
    );
    const worth = alone.map((own, place) => {
      const lent = NEIGHBOUR_SHARE * Math.max(0, alone[place - 1] ?? 0, alone[place + 1] ?? 0);
      return own <= ORDINARY ? ORDINARY : own + lent;
    });
    return spreadOut(worth).map((value, place) => {
      const sentence = sentences[place] as Sentence;
      const isLatestCopy = habits.copies.get(sentence.text)?.at(-1) === sentence;
      return isLatestCopy ? Math.max(ORDINARY, value) : ORDINARY;
    });
  });
}

function ownWorth(sentence: Sentence): number {
  const { text, tokens, rule, reversal, pasted, words } = sentence;
  const numbers = tokens.filter(({ kind }) => kind === 'number').length;
  return (
    // A bare "scratch that" is worth nothing without what it takes back, which brings it along.
    (words < FULL_WORDS || reversal < 1 ? rule : Math.max(rule, reversal)) +
    (/[?？؟]$/.test(text) ? QUESTION : 0) +
    (/[:：]$/.test(text) ? LEAD_IN : 0) +
    (pasted ? PASTED : 0) +
    WORD_SHORT * Math.max(0, FULL_WORDS - words) +
    (tokens.some(({ text }) => text === ',' || text === ';') ? CLAUSES : 0) +
    NUMBER * numbers +
    LONG * Math.log(Math.max(1, byteLength(text) / USUAL_BYTES))
  );
}

/** Requests come in a few shapes that a person repeats. A rule is said once, in words of its own. */
function unusualness(sentence: Sentence, { pairs, pairsByText, openers, copies }: Habits): number {
  const own = pairsByText.get(sentence.text) ?? [];
  const recurring = own.filter((pair) => (pairs.get(pair) ?? 0) > 2).length / Math.max(3, own.length);
  const habit =
    RECURRING_SHAPE * recurring +
    RECURRING_OPENER * Math.log(openers.get(openerOf(sentence)) ?? 1) +
    REPEATED * Math.log(copies.get(sentence.text)?.length ?? 1);
  // Some people do word all their rules alike.
  return sentence.rule > 2 ? habit / 2 : habit;
}

function position(sentence: Sentence, place: number, all: Sentence[]): number {
  const [before, after] = [all[place - 1], all[place + 1]];
  const fromEnd = all.length - 1 - place;
  if (sentence.pasted || !before) return 0;
  if (after?.pasted) return before.pasted ? INSIDE_PASTE : 0;
  if (fromEnd > 2) return 0;
  const sharesTerms = [...sentence.terms.keys()].some((term) => term.length > 3 && before.terms.has(term));
  const followsPaste =
    before.pasted || all[place - 2]?.pasted || (fromEnd === 0 && all.length > LONG_PROMPT_SENTENCES);
  return (followsPaste ? AFTER_PASTE : 0) + (fromEnd === 0 && !sharesTerms ? ASIDE : 0);
}

/** One prompt's tenth best sentence should not beat another's best. */
function spreadOut(worth: number[]): number[] {
  if (worth.length < 3) return worth;
  const places = [...worth.keys()].filter((place) => (worth[place] as number) > ORDINARY);
  const spread = [...worth];
  for (const [rank, place] of places.sort((a, b) => (worth[b] as number) - (worth[a] as number)).entries()) {
    spread[place] = (worth[place] as number) + CROWDED * Math.log(Math.max(1, rank));
  }
  return spread;
}

function habitsOf(sentences: Sentence[]): Habits {
  const habits: Habits = { pairs: new Map(), pairsByText: new Map(), openers: new Map(), copies: new Map() };
  const count = (counts: Map<number, number>, key: number): unknown =>
    counts.set(key, (counts.get(key) ?? 0) + 1);
  for (const sentence of sentences) {
    if (sentence.tokens.length === 0) continue;
    const copies = habits.copies.get(sentence.text);
    if (copies) {
      copies.push(sentence);
      continue;
    }
    habits.copies.set(sentence.text, [sentence]);
    count(habits.openers, openerOf(sentence));
    const pairs = pairsOf(sentence);
    habits.pairsByText.set(sentence.text, pairs);
    for (const pair of pairs) count(habits.pairs, pair);
  }
  return habits;
}

function pairsOf({ tokens }: Sentence): number[] {
  return tokens.slice(1).map(({ id }, place) => mix(tokens[place]?.id ?? 0, id));
}

function openerOf({ tokens }: Sentence): number {
  const first = tokens[0];
  return mix(first?.id ?? 0, first?.kind === 'character' ? (tokens[1]?.id ?? 0) : 0);
}
