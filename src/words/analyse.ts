import { type Token, tokenize } from './features.ts';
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
  /** How many, or about as many in a script without spaces. */
  words: number;
  /** Stems of what it is about, each with how much it says, to compare it with others. */
  terms: Map<string, number>;
  /** The model's log-odds, from the sentence and how deep in a document it is. */
  rule: number;
  reversal: number;
}

export interface Prompt {
  text: string;
  maxSentenceBytes: number;
}

const NO_TERMS = new Map<string, number>();
/** A rule is often tacked on to a request, so the end of a long sentence is also judged alone, at a discount. */
const TAIL_TOKENS = 9;
const PART_DISCOUNT = 1;
const CLEAR_CLAUSE = 1.3;
/** People seldom type more in one prompt. */
const TYPED_SENTENCES = 6;
const DOUBT_BY_RULES = 1.6;
const DOUBT_BY_LENGTH = 0.3;
const WORDS_PER_CHARACTER = 0.55;
const STEM_LENGTH = 5;
const HIRAGANA = /[\u3040-\u309f]/;

/** The sentences of each prompt, with what the model makes of them. */
export function analyse(prompts: Prompt[]): Sentence[][] {
  const known = new Map<string, Token>();
  let index = 0;
  return prompts.map(({ text: whole, maxSentenceBytes }, request) => {
    const spans = splitSentences(whole, maxSentenceBytes);
    const sentences = spans.map(({ start, end, pasted }, place): Sentence => {
      const text = whole.slice(start, end);
      // People type straight after a paste, on its last line.
      const tokens = pasted && place < spans.length - 1 ? [] : tokenize(text, known);
      const terms = tokens.length > 0 ? termsOf(tokens) : NO_TERMS;
      const { rule, reversal } = judge(tokens);
      const words = wordsIn(tokens);
      return { start, end, pasted, text, request, index: index++, tokens, words, terms, rule, reversal };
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
  return tokens.reduce(
    (sum, { kind }) => sum + (kind === 'mark' ? 0 : kind === 'character' ? WORDS_PER_CHARACTER : 1),
    0,
  );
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
  // "Scratch that, and fix the types": a short first or last clause can say it all.
  const firstMark = tokens.findIndex(isMark);
  if (firstMark > 0) {
    for (const clause of [tokens.slice(0, firstMark), tokens.slice(tokens.findLastIndex(isMark) + 1)]) {
      const alone =
        clause.length > 0 && clause.length < tailLength ? logOdds(clause).reversal : 0;
      if (alone > CLEAR_CLAUSE) reversal = Math.max(reversal, alone);
    }
  }
  return { rule, reversal };
}

function isMark({ kind }: Token): boolean {
  return kind === 'mark';
}

function termsOf(tokens: Token[]): Map<string, number> {
  const terms = new Map<string, number>();
  // Short words are mostly grammar, except amid a script without spaces, where they are borrowed names.
  const isUnspaced = tokens.some(({ kind }) => kind === 'character');
  let previous = '';
  for (let at = 0; at < tokens.length; at++) {
    const { kind, text } = tokens[at] as Token;
    // Hiragana spells grammar too.
    const character = kind === 'character' && !HIRAGANA.test(text) ? text : '';
    if (previous && character) terms.set(previous + character, 1);
    previous = character;
    if (kind === 'name') {
      for (const part of text.split(/[./_]/)) if (part.length > 2) terms.set(stem(part), 1);
      terms.set(text.replace(/\/?$/, '/'), 1);
    } else if (kind === 'number' && text.length > 1) terms.set(text, 0.7);
    else if (text.length > 2) terms.set(stem(text), isUnspaced ? 1.5 : Math.min(1, (text.length - 1) / 4));
  }
  return terms;
}

function stem(word: string): string {
  return (word.length > 3 && word.endsWith('s') ? word.slice(0, -1) : word).slice(0, STEM_LENGTH);
}
