import { byteLength } from '#base/text/clip';
import type { Sentence } from './analyse.ts';
import { mix, type Token } from './features.ts';

/** What each sign adds to the model's log-odds. None of them depends on the language. */
const QUESTION = -0.7;
const LEAD_IN = -0.7;
const RECURRING_SHAPE = -1.5;
const RECURRING_OPENER = -0.17;
const REPEATED = -0.4;
const NUMBER = -0.28;
const WORD_SHORT = -0.1;
/** A rule tends to come with its reason or its alternative, which also makes it longer than the writer's usual sentence. */
const CLAUSES = 0.55;
const WORDIER = 0.9;
const WORDIER_REACH = 0.7;
/** A prompt opens with a reaction or a symptom, and comes to its point at the end. */
const OPENING = -0.55;
const CLOSING = 0.65;
const AFTER_PASTE = 0.6;
const INSIDE_PASTE = -1.2;
const PASTED = -1.5;
const CROWDED = -0.4;
/** The price of the room that it takes. */
const LONG = -0.8;
/** "Don't reset it" needs the sentence before it, so a rule lends part of its worth to its neighbours. */
const NEIGHBOUR_SHARE = 0.15;
/** From these log-odds on, brevity counts for a sentence, by up to this part of what it would have cost it. */
const CLEAR_RULE = 0.9;
const TERSE_BONUS = 0.4;
const FULL_WORDS = 8;
const USUAL_BYTES = 130;
const LONG_PROMPT_SENTENCES = 12;

/** Below this a sentence is taken for a one-off, and only its age matters. */
export const ORDINARY = -2.5;

interface Habits {
  pairs: Map<number, number>;
  openers: Map<number, number>;
  copies: Map<string, Sentence[]>;
  /** The median length of a sentence. */
  words: number;
}

/** How likely each sentence is to tell the agent how to work, seen in its session: log-odds, by sentence index. */
export function worthOf(prompts: Sentence[][]): number[] {
  const habits = habitsOf(prompts.flat());
  return prompts.flatMap((sentences) => {
    const alone = sentences.map((sentence, place) =>
      sentence.tokens.length === 0
        ? ORDINARY
        : ownWorth(sentence) +
          wordiness(sentence, habits) +
          unusualness(sentence, habits) +
          position(sentence, place, sentences),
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
  let numbers = 0;
  let hasClauses = false;
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as Token;
    if (token.kind === 'number') numbers++;
    else if (token.text === ',' || token.text === ';') hasClauses = true;
  }
  const last = text.slice(-1);
  return (
    // A bare "scratch that" is worth nothing without what it takes back, which brings it along.
    (words < FULL_WORDS || reversal < 1 ? rule : Math.max(rule, reversal)) +
    ('?？؟'.includes(last) ? QUESTION : 0) +
    (':：'.includes(last) ? LEAD_IN : 0) +
    (pasted ? PASTED : 0) +
    (hasClauses ? CLAUSES : 0) +
    NUMBER * numbers +
    LONG * Math.log(Math.max(1, byteLength(text) / USUAL_BYTES))
  );
}

/** Requests come in a few shapes that a person repeats. A rule is said once, in words of its own. */
function unusualness(sentence: Sentence, { pairs, openers, copies }: Habits): number {
  const { tokens } = sentence;
  let recurring = 0;
  for (let at = 1; at < tokens.length; at++) if ((pairs.get(pairAt(tokens, at)) ?? 0) > 2) recurring++;
  const habit =
    (RECURRING_SHAPE * recurring) / Math.max(3, tokens.length - 1) +
    RECURRING_OPENER * Math.log(openers.get(openerOf(sentence)) ?? 1) +
    REPEATED * Math.log(copies.get(sentence.text)?.length ?? 1);
  // Some people do word all their rules alike.
  return sentence.rule > 1.5 ? habit / 2 : habit;
}

/** Most short sentences are reactions. One that reads like a rule is the best value there is, as it takes so little room. */
function wordiness({ words, rule }: Sentence, habits: Habits): number {
  const wordier = Math.max(
    -WORDIER_REACH,
    Math.min(WORDIER_REACH, Math.log((words + 1) / (habits.words + 1))),
  );
  const missing = Math.max(0, FULL_WORDS - words);
  const sign = WORDIER * wordier + WORD_SHORT * missing;
  return sign < 0 ? sign * Math.max(-TERSE_BONUS, Math.min(1, 1 - rule / CLEAR_RULE)) : sign;
}

function position(sentence: Sentence, place: number, all: Sentence[]): number {
  const [before, after] = [all[place - 1], all[place + 1]];
  const fromEnd = all.length - 1 - place + Number(sentence.gaps.after);
  if (sentence.pasted) return 0;
  if (!before && !sentence.gaps.before) return fromEnd > 0 ? OPENING : 0;
  if (after?.pasted) return before?.pasted ? INSIDE_PASTE : OPENING;
  if (fromEnd > 2) return 0;
  const followsPaste =
    before?.pasted || all[place - 2]?.pasted || (fromEnd === 0 && all.length > LONG_PROMPT_SENTENCES);
  return (followsPaste ? AFTER_PASTE : 0) + (fromEnd === 0 ? CLOSING : 0);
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
  const pairs = new Map<number, number>();
  const openers = new Map<number, number>();
  const copies = new Map<string, Sentence[]>();
  const lengths: number[] = [];
  for (const sentence of sentences) {
    const { text, tokens } = sentence;
    if (tokens.length === 0 || copies.get(text)?.push(sentence)) continue;
    copies.set(text, [sentence]);
    lengths.push(sentence.words);
    const opener = openerOf(sentence);
    openers.set(opener, (openers.get(opener) ?? 0) + 1);
    for (let at = 1; at < tokens.length; at++) {
      const pair = pairAt(tokens, at);
      pairs.set(pair, (pairs.get(pair) ?? 0) + 1);
    }
  }
  return { pairs, openers, copies, words: Float64Array.from(lengths).sort()[lengths.length >> 1] ?? 0 };
}

function pairAt(tokens: Token[], at: number): number {
  return mix((tokens[at - 1] as Token).id, (tokens[at] as Token).id);
}

function openerOf({ tokens }: Sentence): number {
  const first = tokens[0];
  return mix(first?.id ?? 0, first?.kind === 'character' ? (tokens[1]?.id ?? 0) : 0);
}
