import { isSecret } from './assigned-values.ts';
import { NAME_HINT, type NameKind, nameKind } from './secret-names.ts';
import { matchAt, type Span } from './spans.ts';

const CONTINUED = String.raw`\\\r?\n[ \t]{0,40}`;
const OPERATORS = [
  // `name: DB_PASSWORD`, then `value: …`; the same as XML attributes, or in a Terraform variable.
  String.raw`,?\s{1,40}"?(?:Parameter)?value"?(?:: ?| ?= ?)| \w{1,20}:value=|,"?(?:Parameter)?value"?[:=]| ?\{[^{}]{0,200}?default {0,12}= `,
  // An element's text, or the string after a property list's key.
  String.raw`(?:</key>\s{0,40}<string>|</name>\s{0,40}<value>|(?<=")>(?:<value>)?)(?=[^<\s][^<\n]{0,400}</)`,
  // `password: str = "…"`, `token string = "…"`, `char key[] = "…"`
  String.raw`(?:: ?[\w&'<>[\]| ]{1,24}?| string|\[\d{0,4}\]) ?= ?(?=[a-z@]?["'])`,
  // A string that a formatter moved to the next line.
  String.raw` ?(?:= ?[(\\]?|:)\r?\n[-+]?[ \t]{1,40}(?=["'][^\s"']{8})`,
  // The next item of a YAML list of arguments.
  String.raw`(?<=- ["']?--[\w-]{1,40}["']?)\r?\n {0,40}- `,
  // A YAML block scalar.
  String.raw`: [|>][-+]?\r?\n[-+]? {1,40}`,
  // A default: `env.SECRET || "…"`, `\${SECRET:-…}`.
  String.raw`\)? ?(?:\|\||\?\?|\?:| or ) ?(?=["'])|(?<=\$\{\w{1,80}):?[-=]`,
  // A comparison, a second argument, or a call.
  String.raw`(?: ?[!=]==? ?|(?<=["'\`]), ?(?:\r?\n[ \t]{0,40})?(?:default ?= ?)?|(?:["']?\))?\.(?:fill|type|send_?keys|equals|toBe|toEqual)\(|\( ?)(?=[a-z]?\\?["'\`])`,
  // PHP's dumps.
  String.raw`(?<=\]) => | => string (?=')`,
  // A cell of a table.
  ' {1,40}[|│] {1,40}',
  String.raw`[ \t]{0,40}(?:=>(?= ?["'])|<-|[:?+]=|=(?![=>~])|：|:(?!:|//)(?:\*\*(?= ))?)[ \t]{0,40}(?:${CONTINUED})?`,
  '%3[AD]',
  ' (?:is|to) ',
  String.raw`[ \t]{1,40}(?:${CONTINUED})?`,
];
/** A name that ends here, and the word before it where that changes its sense. */
const NAME =
  /(?<=((?:api |access |secret |private |license |master |encryption |signing |seed |recovery |backup |verification |public |cache |page |mot de |mật )?[\w\u00c0-\u024f\u0400-\u04ff\u1ea0-\u1eff-]{1,80}|[\u3040-\ud7af]{2,5}))/y;
const REST_OF_NAME = /[\w-]{0,32}(?![\w-])/y;
/** "The token expires" and `# pass 40`. Most texts stop here, before the costly patterns are compiled. */
const IN_SENTENCE =
  /(?<!-[a-z-]{1,40}|_[a-z]{1,20})(?:(?<=[a-z])(?: (?!(?:is|to|or|value|string) )[a-z]{1,15}(?= |[.,!?](?!\S))| (?:is|to) [a-z]{1,15} |[.!?](?!\S))|(?<=\bpass) \d{1,6}\b)/y;
const OPERATOR = new RegExp(`(?:\\\\{0,3}["'\`]?\\]?|\\*\\*)(${OPERATORS.join('|')})`, 'iy');
/** What may stand between an operator and a literal: a conversion, a wrapper type or the start of a list. */
const WRAPPER =
  /(?:(?:new )?(?:\[\]byte|String::from|Some|Buffer\.from|Secret(?:Str|String)?(?:::new)?|b64decode|atob|str|bytes)\(|[[(] ?)(?=b?["'])/y;
const QUOTED =
  /(?:[brfuN@$]?("""|["'`]))(?![\s,;)])((?:\\[\s\S]|(?!\1)[^\\\n]){0,4096})\1|(\\+")(?![\s,;)])([^\n"]{0,4096}?)\3|[“‘«]([^\n”’»]{1,200})[”’»]/y;
/** One more piece of a string that is written in parts. */
const NEXT_PIECE =
  /["'](?:[ \t]{0,4}[+.\\]?[ \t]{0,4}\r?\n[ \t]{0,40}\+? ?| ?\+ ?)["']([\w+/=.-]{4,4096})(?=["'](?!:))/y;
const ENDING = String.raw`[,;.:)}\]\\]{0,4}(?:(?<!\\)\s|\\ |[，。]|["'\`](?!\w)|$)|&&|\\[nr]|</|%26`;
const bare = (next: string): RegExp =>
  new RegExp(String.raw`(["']?)((?![\s"\`])[^\s]+?(?:\\\r?\n\S+?)?)(?=${ENDING}|${next})`, 'y');
/** In a query or a connection string the next pair ends a value. In a variable, `&` and `;` may well belong to it. */
const BARE = bare(
  String.raw`[&;,](?:[A-Za-z][a-z_]{2}[\w -]{0,27}|[A-Z]{3,12}|id|(?<=&)[a-z]{1,2}|X-[\w-]{1,30})[=:]`,
);
const BARE_VARIABLE = bare('[;,][A-Z][A-Z_]{2,40}=');
const LINE_START = /(?<=(?:^|\n)[ \t+-]{0,40})/y;
/** A passphrase that YAML or an INI file holds without quotes. */
const WORDS_TO_LINE_END = /[A-Za-z]{1,30}(?: [A-Za-z0-9]{1,30}){2,23}(?=[\r\n]| #|$)/y;
const SMALL_WORD = /\b(?:the|an?|of|to|for|is|are|be|or|and|not|in|if|must|from|with|as|at|your|string)\b/i;
/** A longer word right after its operator is a secret whatever it looks like, so that none is read again and again. */
const MAX_ORDINARY_LENGTH = 200;

/** Values given to secret-looking names: in the environment, JSON, YAML, code, queries and long options. */
export function* findAssignments(text: string, lower: string): Iterable<Span> {
  const pattern = new RegExp(NAME_HINT, 'g');
  const kinds = new Map<string, NameKind | undefined>();
  while (pattern.test(lower)) {
    if (!matchAt(REST_OF_NAME, lower, pattern.lastIndex)) continue;
    const nameEnd = REST_OF_NAME.lastIndex;
    pattern.lastIndex = nameEnd;
    if (matchAt(IN_SENTENCE, text, nameEnd)) continue;
    const nameStart = nameEnd - (matchAt(NAME, lower, nameEnd)?.[1]?.length ?? 0);
    const name = text.slice(nameStart, nameEnd);
    if (!kinds.has(name)) kinds.set(name, nameKind(name));
    const kind = kinds.get(name);
    const operator = kind && matchAt(OPERATOR, text, nameEnd)?.[1];
    if (!kind || !operator) continue;
    pattern.lastIndex = OPERATOR.lastIndex;
    const startsLine = matchAt(LINE_START, text, nameStart) !== null;
    const isVariable = /^[A-Z\d_]+$/.test(name) && name !== 'PASS';
    const mayBePhrase =
      kind === 'password' &&
      /[:=] ?$/.test(operator) &&
      (/phrase|mnemonic|words/i.test(name) ||
        (startsLine && / $/.test(operator) && !/^(?:[A-Z][a-z]|PASS$)/.test(name)));
    const from = pattern.lastIndex + (matchAt(WRAPPER, text, pattern.lastIndex)?.[0].length ?? 0);
    const found = readValue(text, from, mayBePhrase, isVariable && name !== 'PWD');
    if (!found) continue;
    const { value, end, isQuoted } = found;
    const [before, after] = [text.slice(Math.max(0, nameStart - 24), nameStart), text.slice(end, end + 24)];
    const isOverlong = value.length > MAX_ORDINARY_LENGTH && !isQuoted && !/\s$/.test(operator);
    if (
      isOverlong ||
      isSecret({ name, kind, operator, value, isQuoted, isVariable, startsLine, before, after })
    ) {
      pattern.lastIndex = end;
      while (isQuoted && matchAt(NEXT_PIECE, text, pattern.lastIndex))
        pattern.lastIndex = NEXT_PIECE.lastIndex;
      yield [end - value.length, pattern.lastIndex];
    }
  }
}

function readValue(
  text: string,
  index: number,
  mayBePhrase: boolean,
  isVariable: boolean,
): { value: string; end: number; isQuoted: boolean } | undefined {
  const phrase = mayBePhrase && matchAt(WORDS_TO_LINE_END, text, index)?.[0];
  if (phrase && !SMALL_WORD.test(phrase))
    return { value: phrase, end: index + phrase.length, isQuoted: true };
  const quoted = matchAt(QUOTED, text, index);
  if (quoted) {
    const quote = quoted[1] ?? quoted[3] ?? '”';
    const value = quoted[2] ?? quoted[4] ?? quoted[5] ?? '';
    return { value, end: QUOTED.lastIndex - quote.length, isQuoted: true };
  }
  const pattern = isVariable ? BARE_VARIABLE : BARE;
  const value = matchAt(pattern, text, index)?.[2];
  return value === undefined ? undefined : { value, end: pattern.lastIndex, isQuoted: false };
}
