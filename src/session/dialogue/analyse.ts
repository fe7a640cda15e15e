import { GAP } from '#base/text/clip';
import { type Token, tokenize } from './features.ts';
import { logOdds } from './model.ts';
import type { Passage } from './passage.ts';
import type { Span } from './sentences.ts';

export interface Sentence extends Span {
  text: string;
  pasted: boolean;
  /** Which request it is in. */
  request: number;
  /** Its place among all sentences of the session. */
  index: number;
  /** Empty for a pasted line. */
  tokens: Token[];
  /** How many, or about as many in a script without spaces. */
  words: number;
  /** The model's log-odds, from the sentence and how deep in a document it is. */
  rule: number;
  reversal: number;
  /** Whether an earlier selection left out sentences before it, and after it. */
  gaps: { before: boolean; after: boolean };
}

/** A rule is often tacked on to a request, so the end of a long sentence is also judged alone, at a discount. */
const TAIL_TOKENS = 9;
const PART_DISCOUNT = 1;
/** People seldom type more in one prompt. */
const TYPED_SENTENCES = 6;
const DOUBT_BY_RULES = 1.6;
const DOUBT_BY_LENGTH = 0.3;
const WORDS_PER_CHARACTER = 0.55;

/** The sentences of each prompt, with what the model makes of them. */
export function analyse(prompts: Passage[]): Sentence[][] {
  const known = new Map<string, Token>();
  let index = 0;
  return prompts.map((prompt, request) => {
    const { text: whole, spans } = prompt;
    const [firstGap, lastGap] = [whole.indexOf(GAP), whole.lastIndexOf(GAP)];
    const sentences = spans.map(({ start, end, isCode }, place): Sentence => {
      const pasted = prompt.isPasted(place);
      const text = whole.slice(start, end);
      // People type straight after a paste, on its last line.
      const tokens = pasted && place < spans.length - 1 ? [] : tokenize(text, known);
      const { rule, reversal } = judge(tokens);
      const words = wordsIn(tokens);
      const gaps = { before: firstGap >= 0 && firstGap < start, after: lastGap >= end };
      return {
        start,
        end,
        pasted,
        isCode,
        gaps,
        text,
        request,
        index: index++,
        tokens,
        words,
        rule,
        reversal,
      };
    });
    if (sentences.length > TYPED_SENTENCES) doubtDocument(sentences);
    return sentences;
  });
}

/** A pasted document is full of "must" and "never". The more a prompt has, the less each counts, but for its two ends. */
function doubtDocument(sentences: Sentence[]): void {
  const typed = sentences.filter(({ pasted }) => !pasted);
  const ruleLike = typed.filter(({ rule }) => rule > 0).length;
  const doubt =
    DOUBT_BY_RULES * Math.log(Math.max(1, ruleLike / 2)) +
    DOUBT_BY_LENGTH * Math.log(Math.max(1, typed.length / TYPED_SENTENCES));
  const last = sentences.at(-1)?.index ?? 0;
  typed.forEach((sentence, place) => {
    const depth = Math.min(1, place / 3, (last - sentence.index) / 3);
    sentence.rule -= doubt * depth;
    sentence.reversal -= doubt * depth;
  });
}

function wordsIn(tokens: Token[]): number {
  let words = 0;
  for (let at = 0; at < tokens.length; at++) {
    const { kind } = tokens[at] as Token;
    if (kind !== 'mark') words += kind === 'character' ? WORDS_PER_CHARACTER : 1;
  }
  return words;
}

function judge(tokens: Token[]): Pick<Sentence, 'rule' | 'reversal'> {
  if (tokens.length === 0) return { rule: -10, reversal: -10 };
  let { rule, reversal } = logOdds(tokens);
  const tailLength = tokens.at(-1)?.kind === 'character' ? 2 * TAIL_TOKENS : TAIL_TOKENS;
  if (tokens.length >= 2 * tailLength) {
    const tail = logOdds(tokens.slice(-tailLength));
    rule = Math.max(rule, tail.rule - PART_DISCOUNT);
    reversal = Math.max(reversal, tail.reversal - PART_DISCOUNT);
  }
  return { rule, reversal };
}
