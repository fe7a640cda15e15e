import type { NameKind } from './secret-names.ts';
import {
  isHashOrUuid,
  isPassphrase,
  isPath,
  isReference,
  isRunTogether,
  isStandIn,
  isWords,
  looksChosen,
  looksRandom,
  looksScrambled,
  looksStrong,
} from './values.ts';

export interface Assignment {
  name: string;
  kind: NameKind;
  /** With the space around it. */
  operator: string;
  value: string;
  isQuoted: boolean;
  /** The name is in capitals, as in the environment. */
  isVariable: boolean;
  startsLine: boolean;
  /** The few characters before the name, and after the value. */
  before: string;
  after: string;
}

const EXPRESSION =
  /^[([{][\w$]*\]?$|^[([{]["'{]|^\(\)|^\/\^|^[!&*@:]?[A-Za-z_$][A-Za-z_$]*(?:\d{0,3}!?(?:[(<[](?:$|["'&*$:[{)\]]|[A-Za-z_][A-Za-z_]*\d{0,3}(?:$|[.,;()<>[\]]|=["'\w])|\d{1,4}(?:$|[,)\]:])))|\d{0,3}(?:(?:\??\.|::|->)[A-Za-z_][A-Za-z_]*\d{0,3})+(?:$|[(<[?!;,)]))|^[a-z]\w*(?:\.\w+)+\(/;
const NAMES_A_SECRET = /pass(?:word|wd|phrase)|secret|token|credential|api.?key/i;
/** `,`, `(`, `|` and `==` also stand between things that are no name and value. */
const LOOSE_OPERATOR = /^(?:, ?(?:\r?\n\s*)?|\( ?|\s+[|│]\s+| ?[!=]==? ?|\)?\.(?:equals|toBe|toEqual)\(|>)$/;

/** Whether what is given to a secret-looking name is a secret, or else code, prose or a placeholder. */
export function isSecret(assignment: Assignment): boolean {
  const { name, kind, operator, value, isQuoted, isVariable } = assignment;
  if (isStandIn(value) || isPath(value) || (isReference(value) && !isQuotedPassword(assignment)))
    return false;
  if (name === '--secret-id' && !looksRandom(value)) return false;
  if (kind === 'code')
    return (
      /^(?:\d{3,10}|(?=.*\d)[A-Za-z\d]{3,6}(?:[- ][A-Za-z\d]{3,6}){1,7})$/.test(value) && isCode(assignment)
    );
  if (kind === 'possible') return isPossibleSecret(assignment);
  // Counts and positions: `max_token=4096`, `PASS: 12`, `token:12:3`.
  if (/^-?[\d:.,_]{1,7}(?:m?s|[mhd%])?$/.test(value))
    return /^\d{4,}$/.test(value) && /pass(?:w|c)|.pass|pwd/i.test(name) && !/^ (?:to )?$/.test(operator);
  if (/^\s*(?:is|to|-|\\\s+)?\s*$/.test(operator)) return isSecretAfterSpace(assignment);
  if (LOOSE_OPERATOR.test(operator)) return isSecretBeside(assignment);
  if (isQuoted) return isSecretString(assignment);
  // In code no word follows a closing bracket.
  if (/\)\w/.test(value) && looksChosen(value)) return true;
  if (
    operator.endsWith(' ') &&
    /^\(?[A-Za-z_][\w.]*[([][\w:'")\]]*(?:$|[.[(,])|^\([a-z_]+\./.test(value) &&
    !isVariable
  )
    return false;
  if (looksRandom(value) && !/^[a-z_]+(?:\.[a-z_]\w*)+$/.test(value)) return true;
  // Test runners print `PASS: name`, and scripts are called `test:token:unit`.
  if (/^pass$/i.test(name) && operator !== '=') return name !== 'PASS' && looksChosen(value);
  if (operator === ':' && (kind === 'token' || /^[a-z]{1,5}$/.test(value))) return false;
  if (EXPRESSION.test(value) || /^[A-Z]+(?:_[A-Z]+)+$/.test(value)) return false;
  if (isVariable && operator === '=') return true;
  // Prose in a script that puts no spaces between words.
  if (/^[\u3000-\uffff]/.test(value) && !operator.includes('=')) return false;
  if (/^[\p{L}_-]+[?!]?$|^[&*!@:][A-Za-z_]+$/u.test(value))
    return /^\p{L}/u.test(value) && isSecretWord(assignment);
  return kind === 'password' || looksChosen(value) || value.length >= 16;
}

/** A password may well look like an address, as `me@home.now` does. */
function isQuotedPassword({ kind, value, operator }: Assignment): boolean {
  return kind === 'password' && /[:=]/.test(operator) && /^[^/]*\w@[^/]*$/.test(value);
}

/** A bare `pin` is as often a board's, or a verb. */
function isCode({ name, operator, value }: Assignment): boolean {
  return /cv[vc]/i.test(name) || (value.length >= 4 && (name !== 'pin' || /[:=]|is/.test(operator)));
}

function isPossibleSecret({ name, operator, value, isVariable, before }: Assignment): boolean {
  const isAssigned = /[:=]|value/.test(operator) && !LOOSE_OPERATOR.test(operator);
  if (/_SALT$/.test(name) && value.length >= 24 && !/^[a-z ]+$/.test(value) && !EXPRESSION.test(value))
    return true;
  if (looksStrong(value) && /(?:key|salt|auth|secrets?)$/i.test(name)) return true;
  if (
    /[a-z_](?:key|salt)$/i.test(name) &&
    /jwt|sign|crypt|cipher|session|cookie/i.test(name) &&
    isAssigned &&
    !/[.:]/.test(value) &&
    !EXPRESSION.test(value) &&
    looksChosen(value)
  )
    return true;
  if (/auth$/i.test(name) && isAssigned && /^[\w.@-]+[:/][^\s/]+$/.test(value))
    return looksChosen(value.replace(/^[^:/]*./, '')) || isVariable;
  if (
    isVariable &&
    isAssigned &&
    /(?:KEYS?|SALT|SECRETS|TOKENS|PASSWORDS)$/.test(name) &&
    !EXPRESSION.test(value)
  )
    return (
      looksRandom(value) ||
      (value.length >= 8 && looksChosen(value) && !/^[a-z]+[-_:.][a-z\d:._-]+$/.test(value))
    );
  if (/salt$/i.test(name) && isAssigned && value.length >= 16 && looksChosen(value))
    return !EXPRESSION.test(value);
  if (!looksRandom(value.replace(/^s%3A|^base64:|[:|]/g, ''))) return false;
  // A host's session is named by an id that opens nothing.
  if (/session$/i.test(name) && (!isAssigned || name.startsWith('--'))) return false;
  if (/^sig/i.test(name) && !/[?&]$/.test(before)) return false;
  const isTelling = /sess(?:ion)?id$|hmac|.[_-]key$|[a-z]Key$/i.test(name) || /[?&]$/.test(before);
  return (
    isVariable ||
    !isHashOrUuid(value) ||
    (isAssigned && (isTelling || /^[\da-f]{32}(?:[\da-f]{32})?$/.test(value)))
  );
}

/** A string in code or configuration may also be a label, a message, a mode or another secret's name. */
function isSecretString({ name, kind, value, isVariable, operator }: Assignment): boolean {
  if (/^(?:\^|\\[bdsw]|\(\?|\[[\w-]+\][+*{])|\$\{\w|\{\{|\{[a-z_]+\}/.test(value)) return false;
  if (/\s/.test(value) && /^[\p{L}\d\s.,:;!?'’()/-]+$/u.test(value)) {
    const isSentence =
      /^\p{Lu}\p{Ll}*,? \p{Ll}|^\p{Lu}\p{Ll}+ (?:de|\p{Lu}\p{Ll}+$)/u.test(value) ||
      NAMES_A_SECRET.test(value);
    return isVariable && operator === '='
      ? true
      : kind === 'password'
        ? !isSentence || /phrase/i.test(name)
        : /secret$/i.test(name) && !isSentence;
  }
  if (!isWords(value.replace(/[?:]$/, ''))) return !/^#[\da-f]{3,8}$|^[#.][a-z-]+$/i.test(value);
  if (/^[A-Z]+(?:_[A-Z]+)+$/.test(value) || isNamesake(name, value))
    return isVariable && operator === '=' && !value.includes('_');
  if (/^(?:my|super|top|very|not|dev|s3)/i.test(value) || /^secret$/.test(value)) return true;
  if (NAMES_A_SECRET.test(value) || /^(?:Passwort|Contraseña|Senha|Пароль|密码|パスワード)$/.test(value))
    return false;
  if (kind === 'password' || /secret|key/i.test(name)) return true;
  return !/^(?:token|credentials?)$/i.test(name) || /^[A-Za-z]{13,}$/.test(value);
}

function isSecretBeside({ name, kind, operator, value, before, after }: Assignment): boolean {
  if (EXPRESSION.test(value)) return false;
  if (looksRandom(value) || (looksChosen(value) && (kind === 'password' || value.length >= 8))) return true;
  // `define('DB_PASSWORD', 'swordfish')`, but not a list of names.
  const isPair =
    /^,/.test(operator) && /\( ?["']$/.test(before) && /^["'] ?\)/.test(after) && /[A-Z]_[A-Z]/.test(name);
  const isSetter = operator.startsWith('(') && /^(?:set|with)_?pass/i.test(name);
  const isElement =
    operator === '>' && kind === 'password' && /name="[\w.]*$/.test(before) && /^\p{Ll}+$/u.test(value);
  return (
    (isPair || isSetter || isElement) &&
    (/^[a-z][a-z -]+$/.test(value) || isRunTogether(value)) &&
    !isNamesake(name, value)
  );
}

/** With no `=` or `:`, this is an option, a directive, SQL or prose. */
function isSecretAfterSpace(assignment: Assignment): boolean {
  const { name, kind, operator, value, isQuoted, startsLine, before, after } = assignment;
  // The second test is for the next attribute of a tag.
  if (!isQuoted && (EXPRESSION.test(value) || /^[\w:-]+=["'{]/.test(value))) return false;
  if (name.startsWith('-') && !/is|to/.test(operator)) {
    if (!isQuoted && /^[-<|&>]|^[A-Z_]+$|^\w+=/.test(value) && !looksRandom(value)) return false;
    if (isQuoted || !isWords(value)) return !/^pass:/.test(value);
    // In "add a --password prompt to the CLI" the sentence goes on.
    const isProse =
      /\b(?:an?|the|new|no|its|and|or|with|to) `?$/i.test(before) ||
      /^[.,]|^ [a-z]+(?: [a-z]|[.,]|$)/.test(after);
    return !isProse && (kind === 'password' || !/secret$/.test(name) || !/[-_/]/.test(value));
  }
  if (
    looksRandom(value) &&
    (kind === 'password' ||
      !isHashOrUuid(value) ||
      /[_ ]|secret/i.test(name) ||
      /is/.test(operator) ||
      !/^[\da-f]{40}$/.test(value))
  )
    return true;
  if (/^pass$/i.test(name)) return false;
  const isDirective =
    (startsLine || /(?:ENV|ARG|define|set) $/.test(before)) && /^["']?;?(?:[\r\n]|$)/.test(after);
  if (kind !== 'password') return (isDirective || /is/.test(operator)) && looksChosen(value);
  if (isQuoted && (operator.trim() !== '' || /^[A-Z_]+$/.test(name) || isDirective))
    return !after.startsWith('`') ? isSecretString(assignment) : looksChosen(value);
  const isKeyword = /^(?:requirepass|masterauth|rootpw|bindpw|[A-Z_]+_PASSWORD)$/.test(name);
  return looksChosen(value) || (isDirective && isKeyword);
}

/** A plain word may be a password, a variable, a type or the start of a sentence. What follows it tells which. */
function isSecretWord({
  name,
  kind,
  operator,
  value,
  startsLine,
  isVariable,
  before,
  after,
}: Assignment): boolean {
  if (looksScrambled(value) || (kind === 'password' && (isPassphrase(value) || isRunTogether(value))))
    return true;
  const isIdentifier = /[a-z][A-Z]|_/.test(value) && isWords(value);
  const namesSecret = NAMES_A_SECRET.test(value) && !/^(?:my|super|top|very)|^secret$/i.test(value);
  if (/(?:this|self|@|\b(?:let|const|var|val|type)) ?\.?$/.test(before) && isWords(value)) return false;
  // An argument, as in `connect(password=new_password)`.
  if (operator === '=')
    return (
      !(
        /^[,)]/.test(after) &&
        (isIdentifier || value === name || /^(?:pwd?|key|tok)/.test(value) || namesSecret || after[0] === ')')
      ) && !/^(?:token|credentials?)=[a-z-]{1,12}$/.test(`${name}=${value}`)
    );
  if (!/^(?:[\r\n"'`，。}]|\\n| #|$)/.test(after))
    return isVariable && kind === 'password' && !/^ [a-z]/.test(after);
  if (isVariable) return true;
  if (
    isNamesake(name, value) ||
    namesSecret ||
    (isIdentifier && (operator.includes('=') || /^[A-Z]/.test(value) || /token$/i.test(name)))
  )
    return false;
  if (/^(?:token|credentials?)$/i.test(name)) return value.length >= 16 && !isIdentifier;
  // Inside a sentence, as in `Do not log the secret: ever`.
  return startsLine || kind === 'password' || /[_ -]|.[A-Z]/.test(name) || value.length >= 16;
}

function isNamesake(name: string, value: string): boolean {
  const letters = (word: string): string => word.replace(/[^\p{L}]/gu, '').toLowerCase();
  return letters(value) === letters(name);
}
