import { features, type Token, tokenize } from './features.ts';
import { logOdds } from './model.ts';
import { type Span, splitSentences } from './sentences.ts';

export interface Sentence extends Span {
  text: string;
  /** Which request it is in. */
  request: number;
  /** Its place among all sentences of the session. */
  index: number;
  /** Empty for a pasted line. */
  tokens: Token[];
  /** Stems of what it is about, to compare it with others. */
  terms: Set<string>;
  /** The model's log-odds, from the sentence alone. */
  rule: number;
  reversal: number;
}

export interface Prompt {
  text: string;
  maxSentenceBytes: number;
}

const NO_TERMS = new Set<string>();
/** A rule is often tacked on to a request, so the end of a long sentence is also judged alone, at a discount. */
const TAIL_TOKENS = 9;
const TAIL_DISCOUNT = 1;
const STEM_LENGTH = 5;
const HIRAGANA = /[\u3040-\u309f]/;

/** The sentences of each prompt, with what the model makes of them. */
export function analyse(prompts: Prompt[]): Sentence[][] {
  const known = new Map<string, Token>();
  let index = 0;
  return prompts.map(({ text: whole, maxSentenceBytes }, request) =>
    splitSentences(whole, maxSentenceBytes).map(({ start, end, pasted }, place, { length }): Sentence => {
      const text = whole.slice(start, end);
      // People type straight after a paste, on its last line.
      const tokens = pasted && place < length - 1 ? [] : tokenize(text, known);
      const terms = tokens.length > 0 ? termsOf(tokens) : NO_TERMS;
      const { rule, reversal } = judge(tokens);
      return { start, end, pasted, text, request, index: index++, tokens, terms, rule, reversal };
    }),
  );
}

/** Too short to say what it is about, like "scratch that". */
export function isBrief({ tokens }: Sentence): boolean {
  let words = 0;
  for (const { kind } of tokens) words += kind === 'mark' ? 0 : kind === 'character' ? 0.4 : 1;
  return words <= 5;
}

function judge(tokens: Token[]): Pick<Sentence, 'rule' | 'reversal'> {
  if (tokens.length === 0) return { rule: -10, reversal: -10 };
  const whole = features(tokens);
  const rule = logOdds('rule', whole);
  const reversal = logOdds('reversal', whole);
  const tailLength = tokens.at(-1)?.kind === 'character' ? 2 * TAIL_TOKENS : TAIL_TOKENS;
  if (tokens.length < 2 * tailLength) return { rule, reversal };
  const tail = features(tokens.slice(-tailLength));
  return {
    rule: Math.max(rule, logOdds('rule', tail) - TAIL_DISCOUNT),
    reversal: Math.max(reversal, logOdds('reversal', tail) - TAIL_DISCOUNT),
  };
}

function termsOf(tokens: Token[]): Set<string> {
  const terms = new Set<string>();
  let previous = '';
  for (const { kind, text } of tokens) {
    // Hiragana spells grammar, not subjects.
    const character = kind === 'character' && !HIRAGANA.test(text) ? text : '';
    if (previous && character) terms.add(previous + character);
    previous = character;
    if (kind === 'name') {
      terms.add(text.replace(/\/?$/, '/'));
      for (const part of text.split(/[./_]/)) if (part.length > 2) terms.add(stem(part));
    } else if (text.length > 2) terms.add(stem(text));
  }
  return terms;
}

function stem(word: string): string {
  return (word.length > 3 && word.endsWith('s') ? word.slice(0, -1) : word).slice(0, STEM_LENGTH);
}
