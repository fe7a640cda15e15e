import { parse } from 'shell-quote';

/** One simple command of a shell line. */
export interface Step {
  words: string[];
  /** Whether the line exits 0 only if this step does. A pipe, `;` or `||` hides that. */
  decidesExit: boolean;
  background: boolean;
}

interface Node {
  words: string[];
  group?: Node[];
  /** The operator after it; empty for a `$(...)`, whose exit code goes nowhere. */
  next: string;
}

const CONNECTORS = new Set(['&&', '||', '|', '|&', ';', ';;', '&']);
const SHELLS = ['sh', 'bash', 'zsh', 'dash'];
const MAX_DEPTH = 8;

export function shellSteps(command: string): Step[] {
  return flatten(parseNodes(tokenize(command), 0), {
    decidesExit: true,
    background: false,
    pipefail: /-[a-z]*o pipefail/.test(command),
  });
}

/** Here-documents hold file contents, which are not recorded. */
export function withoutHereDocuments(command: string): string {
  const kept: string[] = [];
  let terminator: string | undefined;
  for (const line of command.split('\n')) {
    if (terminator === undefined) {
      kept.push(line);
      terminator = /(?<!<)<<-? ?["'\\]?([A-Za-z_][\w-]{0,63})/.exec(line)?.[1];
    } else if (line.trim() === terminator) {
      terminator = undefined;
    }
  }
  return kept.join('\n').trim();
}

type Token = string | { op: string };

function tokenize(command: string): Token[] {
  const code = command.includes('#') ? withoutComments(command) : command;
  // The library reads the descriptor in `2>` as a word.
  const line = (code.includes('\n') ? asOneLine(code) : code).replace(/(^|\s)[\d&]>/g, '$1>');
  // Variables stay as they were written.
  const variables = line.includes('$') ? (name: string): string => `$${name}` : undefined;
  try {
    return parse(line, variables).flatMap((token): Token[] => {
      if (typeof token === 'string') return [token];
      if ('pattern' in token) return [token.pattern];
      return 'op' in token ? [token] : [];
    });
  } catch {
    return [];
  }
}

/** The library drops all input after any bare `#`, even one inside a word, as in `turbo run web#test`. */
function withoutComments(script: string): string {
  return script.replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|(?<![^\s;&|(])#[^\n]*|(#)/gs, (found, inWord) => {
    if (inWord) return '\\#';
    return found.startsWith('#') ? '' : found;
  });
}

/** The library reads a newline as a space. */
function asOneLine(script: string): string {
  return script
    .replaceAll('\\\n', ' ')
    .replace(/(&&|\|\||\|) *\n/g, '$1 ')
    .replaceAll('\n', ' ; ');
}

function parseNodes(tokens: Token[], depth: number): Node[] {
  const nodes: Node[] = [];
  let current: Node = { words: [], next: ';' };
  const finish = (next: string): void => {
    const script = inlineScript(current.words);
    if (script !== undefined && depth < MAX_DEPTH) current.group = parseNodes(tokenize(script), depth + 1);
    if (current.group || current.words.length > 0) nodes.push({ ...current, next });
    current = { words: [], next: ';' };
  };
  for (let token = tokens.shift(); token !== undefined; token = tokens.shift()) {
    if (typeof token === 'string') current.words.push(token);
    else if (token.op === ')') break;
    else if (CONNECTORS.has(token.op)) finish(token.op);
    else if (!token.op.endsWith('(')) tokens.shift();
    else if (depth < MAX_DEPTH) {
      const group = parseNodes(tokens, depth + 1);
      if (current.words.length === 0) current.group = group;
      else nodes.push({ words: [], group, next: '' });
    }
  }
  finish(';');
  return nodes;
}

function inlineScript(words: string[]): string | undefined {
  const shell = words.findIndex((word) => SHELLS.includes(word.slice(word.lastIndexOf('/') + 1)));
  if (shell < 0) return undefined;
  const flag = words.findIndex((word, index) => index > shell && /^-[a-z]*c$/.test(word));
  return flag >= 0 ? words[flag + 1] : undefined;
}

function flatten(nodes: Node[], outer: Omit<Step, 'words'> & { pipefail: boolean }): Step[] {
  return nodes.flatMap((node, index) => {
    const links = nodes.slice(index).map(({ next }) => next);
    const background = outer.background || links.find((link) => link !== '&&' && !isPipe(link)) === '&';
    const decidesExit =
      outer.decidesExit &&
      !background &&
      node.next !== '' &&
      nodes[index - 1]?.next !== '||' &&
      (outer.pipefail || !isPipe(node.next)) &&
      links.slice(0, -1).every((link) => link === '&&' || link === '' || isPipe(link));
    if (node.group) return flatten(node.group, { ...outer, decidesExit, background });
    return [{ words: node.words, decidesExit, background }];
  });
}

function isPipe(operator: string): boolean {
  return operator === '|' || operator === '|&';
}
