import { type Command, type CommandArgument, forEachChild, parse, type SyntaxNode, type Word } from 'unbash';
import { rememberLast } from '../remember-last.ts';
import type { Privacy } from './privacy.ts';
import { findInWords, isLiteral, READS_SECRET, type ShellWord, spanIn } from './programs.ts';
import { nameKind } from './secret-names.ts';
import type { Span } from './spans.ts';

const MAX_PARSED_LENGTH = 64 * 1024;

/** A line is redacted and then read, and mostly holds no secret. */
export const parseLine = rememberLast(parse);

/** Redacts a shell line by its parse tree as well as its text. Apart from `Privacy`, so that only commands load a parser. */
export function redactCommand(privacy: Privacy, line: string): string {
  return privacy.redactWith(line, (text) => findInTree(privacy, text));
}

/** Every node of a shell line, or none if it is too long or too deep to parse. */
export function nodesOf(line: string): { nodes: SyntaxNode[]; isWhole: boolean } {
  if (line.length > MAX_PARSED_LENGTH) return { nodes: [], isWhole: false };
  try {
    const script = parseLine(line);
    const nodes: SyntaxNode[] = [script];
    for (const node of nodes) {
      // Positions inside escaped backticks belong to another string.
      if (node.type !== 'Script' || node.source === undefined)
        forEachChild(node, (child) => void nodes.push(child));
    }
    return { nodes, isWhole: !script.errors?.length };
  } catch {
    return { nodes: [], isWhole: false };
  }
}

function* findInTree(privacy: Privacy, line: string): Iterable<Span> {
  for (const node of nodesOf(line).nodes) {
    if (node.type === 'Assignment' && node.value.type === 'Word')
      yield* whole(privacy, line, `${node.name}=`, node.value);
    if (node.type === 'Command') yield* inCommand(privacy, line, node);
    if (node.type !== 'Pipeline') continue;
    const reader = node.commands.findLastIndex(({ pos, end }) => READS_SECRET.test(line.slice(pos, end)));
    for (const writer of node.commands.slice(0, Math.max(0, reader))) {
      if (writer.type === 'Command') yield* written(line, writer);
    }
  }
}

function* inCommand(privacy: Privacy, line: string, command: Command): Iterable<Span> {
  const words = [...(command.name ? [command.name] : []), ...command.args];
  yield* findInWords(line, words.map(shellWord));
  for (const [index, word] of words.entries()) {
    if (word.type !== 'Word') continue;
    const option = words[index - 1]?.text ?? '';
    yield* whole(privacy, line, option.startsWith('--') && nameKind(option) ? `${option}=` : '', word);
  }
  if (command.redirects.length > 0 && READS_SECRET.test(words.map(({ text }) => text).join(' ')))
    yield* redirected(line, command);
}

/**
 * Only the shell knows where a word such as `'ab'"c d"\ e` ends. So the word is judged as its program receives it,
 * and hidden from the start of the secret to its end.
 */
function* whole(privacy: Privacy, line: string, before: string, word: Word): Iterable<Span> {
  const isPlain = word.text === word.value || word.text.slice(1, -1) === word.value;
  const name = before || /^[\w.-]{1,80}=/.exec(word.value)?.[0];
  if (!name || (isPlain && !/\s/.test(word.value)) || word.value.includes('\n')) return;
  const value = before ? word.value : word.value.slice(name.length);
  if (/\$\(|`/.test(word.text) || privacy.redact(`${name}${JSON.stringify(value)}`) !== `${name}"[redacted]"`)
    return;
  const [start, end] = spanIn(line, shellWord(word), value);
  yield [start === word.pos && !before && word.text.startsWith(name) ? start + name.length : start, end];
}

/** What `echo`, `printf` or `cat` writes to a pipe. */
function* written(line: string, command: Command): Iterable<Span> {
  yield* redirected(line, command);
  if (!/^(?:echo|printf|yes)$/.test(command.name?.value ?? '')) return;
  for (const word of command.args.map(shellWord)) {
    if (!/^(?:-[neE]+|(?:%s|\\n|:)+)$/.test(word.value) && isLiteral(word.value))
      yield spanIn(line, word, word.value);
  }
}

function* redirected(line: string, { redirects }: Command): Iterable<Span> {
  for (const redirect of redirects) {
    const isString = redirect.type === 'HereString' && redirect.target;
    const given = redirect.type === 'HereDoc' ? redirect.body : isString || undefined;
    if (!given) continue;
    const value = (given.type === 'Word' ? given.value : given.text).trim();
    if (isLiteral(value)) yield spanIn(line, { value, start: given.pos, end: given.end }, value);
  }
}

function shellWord(word: CommandArgument): ShellWord {
  return { value: word.type === 'Word' ? word.value : word.text, start: word.pos, end: word.end };
}
