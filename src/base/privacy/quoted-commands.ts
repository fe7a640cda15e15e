import { Search } from '../text/search.ts';
import {
  findInWords,
  isLiteral,
  isProgram,
  programNames,
  READS_SECRET,
  type ShellWord,
  spanIn,
} from './programs.ts';
import { type Hinted, matchAt, type Span } from './spans.ts';

/** A word with its quotes. Commas and brackets separate too, so that an array of arguments reads as a command. */
const WORD =
  /(?:[ \t]|\\\r?\n|(?<=["']),\s?|(?<=["'], ?)\[){0,80}((?:"[^"\n]{0,500}"|'[^'\n]{0,500}'|\\[^\r\n]|[^\s"'`|;&\\]|[;&](?=[^\s;&])(?<!&&)){1,500}?)(?=[\s`|]|[;&](?![^\s;&])|&&|$|\\\r?\n|["'](?![^\n]{0,500}["'])|(?<=["'])[,\])])/y;
const ECHOED =
  /\b(?:echo|printf)(?: -[neE]{1,2}| ["']%s(?:\\n)?["'])? (?:"([^"\n]{1,500})"|'([^'\n]{1,500})'|([^\s|]{1,500})) ?(?:\\\r?\n\s{0,40})?\|(?=([^\n|;&]{1,300}))/g;
const HERE_STRING = /<<< ?(?:"([^"\n]{1,500})"|'([^'\n]{1,500})'|(\S{1,500}))/g;
const NAME = /[\w-]+/g;
const MAX_WORDS = 100;

/** Secrets that are written to the input of a command that reads one. */
export const INPUT_FINDERS: readonly Hinted[] = [
  { hints: ['echo', 'printf'], find: findEchoed },
  { hints: ['<<<'], find: findInHereStrings },
];

let programs: Search<string> | undefined;

/**
 * Commands inside prose, logs, code or another command's string. No parser would take such a text, so the words
 * are read from a known program's name to the end of its line.
 */
export function* findQuotedCommands(text: string, lower: string): Iterable<Span> {
  let readTo = 0;
  for (const { 0: name, index } of namesProgram(lower) ? text.matchAll(NAME) : []) {
    if (index < readTo || !isProgram(name.toLowerCase())) continue;
    const end =
      index +
      name.length +
      (/^(?:\.exe|["'](?=,))/.exec(text.slice(index + name.length, index + name.length + 4))?.[0].length ??
        0);
    if (!/[ ,]/.test(text[end] ?? '')) continue;
    const words = wordsFrom(text, end);
    readTo = words.at(-1)?.end ?? end;
    for (const span of findInWords(text, [{ value: name, start: index, end }, ...words])) {
      if (!isInSentence(text, span)) yield span;
    }
  }
}

/** Few texts do, and this is much cheaper than a match for each word. */
function namesProgram(lower: string): boolean {
  if (!programs) {
    programs = new Search();
    // A search is quick only for parts of three characters or more.
    for (const name of programNames())
      programs.add(name.length > 2 ? [name] : [...` ,."'`].map((next) => name + next), name);
  }
  const isApart = (at: number, name: string): boolean =>
    !/[\w-]/.test(lower.charAt(at - 1) + lower.charAt(at + name.length));
  return programs.in(lower, isApart).size > 0;
}

function* findEchoed(text: string): Iterable<Span> {
  if (!text.includes('|')) return;
  for (const match of text.matchAll(ECHOED)) if (READS_SECRET.test(match[4] ?? '')) yield* given(text, match);
}

function* findInHereStrings(text: string): Iterable<Span> {
  for (const match of text.matchAll(HERE_STRING)) {
    const line =
      text
        .slice(Math.max(0, match.index - 300), match.index)
        .split('\n')
        .at(-1) ?? '';
    if (READS_SECRET.test(line)) yield* given(text, match);
  }
}

function wordsFrom(text: string, from: number): ShellWord[] {
  const words: ShellWord[] = [];
  for (let at = from; words.length < MAX_WORDS; ) {
    const raw = matchAt(WORD, text, at)?.[1];
    if (raw === undefined) break;
    at = WORD.lastIndex;
    words.push({
      value: raw.replace(/"([^"]*)"|'([^']*)'|\\(.)/g, '$1$2$3'),
      start: at - raw.length,
      end: at,
    });
  }
  return words;
}

/** A plain word that more plain words follow, as in "sshpass -p leaks to other users", or that ends a sentence. */
function isInSentence(text: string, [start, end]: Span): boolean {
  const isPlainWord = /^ [a-z]+[.,?]?$/.test(text.slice(start - 1, end));
  const goesOn = /^ (?:the|an?|to|of|in|on|for|is|it|and|or|with|that|your|you|as|by)\b(?![-.@/])/.test(
    text.slice(end, end + 7),
  );
  return (
    isPlainWord &&
    (goesOn ||
      /[.,?]/.test(text[end - 1] ?? '') ||
      !/ (?:-\w+|auth|password) $/i.test(text.slice(Math.max(0, start - 12), start)))
  );
}

function* given(text: string, match: RegExpExecArray): Iterable<Span> {
  const value = match[1] ?? match[2] ?? match[3] ?? '';
  const word = { value, start: match.index, end: match.index + match[0].length };
  if (isLiteral(value) && !/^[\w-]+:\$/.test(value)) yield spanIn(text, word, value);
}
