import path from 'node:path';
import {
  type AndOr,
  type Command,
  forEachChild,
  type Pipeline,
  parse,
  type Statement,
  type SyntaxNode,
} from 'unbash';
import { parseLine } from '#base/privacy/commands';
import { inlineScript, inputText, outputFile, withoutBodies } from './shell-text.ts';
import type { ShellLine, Step } from './step.ts';

/** What a node passes on to the steps inside it. */
interface Place extends Pick<Step, 'background' | 'needs' | 'rescues' | 'follows' | 'writes'> {
  source: string;
  pipeline?: string;
  depth: number;
  /** A subshell has a copy of its own. */
  shell: { directory: string; previous: string; pipefail: boolean; errexit: boolean };
}

/** Functions and inline scripts can multiply a line's steps, so both are bounded. */
const MAX_DEPTH = 8;
const MAX_STEPS = 400;

export function parseShell(source: string): ShellLine {
  const walk = new Walk();
  const shell = { directory: '', previous: '', pipefail: false, errexit: false };
  // With every field present, copies keep one shape, which V8 reads several times faster.
  const place: Place = {
    source,
    pipeline: undefined,
    depth: 0,
    shell,
    background: false,
    needs: [],
    rescues: [],
    follows: [],
    writes: undefined,
  };
  try {
    const script = parseLine(source);
    if (!script.errors?.length) {
      const deciding = walk.visit(script, place);
      const isWhole = walk.steps.length < MAX_STEPS;
      return { text: withoutBodies(source, script), steps: walk.steps, deciding: isWhole ? deciding : [] };
    }
  } catch (error) {
    // Nested too deeply for the stack.
    if (!(error instanceof RangeError)) throw error;
  }
  const lineEnd = source.includes('<<') ? source.indexOf('\n', source.indexOf('<<')) : -1;
  return { text: (lineEnd < 0 ? source : source.slice(0, lineEnd)).trim(), steps: [], deciding: [] };
}

/** Collects the steps. Each method returns those that must have succeeded if its node did. */
class Walk {
  readonly steps: Step[] = [];
  private readonly functions = new Map<string, { body: SyntaxNode; source: string }>();
  private readonly variables = new Map<string, string>();

  visit(node: SyntaxNode, place: Place): Step[] {
    if (this.steps.length >= MAX_STEPS) return [];
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        return this.list(node.commands, place);
      case 'Statement':
        if (!node.background) return this.visit(node.command, place);
        this.visit(node.command, { ...inSubshell(place), background: true });
        return [];
      case 'AndOr':
        return this.chain(node, place);
      case 'Pipeline':
        return this.pipeline(node, place);
      case 'Subshell':
        return this.visit(node.body, inSubshell(place));
      case 'BraceGroup':
        return this.visit(node.body, place);
      case 'Redirected':
        return this.visit(node.command, { ...place, writes: outputFile(node.redirects) ?? place.writes });
      case 'Command':
        return this.command(node, place);
      case 'Function':
        this.functions.set(node.name.value, { body: node.body, source: place.source });
        return [];
      case 'If': {
        const clause = this.visit(node.clause, place);
        this.visit(node.then, { ...place, needs: [...place.needs, ...clause] });
        for (const other of node.elif) this.visit(other, place);
        if (node.else) this.visit(node.else, { ...place, rescues: node.elif.length > 0 ? [] : clause });
        return [];
      }
      case 'CommandExpansion':
        // What it prints goes into a word, not to the output.
        if (node.script) this.visit(node.script, { ...inSubshell(place), pipeline: undefined, writes: '$' });
        return [];
      case 'HereDoc':
        return [];
      default:
        forEachChild(node, (child) => void this.visit(child, place));
        return [];
    }
  }

  private list(statements: readonly Statement[], place: Place): Step[] {
    const required: Step[] = [];
    let { needs, follows } = place;
    for (const statement of statements) {
      follows = this.visit(statement, { ...place, needs, follows });
      const { command } = statement;
      if (command.type === 'Command' && ['exit', 'return'].includes(command.name?.value ?? '')) break;
      const endsOnFailure = command.type === 'AndOr' ? exitsOnFailure(command, place) : place.shell.errexit;
      if (!endsOnFailure || follows.length === 0) continue;
      required.push(...follows);
      needs = follows;
    }
    return [...new Set([...required, ...follows])];
  }

  private chain(node: AndOr, place: Place): Step[] {
    let deciding: Step[] = [];
    let { needs, follows } = place;
    for (const [index, child] of node.commands.entries()) {
      if (node.operators[index - 1] === '||') {
        this.visit(child, { ...place, rescues: deciding, follows: deciding });
        if (child !== node.commands.at(-1) || !exitsOnFailure(node, place)) deciding = [];
        needs = place.needs;
        follows = [];
        continue;
      }
      follows = this.visit(child, { ...place, needs, follows });
      deciding.push(...follows);
      if (follows.length > 0) needs = follows;
    }
    return deciding;
  }

  private pipeline({ commands, prefixes, pos, end }: Pipeline, place: Place): Step[] {
    const pipeline = place.source.slice(pos, end);
    let writers: Step[] = [];
    const parts = commands.map((child) => {
      const from = this.steps.length;
      const deciding = this.visit(child, { ...(commands.length > 1 ? inSubshell(place) : place), pipeline });
      const added = this.steps.slice(from).filter(({ writes }) => writes !== '$' || place.writes === '$');
      const [reader] = added;
      if (reader) reader.pipedFrom ??= writers.at(-1);
      for (const writer of writers) writer.pipedTo ??= reader;
      writers = added;
      return deciding;
    });
    if (prefixes.some(({ type }) => type === 'Negation')) return [];
    return place.shell.pipefail ? parts.flat() : (parts.at(-1) ?? []);
  }

  private command(node: Command, place: Place): Step[] {
    forEachChild(node, (child) => void this.visit(child, place));
    const assignments = node.prefix.flatMap((part) => (part.type === 'Assignment' ? part : []));
    if (!node.name) {
      for (const { name, value } of assignments)
        if (value.type === 'Word') this.variables.set(name, value.value);
      return [];
    }
    const words = [node.name, ...node.args].map((word) => (word.type === 'Word' ? word.value : word.text));
    const writes = outputFile(node.redirects) ?? place.writes;
    const input = inputText(node.redirects);
    const inner = { ...place, writes, depth: place.depth + 1 };
    const called = place.depth < MAX_DEPTH && this.functions.get(node.name.value);
    const from = this.steps.length;
    if (called) {
      const deciding = this.visit(called.body, { ...inner, source: called.source });
      if (this.steps.length > from) return deciding;
    }
    const source = place.depth < MAX_DEPTH ? inlineScript(words, input) : undefined;
    const script = source === undefined ? undefined : parse(source);
    if (source && script && !script.errors?.length) {
      const shell = { ...place.shell, pipefail: words.includes('pipefail'), errexit: false };
      return this.visit(script, { ...inner, source, shell });
    }
    const { background, needs, rescues, follows, shell } = place;
    const step: Step = {
      words: [...assignments.map(({ text }) => text), ...words],
      background,
      needs,
      rescues,
      follows,
      writes,
      input,
      directory: shell.directory,
      text: place.pipeline ?? place.source.slice(node.pos, node.end),
      reads: node.redirects.flatMap(
        (each) => (each.type === 'Redirect' && each.operator === '<' && each.target?.value) || [],
      )[0],
    };
    this.steps.push(step);
    this.changeShell(shell, words);
    return [step];
  }

  private changeShell(shell: Place['shell'], [name, ...args]: string[]): void {
    if (name === 'set') {
      if (args.includes('pipefail')) shell.pipefail = !args.includes('+o');
      const errexit = args.find((arg) => /^[-+][a-z]{0,5}e[a-z]{0,5}$/.test(arg));
      if (errexit) shell.errexit = errexit.startsWith('-');
    }
    if (name !== 'cd' && name !== 'pushd' && name !== 'popd') return;
    const given = name === 'popd' ? '-' : (args.find((arg) => !/^-./.test(arg)) ?? '~');
    const target = given.replace(
      /^\$\{?(\w+)\}?/,
      (whole, variable) => this.variables.get(variable) ?? whole,
    );
    const next = /^[/~$]/.test(target) ? target : path.posix.join(shell.directory, target);
    [shell.directory, shell.previous] = [target === '-' ? shell.previous : next, shell.directory];
  }
}

function inSubshell(place: Place): Place {
  return { ...place, shell: { ...place.shell } };
}

/** As in `make test || exit 1`. */
function exitsOnFailure({ commands, operators }: AndOr, { source }: Place): boolean {
  const last = commands.at(-1);
  const isOnlyRescue = operators.indexOf('||') === operators.length - 1;
  return isOnlyRescue && /\bexit(?: [1-9$]\S*)?[;\s}]*$/.test(source.slice(last?.pos, last?.end).slice(-40));
}
