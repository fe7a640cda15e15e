import { NAME_HINT, type NameKind, nameKind } from './secret-names.ts';
import { matchAt, type Span } from './spans.ts';
import { isHashOrUuid, isPath, isStandIn, looksRandom } from './values.ts';

interface Assignment {
  name: string;
  kind: NameKind;
  /** With the space around it. */
  operator: string;
  value: string;
  isQuoted: boolean;
  startsLine: boolean;
  /** The few characters after the value. */
  after: string;
}

const OPERATORS = [
  // `name: DB_PASSWORD`, then `value: …`
  String.raw`,?\s{1,40}"?value"?: ?`,
  // `password: str = "…"`
  String.raw`: ?[\w&]{1,20} ?= ?(?=["'])`,
  // A long string that a formatter moved to the next line.
  String.raw` ?[:=]\r?\n[-+]?[ \t]{1,40}(?=["'][\w+/=.-]{16})`,
  // A YAML block scalar.
  String.raw`: [|>][-+]?\r?\n[-+]? {1,40}`,
  String.raw`[ \t]{0,40}(?:=>(?= ?["'])|[:?]=|=(?![=>~])|：|:(?!:|//)(?:\*\*(?= ))?)[ \t]{0,40}`,
  ' (?:is|to) ',
  '[ \\t]{1,8}',
];
const NAME_AND_OPERATOR = `(?:${NAME_HINT.source})[\\w-]{0,32}(?![\\w-])(?<=((?:api |access |secret )?[\\w-]{1,80}))(?:\\\\?["'\`]\\]?|\\*\\*)?(${OPERATORS.join('|')})`;
const QUOTED =
  /(?:[brf]?("""|["'`]))(?![\s,;)])((?:\\.|(?!\1)[^\\\n]){0,4096})\1|(\\+")(?![\s,;)])([^\n"]{0,4096}?)\3/y;
/** Ends before closing punctuation, an escaped line break, or the next pair of a query or connection string. */
const BARE = /(["']?)([^\s"`]+?)(?=[,;.:)}\\]{0,4}(?:[\s"`，。]|'(?!\w)|$)|[&;,][\w ]{1,30}[=:]|&&|\\[nr])/y;
const LINE_START = /(?<=(?:^|\n)[ \t+-]{0,40})/y;
/** A passphrase that YAML or an INI file holds without quotes. */
const WORDS_TO_LINE_END = /[A-Za-z]{1,30}(?: [A-Za-z0-9]{1,30}){1,12}(?=[\r\n]| #|$)/y;
/** A longer word right after its operator is a secret whatever it looks like, so that none is read again and again. */
const MAX_ORDINARY_LENGTH = 200;
const EXPRESSION =
  /^[([{][\w$]*\]?$|^[!&*@]?[A-Za-z_$][A-Za-z_$]*(?:\d{0,3}[(<[]|(?:\??\.|::|->)[A-Za-z_]+(?:$|\d{0,3}[(<[.?!]))/;

/** Values given to secret-looking names: in the environment, JSON, YAML, code, queries and long options. */
export function* findAssignments(text: string, lower: string): Iterable<Span> {
  if (!NAME_HINT.test(lower)) return;
  const pattern = new RegExp(NAME_AND_OPERATOR, 'gi');
  const kinds = new Map<string, NameKind | undefined>();
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [, name = '', operator = ''] = match;
    if (!kinds.has(name)) kinds.set(name, nameKind(name));
    const kind = kinds.get(name);
    if (!kind) continue;
    const startsLine = matchAt(LINE_START, text, pattern.lastIndex - operator.length - name.length) !== null;
    const mayBePhrase =
      startsLine && kind === 'password' && /[:=] /.test(operator) && !/^(?:[A-Z][a-z]|PASS$)/.test(name);
    const found = readValue(text, pattern.lastIndex, mayBePhrase);
    if (!found) continue;
    const { value, end, isQuoted } = found;
    const assignment = { name, kind, operator, value, isQuoted, startsLine, after: text.slice(end, end + 3) };
    const isOverlong = value.length > MAX_ORDINARY_LENGTH && !isQuoted && !/\s$/.test(operator);
    if (isOverlong || isSecret(assignment)) {
      yield [end - value.length, end];
      pattern.lastIndex = end;
    }
  }
}

function readValue(
  text: string,
  index: number,
  mayBePhrase: boolean,
): { value: string; end: number; isQuoted: boolean } | undefined {
  const phrase = mayBePhrase && matchAt(WORDS_TO_LINE_END, text, index)?.[0];
  if (phrase) return { value: phrase, end: index + phrase.length, isQuoted: false };
  const quoted = matchAt(QUOTED, text, index);
  if (quoted) {
    const quote = quoted[1] ?? quoted[3] ?? '';
    return { value: quoted[2] ?? quoted[4] ?? '', end: QUOTED.lastIndex - quote.length, isQuoted: true };
  }
  const value = matchAt(BARE, text, index)?.[2];
  return value === undefined ? undefined : { value, end: BARE.lastIndex, isQuoted: false };
}

function isSecret(assignment: Assignment): boolean {
  const { name, kind, operator, value, isQuoted } = assignment;
  if (isStandIn(value) || isPath(value)) return false;
  const isVariable = name === name.toUpperCase() && name !== 'PASS';
  if (kind === 'possible') {
    const isKeyVariable = isVariable && name.endsWith('_KEY') && /^(?=.*\d)(?=.*[a-z])\w{8,64}$/.test(value);
    return isKeyVariable || (looksRandom(value) && (isVariable || !isHashOrUuid(value)));
  }
  // Counts and positions: `max_token=4096`, `PASS: 12`, `token:12:3`.
  if (!isQuoted && /^[\d:.,_]{1,7}$/.test(value) && (value.length < 4 || !/pass(?:w|c)|_pass/i.test(name)))
    return false;
  if (!/[:=：]/.test(operator)) return isSecretAfterSpace(assignment);
  if (isQuoted) return name.toLowerCase() !== 'token' || !/^[a-z]{1,12}$/i.test(value);
  if (looksRandom(value) || (isVariable && operator === '=')) return true;
  // Test runners print `PASS: name`, and scripts are called `test:token:unit`.
  if (/^pass$/i.test(name) && operator !== '=') return false;
  if (operator === ':' && kind === 'token') return false;
  if (EXPRESSION.test(value)) return false;
  // Prose in a script that puts no spaces between words.
  if (value.charCodeAt(0) > 0x7f && !operator.includes('=')) return false;
  return !/^[A-Za-z_]+$/.test(value) || isSecretWord(assignment, isVariable);
}

/** With no `=` or `:`, this is an option, SQL or prose. */
function isSecretAfterSpace({ name, kind, operator, value, isQuoted }: Assignment): boolean {
  if (name.startsWith('--') && operator.trim() === '') return isQuoted || !/^[-<|&>]/.test(value);
  if (looksRandom(value) && (kind === 'password' || !isHashOrUuid(value) || /[_ ]/.test(name))) return true;
  if (!/pass(?:word|phrase)$/i.test(name)) return false;
  if (isQuoted) return operator.trim() !== '' || name === 'PASSWORD';
  const isAssigning = operator.trim() !== '' || name.endsWith('_PASSWORD');
  return isAssigning && /[A-Za-z]\d+[!?#@$%*]*$|\d[A-Za-z]/.test(value) && value.length >= 6;
}

/** A plain word may be a password, a variable, a type or the start of a sentence. What follows it tells which. */
function isSecretWord(
  { name, kind, operator, value, startsLine, after }: Assignment,
  isVariable: boolean,
): boolean {
  const isIdentifier = /[a-z][A-Z]|_/.test(value);
  const letters = (word: string): string => word.replaceAll('_', '').toLowerCase();
  const isNamesake = letters(value) === letters(name);
  // An argument, as in `connect(password=new_password)`.
  if (operator === '=') return !(/^[,)]/.test(after) && (isIdentifier || isNamesake || after[0] === ')'));
  if (!/^(?:[\r\n"'`，。]|\\n| #|$)/.test(after)) return isVariable && kind === 'password';
  if (isNamesake || (isIdentifier && !isVariable && (operator.includes('=') || /^[A-Z]/.test(value))))
    return false;
  // Inside a sentence, as in `Unexpected token: foo`.
  return startsLine || kind === 'password' || /[_ -]|.[A-Z]/.test(name) || value.length >= 16;
}
