import type { Token } from './features.ts';

const STEM_LENGTH = 5;

/** Stems of what a sentence is about, each with how much it says, to compare it with others. */
export function termsOf(tokens: Token[]): Map<string, number> {
  const terms = new Map<string, number>();
  // Short words are mostly grammar, except amid a script without spaces, where they are borrowed names.
  const isUnspaced = tokens.some(({ kind }) => kind === 'character');
  let previous = '';
  for (let at = 0; at < tokens.length; at++) {
    const { kind, text } = tokens[at] as Token;
    // Hiragana spells grammar too.
    const character = kind === 'character' && (text < '\u3040' || text > '\u309f') ? text : '';
    if (previous && character) terms.set(previous + character, 1);
    previous = character;
    if (kind === 'name') {
      for (const part of text.split(/[./_]/)) if (part.length > 2) terms.set(stem(part), 1);
      terms.set(text.endsWith('/') ? text : `${text}/`, 1);
    } else if (kind === 'number' && text.length > 1) terms.set(text, 0.7);
    else if (text.length > 2) terms.set(stem(text), isUnspaced ? 1.5 : Math.min(1, (text.length - 1) / 4));
  }
  return terms;
}

function stem(word: string): string {
  return word.slice(
    0,
    Math.min(STEM_LENGTH, word.length > 3 && word.endsWith('s') ? word.length - 1 : word.length),
  );
}
