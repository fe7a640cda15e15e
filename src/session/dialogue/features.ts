/** A word, a punctuation mark, or one character of a script that is written without spaces. */
export interface Token {
  text: string;
  /** Stands for the token in word pairs. All numbers share one, as do all paths and identifiers. */
  id: number;
  /** Hashes of the token and of its character n-grams. */
  features: number[];
  kind: 'word' | 'character' | 'name' | 'number' | 'mark';
  /** The model's sums over `features`, kept for the token's next use. */
  weights: { rule: number; reversal: number } | undefined;
}

const LETTER = 'a-z0-9_\\u00c0-\\u060b\\u0620-\\u0963\\u0966-\\u0dff\\u10a0-\\u177f\\u1e00-\\u1fff';
const CHARACTER = '\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3040-\\u9fff';
const TOKEN = new RegExp(`[${CHARACTER}]|[${LETTER}]+(?:[./][${LETTER}]+)*/?|[?,;:]`, 'g');
const IS_CHARACTER = new RegExp(`^[${CHARACTER}]`);
const IN_NAME = /[\d_./]/;
const NOT_ASCII = /[\x80-\uffff]/;
const ACCENTS = /[\u0300-\u036f\u064b-\u0655]/g;
const ASCII_MARKS: Record<string, string> = { '؟': '?', '¿': '?', '،': ',', '、': ',', '’': "'" };
const { imul } = Math;
const START = 1;
const END = 2;

export function tokenize(sentence: string, known = new Map<string, Token>()): Token[] {
  const folded = NOT_ASCII.test(sentence) ? fold(sentence) : sentence;
  const words = folded.toLowerCase().replaceAll("n't", 'nt').match(TOKEN) ?? [];
  return words.map((word) => known.get(word) ?? describe(word, known));
}

/**
 * Hashes of the pairs of tokens (triples, for single characters), and of how the sentence starts and ends.
 * The loops here are indexed because a hook ends before V8 optimises them, and iterators are slow till then.
 */
export function contextFeatures(tokens: Token[]): number[] {
  const found: number[] = [];
  let previous = START;
  let previousPair = START;
  for (let at = 0; at < tokens.length; at++) {
    const { id, features: own, kind } = tokens[at] as Token;
    const pair = mix(previous, id);
    found.push(pair);
    if (kind === 'character') found.push(mix(previousPair, id));
    if (at === 0) found.push(mix(pair, START), mix(own.at(-1) ?? id, START));
    previous = id;
    previousPair = pair;
  }
  found.push(mix(previous, END));
  return found;
}

export function mix(hash: number, value: number): number {
  const product = imul(imul(hash, 31) ^ value, 0x2c1b3c6d);
  // Thirty bits, which V8 holds without allocating.
  return (product ^ (product >>> 15)) & 0x3fffffff;
}

/** People leave out accents as often as they type them. */
function fold(sentence: string): string {
  return sentence
    .normalize('NFKD')
    .replace(ACCENTS, '')
    .replace(/[؟¿،、’]/g, (mark) => ASCII_MARKS[mark] ?? mark);
}

function describe(text: string, known: Map<string, Token>): Token {
  const kind = kindOf(text);
  const name = kind === 'name' || kind === 'number' ? `<${kind}>` : text;
  let whole = 0;
  let stem = 0;
  for (let at = 0; at < name.length; at++) {
    whole = (whole * 131 + name.charCodeAt(at)) % 4_194_301;
    if (at === 3) stem = whole;
  }
  const id = mix(whole, name.length);
  const own = kind === 'word' || kind === 'character' ? [id, mix(id, END)] : [id];
  if (kind === 'word' && text.length > 3) {
    // The stem and the endings, which in most languages tell an order from a statement.
    const ending = mix(text.charCodeAt(text.length - 1) << 10, text.charCodeAt(text.length - 2));
    own.push(mix(stem, START), mix(ending, text.charCodeAt(text.length - 3)), ending);
  }
  const token = { text, id, kind, features: own, weights: undefined };
  known.set(text, token);
  return token;
}

function kindOf(text: string): Token['kind'] {
  const first = text.charAt(0);
  if (first < 'A') return first >= '0' && first <= '9' ? 'number' : 'mark';
  if (first > 'z' && IS_CHARACTER.test(first)) return 'character';
  return IN_NAME.test(text) ? 'name' : 'word';
}
