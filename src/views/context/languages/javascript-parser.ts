import { type ParserPlugin, parse } from '@babel/parser';

/** The little of Babel's tree that is read here. */
interface SyntaxNode {
  type: string;
  start: number;
  name?: string;
  value?: unknown;
  source?: SyntaxNode | null;
  expression?: SyntaxNode;
  argument?: SyntaxNode;
  callee?: SyntaxNode;
  arguments?: SyntaxNode[];
  quasis?: { value: { cooked?: string | null } }[];
}

/** Matches wherever a module is named, and in some comments and strings too. */
const MAY_NAME_MODULE = /\b(?:from|import|require)\s*(?:["']|\/[*/]|\(\s*["'`/])/g;
const TOP_LEVEL_LINE = /\n(?=[\w@/])/;

/** Every module that the text names with a literal, in order; undefined if it does not parse. */
export function parseSpecifiers(file: string, text: string): string[] | undefined {
  const pending: unknown[] = [parseProgram(file, throughLastImport(text)) ?? parseProgram(file, text)];
  if (!pending[0]) return undefined;
  const named: SyntaxNode[] = [];
  // Not recursive: generated code nests deeper than the stack allows.
  while (pending.length > 0) {
    const value = pending.pop();
    if (Array.isArray(value)) for (const child of value) pending.push(child);
    if (!isNode(value)) continue;
    const module = moduleNamedBy(value);
    if (module) named.push(module);
    for (const child of Object.values(value)) if (typeof child === 'object') pending.push(child);
  }
  return named.sort((a, b) => a.start - b.start).flatMap((node) => literalText(node) ?? []);
}

/** Parsing is most of the graph's cost, and imports mostly come first. A cut inside a statement fails to parse. */
function throughLastImport(text: string): string {
  const last = [...text.matchAll(MAY_NAME_MODULE)].at(-1);
  if (!last) return '';
  const end = last.index + last[0].length;
  const rest = text.slice(end).search(TOP_LEVEL_LINE);
  return rest < 0 ? text : text.slice(0, end + rest);
}

function parseProgram(file: string, text: string): object | undefined {
  try {
    return parse(text, {
      sourceType: 'module',
      // Sloppy scripts and files in mid-edit still have imports.
      errorRecovery: true,
      allowReturnOutsideFunction: true,
      attachComment: false,
      createImportExpressions: true,
      plugins: [...dialect(file), 'decorators', 'decoratorAutoAccessors', 'deprecatedImportAssert'],
    }).program;
  } catch {
    return undefined;
  }
}

/** In a .ts file `<T>x` is a cast, so JSX must stay off there. */
function dialect(file: string): ParserPlugin[] {
  if (/\.tsx$/i.test(file)) return ['typescript', 'jsx'];
  return /\.[cm]?ts$/i.test(file) ? ['typescript'] : ['jsx', 'flow'];
}

function moduleNamedBy(node: SyntaxNode): SyntaxNode | null | undefined {
  switch (node.type) {
    case 'TSExternalModuleReference':
      return node.expression;
    case 'TSImportType':
      return node.argument;
    case 'CallExpression':
      return node.callee?.name === 'require' ? node.arguments?.[0] : undefined;
    default:
      // Imports, dynamic imports and re-exports.
      return node.source;
  }
}

function literalText({ value, quasis }: SyntaxNode): string | null | undefined {
  if (typeof value === 'string') return value;
  return quasis?.length === 1 ? quasis[0]?.value.cooked : undefined;
}

function isNode(value: unknown): value is SyntaxNode {
  return typeof value === 'object' && value !== null && 'type' in value;
}
