import {
  findNodeAtLocation,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  stripComments,
} from 'jsonc-parser';
import { HarnError } from '../errors.ts';

const COMMENT_OR_COMMA = /\/\/.*|\/\*[\s\S]*?\*\/|,/g;

export interface JsonDialect {
  comments?: boolean;
}

/** A host's JSON settings, edited in place: every byte that an edit does not need stays as it was. */
export class JsonText {
  private root: Node;

  /** Refuses what the host itself would not load. */
  constructor(
    public text: string,
    private readonly file: string,
    private readonly dialect: JsonDialect = {},
  ) {
    if (text.trim() === '') this.text = '{}\n';
    this.root = this.parse();
  }

  get(path: JSONPath): unknown {
    const node = this.find(path);
    return node && JSON.parse(stripComments(this.text.slice(node.offset, node.offset + node.length)));
  }

  get hasComments(): boolean {
    return stripComments(this.text) !== this.text;
  }

  /** Replaces a value, or adds it as the last member of its parent, which is made if need be. */
  set(path: JSONPath, value: unknown): void {
    const node = this.find(path);
    if (node) {
      if (JSON.stringify(this.get(path)) === JSON.stringify(value)) return;
      this.splice(node.offset, node.offset + node.length, this.format(value, this.indentAt(node.offset)));
      return;
    }
    const key = path.at(-1);
    const parent = this.find(path.slice(0, -1));
    if (!parent) this.set(path.slice(0, -1), typeof key === 'number' ? [value] : { [String(key)]: value });
    else if (typeof key === 'number') this.addMember(this.expect(parent, 'array'), '', value);
    else this.addMember(this.expect(parent, 'object'), `${JSON.stringify(key)}: `, value);
  }

  /** The exact inverse of adding a member. */
  remove(path: JSONPath): void {
    const value = this.find(path);
    const member = value?.parent?.type === 'property' ? value.parent : value;
    const container = member?.parent;
    if (!member || !container?.children) return;
    const index = container.children.indexOf(member);
    const [previous, next] = [container.children[index - 1], container.children[index + 1]];
    const end = ({ offset, length }: Node): number => offset + length;
    const from = previous ? end(previous) : next ? member.offset : container.offset + 1;
    const to = previous ? end(member) : next ? next.offset : end(container) - 1;
    const around = this.text.slice(from, member.offset) + this.text.slice(end(member), to);
    // Comments beside it stay, and only its comma goes.
    const rest = around.replace(COMMENT_OR_COMMA, (match) => (match === ',' ? '' : match));
    const kept = previous && !/\/\/.*\s*$/.test(rest) ? rest.trimEnd() : rest;
    this.splice(from, to, rest.trim() === '' ? '' : kept);
  }

  private addMember(container: Node, label: string, value: unknown): void {
    const last = container.children?.at(-1);
    const outer = this.indentAt(container.offset);
    const indent = outer + this.indentUnit;
    const member = this.newline + indent + label + this.format(value, indent);
    if (last) this.splice(last.offset + last.length, last.offset + last.length, `,${member}`);
    else {
      const [start, end] = [container.offset + 1, container.offset + container.length - 1];
      this.splice(start, end, this.text.slice(start, end).trimEnd() + member + this.newline + outer);
    }
  }

  private find(path: JSONPath): Node | undefined {
    return findNodeAtLocation(this.root, path);
  }

  private format(value: unknown, indent: string): string {
    return JSON.stringify(value, null, this.indentUnit).replaceAll('\n', this.newline + indent);
  }

  private get newline(): string {
    return this.text.includes('\r\n') ? '\r\n' : '\n';
  }

  private get indentUnit(): string {
    return /\n([ \t]+)"/.exec(this.text)?.[1] ?? '  ';
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  }

  private splice(start: number, end: number, replacement: string): void {
    this.text = this.text.slice(0, start) + replacement + this.text.slice(end);
    this.root = this.parse();
  }

  private parse(): Node {
    const errors: ParseError[] = [];
    const root = parseTree(this.text, errors, {
      disallowComments: !this.dialect.comments,
      allowTrailingComma: false,
    });
    const [error] = errors;
    if (!error && root) return this.withUniqueKeys(this.expect(root, 'object'));
    const offset = error?.offset ?? 0;
    const before = this.text.slice(0, offset).trimEnd();
    if (before.endsWith(',') && /[\]}]/.test(this.text.charAt(offset)))
      throw this.refusal(before.length, 'a trailing comma');
    const code = error ? printParseErrorCode(error.error) : 'ValueExpected';
    throw this.refusal(offset, code === 'InvalidCommentToken' ? 'a comment' : `a syntax error (${code})`);
  }

  /** Of two equal keys a host takes the last, and an edit would find the first. */
  private withUniqueKeys(root: Node): Node {
    for (const object of [root, findNodeAtLocation(root, ['hooks'])]) {
      const keys =
        object?.type === 'object'
          ? (object.children ?? []).flatMap((member) => member.children?.[0] ?? [])
          : [];
      const repeated = keys.find(
        (key, index) => keys.findIndex((other) => other.value === key.value) < index,
      );
      if (repeated) throw this.refusal(repeated.offset, `a second ${JSON.stringify(repeated.value)} key`);
    }
    return root;
  }

  private expect(node: Node, type: 'object' | 'array'): Node {
    if (node.type !== type) throw this.refusal(node.offset, `${node.type} where the host expects an ${type}`);
    return node;
  }

  private refusal(offset: number, found: string): HarnError {
    const line = this.text.slice(0, offset).split('\n').length;
    return new HarnError(
      'bad_host_settings',
      `${this.file}, line ${line}: found ${found}. Make it plain JSON and try again; nothing was changed.`,
    );
  }
}
