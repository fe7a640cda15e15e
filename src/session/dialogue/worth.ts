import { byteLength } from '#base/text/clip';
import type { Sentence } from './analyse.ts';

/** What each sign adds to the model's log-odds. None of them depends on the language. */
const QUESTION = -0.7;
const LEAD_IN = -0.7;
const NUMBER = -0.28;
/** A rule tends to come with its reason or its alternative. */
const CLAUSES = 0.55;
/** Most short sentences are reactions, and most that are typed again and again are chores. A clear rule is neither. */
const WORD_SHORT = -0.25;
const REPEATED = -0.6;
const CLEAR_RULE = 1.5;
/** A prompt opens with a reaction or a symptom, and comes to its point at the end. */
const OPENING = -0.55;
const CLOSING = 0.65;
const AFTER_PASTE = 0.6;
const INSIDE_PASTE = -1.2;
const PASTED = -1.5;
/** The price of the room that it takes. */
const LONG = -0.8;
const FULL_WORDS = 8;
const USUAL_BYTES = 130;
const LONG_PROMPT_SENTENCES = 12;

/** Below this a sentence is taken for a one-off, and only its age matters. */
export const ORDINARY = -2.5;

/** How likely each sentence is to tell the agent how to work: log-odds, by sentence index. Of copies, the last counts. */
export function worthOf(prompts: Sentence[][]): number[] {
  const copies = new Map<string, Sentence[]>();
  for (const sentence of prompts.flat()) {
    if (!copies.get(sentence.text)?.push(sentence)) copies.set(sentence.text, [sentence]);
  }
  return prompts.flatMap((sentences) =>
    sentences.map((sentence, place) => {
      const { text, tokens, words, rule } = sentence;
      const same = copies.get(text) ?? [];
      if (tokens.length === 0 || same.at(-1) !== sentence) return ORDINARY;
      const routine = WORD_SHORT * Math.max(0, FULL_WORDS - words) + REPEATED * Math.log(same.length);
      const doubt = Math.min(1, Math.max(0, CLEAR_RULE - rule));
      return Math.max(ORDINARY, ownWorth(sentence) + position(sentence, place, sentences) + doubt * routine);
    }),
  );
}

function ownWorth(sentence: Sentence): number {
  const { text, tokens, rule, reversal, pasted, words } = sentence;
  const numbers = tokens.filter(({ kind }) => kind === 'number').length;
  const hasClauses = tokens.some(({ text }) => text === ',' || text === ';');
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
