import type { Command, SyntaxNode } from 'unbash';
import { nodesOf } from './commands.ts';
import { nameKind } from './secret-names.ts';
import { REDACTED, type Span } from './spans.ts';
import { isTechnical, isWords } from './values.ts';

const LEFT_OUT = '…';
/** Variables that choose a mode, so that a word given to one is no password. */
const MODE_VARIABLE =
  /(?:^|_)(?:CI|ENV|ENVIRONMENT|MODE|DEBUG|LOG|LEVEL|BACKTRACE|PROFILE|REGION|STAGE|TARGET|TZ|LANG|ALL|PATH|DIR|MODULE|TAG|VERSION|GOOS|GOARCH|PYTHONPATH|CC|CXX)$/;
const HARMLESS_VALUE = /^(?:\d{0,4}|true|false|yes|no|on|off|\$\{?\w+\}?|\[redacted\])$/i;
/** Options whose value is data for someone else, in which anything may stand. */
const CARRIES_DATA = /^--?(?:data[\w-]*|header|cookie|form|json|from-literal|payload|value|H|F)$/;

/** A shell line for a file that Git can see. An assignment or argument stays only if it is plainly no secret. */
export function withoutDoubtfulArguments(line: string): string {
  const { nodes, isWhole } = nodesOf(line);
  if (!isWhole) return leadingWords(line);
  let result = '';
  let copiedTo = 0;
  for (const [start, end] of nodes.flatMap(doubtfulIn).sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (start >= copiedTo) result += line.slice(copiedTo, start) + LEFT_OUT;
    copiedTo = Math.max(copiedTo, end);
  }
  return result + line.slice(copiedTo);
}

function doubtfulIn(node: SyntaxNode): Span[] {
  if (node.type === 'Assignment') {
    const value = node.value.type === 'Word' ? node.value.value : node.text;
    return isPlainAssignment(node.name, value) ? [] : [[node.value.pos, node.end]];
  }
  if (node.type === 'HereDoc' && node.body)
    return [[node.body.pos, node.body.pos + node.body.text.trimEnd().length]];
  if (node.type === 'HereString' && node.target) return [[node.target.pos, node.target.end]];
  return node.type === 'Command' ? doubtfulArguments(node) : [];
}

function doubtfulArguments({ name, args }: Command): Span[] {
  const texts = args.map((word) => (word.type === 'Word' ? word.value : word.text));
  const logsIn =
    texts.some((text) => /^(?:-[uU]|--user(?:name)?|login)$/.test(text)) && name?.value !== 'git';
  const isRequest = /^(?:curl|wget)$/.test(name?.value ?? '');
  return args.flatMap(({ pos, end, text, type }, index): Span[] => {
    const [value = '', option = ''] = [texts[index], texts[index - 1]];
    if (type !== 'Word' || HARMLESS_VALUE.test(value)) return [];
    const [, key, assigned = ''] = /^(-{0,2}[\w.-]+)=(.*)$/s.exec(value) ?? [];
    const given = key?.startsWith('-') ? key : option;
    const isData =
      CARRIES_DATA.test(given) ||
      (isRequest && /^-[db]$/.test(given)) ||
      (logsIn && /^-[pPwWa]$/.test(given)) ||
      (given.startsWith('-') && /password|token/.test(nameKind(given) ?? ''));
    const isPlain =
      key && !key.startsWith('-') ? isPlainAssignment(key, assigned) : isPlainText(key ? assigned : value);
    if (
      isPlain &&
      (!isData || (!key && value.startsWith('-')) || HARMLESS_VALUE.test(key ? assigned : value))
    )
      return [];
    return [[key && text.startsWith(`${key}=`) ? pos + key.length + 1 : pos, end]];
  });
}

function isPlainAssignment(name: string, value: string): boolean {
  return HARMLESS_VALUE.test(value) || (MODE_VARIABLE.test(name) && !nameKind(name) && isPlainText(value));
}

/** Words, paths, versions, commits and addresses without a login or a query. */
function isPlainText(text: string): boolean {
  const bare = text.replaceAll(REDACTED, '').replace(/\$\{?[A-Za-z_]+\}?/g, '');
  if (/\w[!#%^&+?$]+\w|\d[!%^&?$]|\w:[^\s/]+@|\{\s*["']/.test(bare.replace(/[a-z]#\d+\b/g, ''))) return false;
  const isName = /\/|\.[a-z]{1,5}\b|::/.test(bare);
  return (bare.match(/[\p{L}\d]+/gu) ?? []).every((part) => {
    if (/^(?:\d{1,5}|[a-f\d]{7,12}|[a-f\d]{40}|[a-z]{1,2}\d{1,3}[a-z]?)$/.test(part) || isTechnical(part))
      return true;
    // In a path a number is a migration's or a version's.
    return isWords(isName || /^[Tt]est/.test(part) ? part.replace(/^\d+|\d+$/g, '') || 'n' : part);
  });
}

/** What is safe to keep of a line that was cut, or is no shell. */
function leadingWords(line: string): string {
  const start = /^(?:[a-z][a-z./-]*(?: |$)){0,2}/.exec(line)?.[0] ?? '';
  return start === line ? line : start + LEFT_OUT;
}
