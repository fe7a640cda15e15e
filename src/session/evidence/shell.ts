import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';

/** One simple command of a shell line. */
export interface Step {
  words: string[];
  /** Whether the line exits 0 only if this step does. A pipe, `;` or `||` hides that. */
  decidesExit: boolean;
  background: boolean;
}

type Place = Omit<Step, 'words'>;

const SHELL = /(?:^|\/)(?:ba|z|da)?sh$/;
const MAX_INLINE_DEPTH = 8;

/** The steps of a line, and its text without here-documents, which hold file contents. No steps if it is not shell. */
export function parseShell(
  source: string,
  outer: Place = { decidesExit: true, background: false },
  depth = 0,
): { text: string; steps: Step[] } {
  const script = parse(source);
  if (script.errors?.length) return { text: source.replace(/(<<.*)\n[\s\S]*/, '$1').trim(), steps: [] };
  const pipefail = /-[a-z]*o pipefail/.test(source);
  const steps: Step[] = [];
  const bodies: [from: number, to: number][] = [];

  const visit = (node: SyntaxNode, place: Place): void => {
    const visitEach = (nodes: readonly SyntaxNode[], decides: (index: number) => boolean): void => {
      for (const [index, child] of nodes.entries())
        visit(child, { ...place, decidesExit: place.decidesExit && decides(index) });
    };
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        visitEach(node.commands, (index) => index === node.commands.length - 1);
        return;
      case 'AndOr': {
        const lastOr = node.operators.lastIndexOf('||');
        visitEach(node.commands, (index) => lastOr < 0 || index > lastOr + 1);
        return;
      }
      case 'Pipeline': {
        const isNegated = node.prefixes.some(({ type }) => type === 'Negation');
        visitEach(node.commands, (index) => !isNegated && (pipefail || index === node.commands.length - 1));
        return;
      }
      case 'Statement':
        visit(node.command, node.background ? { decidesExit: false, background: true } : place);
        return;
      case 'HereDoc':
        bodies.push([node.body.pos, (node.closing ?? node.body).end + 1]);
        return;
    }
    const before = steps.length;
    const isGroup = ['Subshell', 'BraceGroup', 'Redirected'].includes(node.type);
    forEachChild(node, (child) => visit(child, isGroup ? place : { ...place, decidesExit: false }));
    // Defining a function runs nothing.
    if (node.type === 'Function') steps.length = before;
    if (node.type === 'Command') steps.push(...stepsOf(node, place, depth));
  };
  visit(script, outer);

  const cuts = [0, ...bodies.sort(([a], [b]) => a - b).flat(), source.length];
  const kept = cuts.flatMap((from, index) => (index % 2 === 0 ? source.slice(from, cuts[index + 1]) : []));
  return { text: kept.join('').trim(), steps };
}

function stepsOf({ name, args }: Command, place: Place, depth: number): Step[] {
  if (!name) return [];
  const words = [name, ...args].map((word) => (word.type === 'Word' ? word.value : word.text));
  const shell = words.findIndex((word) => SHELL.test(word));
  const flag = shell < 0 ? -1 : words.findIndex((word, index) => index > shell && /^-[a-z]*c$/.test(word));
  const script = flag < 0 || depth >= MAX_INLINE_DEPTH ? undefined : words[flag + 1];
  return script === undefined ? [{ words, ...place }] : parseShell(script, place, depth + 1).steps;
}
