import { forEachChild, type Redirection, type SyntaxNode } from 'unbash';

const SHELL = /(?:^|\/)(?:ba|z|da|k)?sh$/;
const PRINTS = /^(?:echo|printf|grep|rg|git|gh)$/;

/** A line without the bodies of its here-documents. */
export function withoutBodies(source: string, script: SyntaxNode): string {
  const bodies: [from: number, to: number][] = [];
  const nodes = source.includes('<<') ? [script] : [];
  for (const node of nodes) {
    if (node.type === 'HereDoc') bodies.push([node.body.pos, (node.closing ?? node.body).end + 1]);
    else forEachChild(node, (child) => void nodes.push(child));
  }
  const cuts = [0, ...bodies.sort(([a], [b]) => a - b).flat(), source.length];
  const kept = cuts.flatMap((from, index) => (index % 2 === 0 ? source.slice(from, cuts[index + 1]) : []));
  return kept.join('').trim();
}

/** The script of `sh -c`, `eval` or `sh <<EOF`, behind any wrapper. */
export function inlineScript(words: string[], input: string | undefined): string | undefined {
  if (words[0] === 'eval') return words.slice(1).join(' ');
  const shell = PRINTS.test(words[0] ?? '') ? -1 : words.findIndex((word) => SHELL.test(word));
  const args = shell < 0 ? ['-n'] : words.slice(shell + 1);
  if (args[0] === '-n') return undefined;
  const flag = args.findIndex((word) => /^-[a-z]{0,5}c$/.test(word));
  if (flag >= 0) return args[flag + 1];
  return args.every((word) => word.startsWith('-')) ? input : undefined;
}

export function outputFile(redirects: readonly Redirection[]): string | undefined {
  const redirect = redirects.findLast(
    ({ operator, descriptor }) =>
      /^&?>[>|]?$/.test(operator) && (descriptor?.type !== 'FileDescriptor' || descriptor.value === 1),
  );
  return redirect?.type === 'Redirect' ? redirect.target?.value : undefined;
}

export function inputText(redirects: readonly Redirection[]): string | undefined {
  const redirect = redirects.findLast(({ type }) => type !== 'Redirect');
  return redirect?.type === 'HereDoc' ? redirect.body.text : redirect?.target?.value;
}
