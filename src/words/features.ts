/** A word, a punctuation mark, or one character of a script that is written without spaces. */
export interface Token {
  text: string;
  /** Stands for the token in word pairs. All numbers share one, as do all paths and identifiers. */
  id: number;
  /** Hashes of the token and of its character n-grams. */
  features: number[];
  kind: 'word' | 'character' | 'name' | 'number' | 'mark';
}

const LETTER = 'a-z0-9_\\u00c0-\\u060b\\u0620-\\u0963\\u0966-\\u0dff\\u10a0-\\u177f\\u1e00-\\u1fff';
const CHARACTER = '\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3040-\\u9fff';
const TOKEN = new RegExp(`[${CHARACTER}]|[${LETTER}]+(?:[./][${LETTER}]+)*/?|[?,;:]`, 'g');
const IS_CHARACTER = new RegExp(`^[${CHARACTER}]`);
/** People leave out accents and apostrophes as often as they type them. */
// biome-ignore lint/suspicious/noMisleadingCharacterClass: it is the combining marks alone that are removed
const OPTIONAL_MARKS = /[\u0300-\u036f\u064b-\u0655]|(?<=n)['’](?=t)/g;
const START = 1;
const END = 2;

export function tokenize(sentence: string, known = new Map<string, Token>()): Token[] {
  const folded = sentence.normalize('NFKD').toLowerCase().replace(OPTIONAL_MARKS, '');
  const words = folded.replace(/[؟¿]/g, '?').replace(/[،、]/g, ',').match(TOKEN) ?? [];
  return words.map((word) => {
    const token = known.get(word) ?? describe(word);
    known.set(word, token);
    return token;
  });
}

/** Hashes of the tokens, their n-grams, their pairs (triples, for single characters), and how the sentence starts and ends. */
export function features(tokens: Token[]): number[] {
  const found: number[] = [];
  let previous = START;
  let previousPair = START;
  for (const { id, features: own, kind } of tokens) {
    const pair = mix(previous, id);
    found.push(pair, ...own);
    if (kind === 'character') found.push(mix(previousPair, id));
    if (previous === START) found.push(mix(pair, START), mix(own.at(-1) ?? id, START));
    previous = id;
    previousPair = pair;
  }
  found.push(mix(previous, END));
  return found;
}

export function mix(hash: number, value: number): number {
  const product = Math.imul(Math.imul(hash, 31) ^ value, 0x9e3779b1);
  // Thirty bits, which V8 holds without allocating.
  return (product ^ (product >>> 15)) & 0x3fffffff;
}

function describe(text: string): Token {
  const kind = kindOf(text);
  const name = kind === 'name' || kind === 'number' ? `<${kind}>` : text;
  const id = hash(name, 0, name.length);
  if (kind !== 'word') return { text, id, kind, features: [id] };
  const padded = ` ${text.slice(0, 24)} `;
  const grams = [id, mix(id, END)];
  if (text.length > 3) {
    for (let at = 0; at + 4 <= padded.length; at++) grams.push(hash(padded, at, at + 4));
    grams.push(hash(padded, padded.length - 3, padded.length));
  }
  return { text, id, kind, features: grams };
}

function kindOf(text: string): Token['kind'] {
  if (IS_CHARACTER.test(text)) return 'character';
  if (/^[?,;:]/.test(text)) return 'mark';
  if (/^\d/.test(text)) return 'number';
  return /[\d_./]/.test(text) ? 'name' : 'word';
}

function hash(text: string, from: number, to: number): number {
  let value = 7;
  for (let at = from; at < to; at++) value = mix(value, text.charCodeAt(at));
  return value;
}
