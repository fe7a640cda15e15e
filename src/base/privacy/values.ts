/** A variable, a template slot or a mask: it stands where a secret would. */
const STAND_IN =
  /^(?:\\?\$[{(]|\\?\$(?:env:)?(?:[A-Z_][A-Z0-9_]*|[a-z][a-z_]*(?:[A-Z][a-z]+)*|\d)(?=$|[\s"'\\/:,;)]|->|\.[a-z]|\[["'])|[#%]?\{[{\w.[\]'"()]*(?:[ }]|![rs]\b|$)|<[\w .:/|-]*>?$|<%|%\w+%$|%(?:\(\w+\))?[sqv]$|\[redacted|\[[a-z _-]+\]$|__\w+__$|(?:process\.env|os\.environ|import\.meta\.env)\b|(?:op|vault|ref\+\w+):\/\/|arn:aws:|ENC[[(]|\.[*+]|sk-$|[*xX.…•_#-]*$)/;
/** What documentation puts where the reader's own secret goes. */
const PLACEHOLDER =
  /^(?:[a-z]{1,6}[-_]){0,2}(?:your|insert|enter|paste|replace|change[-_ ]?me|placeholder|redacted|example|dummy|fake|todo|tbd)[a-z_ -]*\/?$|^[a-z_ -]+[-_ ]here$|^[\w-]{0,12}(?:x{5}[x-]*|\*{3}\**\w{0,4}|\.\.\.|…)$/i;

/** What code and prose put after a secret's name: types, constants, states and small words. */
const ORDINARY_WORDS = `
  true false null none nil undefined yes off string str number int bool boolean any unknown bytes text object
  await new required optional missing invalid expired empty unset not the and for with from was will when that
  flag option argument header value here token passed failed skipped error hidden masked filtered enabled disabled
  include omit inherit write read prompt instead because which then but are can does should would this into
  varchar char incorrect wrong valid present set found same unchanged removed rotated revoked n/a bearer basic
`;
/** Names of algorithms, formats and products that end in a number, as chosen passwords do. */
const TECHNICAL =
  /^(?:sha|md|aes|rsa|[hrep]s|ed|x|argon|pbkdf|pkcs|base|utf|oauth|auth|u?int|float|tls|ssl|https?|ipv|rfc|cve|iso|python|node|java|es|ts|win|ubuntu|postgres|mysql|sqlite|log|chacha|blake|fido|wpa|arm|amd|i|k|v|gpt|bcrypt|scrypt|ios|iphone|ipad|macos|android|pixel|chrome|user|worker|line|step|issue|pr)[-_v]?\d|^[A-Z]{2,10}-\d+$|^\d+[-a-z]*$/i;

const PROGRAMMERS_WORD =
  /pass|secret|token|key|auth|user|name|serv|test|file|data|reset|case|time|read|write|only|base|hash|api|app|prod|conf|valid|(?:^|-)(?:not|and|the|for)-/;
const TYPE_ENDING =
  /(?:Str|String|Text|Type|Field|Input|Value|Bytes|Array|Buffer|Sequence|Control|Ref|Option|Error|Exception|Result|Policy|Schema|Rules?|Props|State|Box|Vault|Store|Set|Found|Required)$/;

export function isStandIn(value: string): boolean {
  if (value.length < 3 || isOrdinaryWord(value.toLowerCase()) || STAND_IN.test(value)) return true;
  return value.length < 100 && PLACEHOLDER.test(value);
}

/** Long, unbroken, and changing between letters and digits or between cases more often than names do. */
export function looksRandom(value: string): boolean {
  if (value.length < 12 || /[^\w+/=.~%-]/.test(value)) return false;
  const start = value.slice(0, 64);
  const changes = start.match(/[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z](?![a-z]{2})/g)?.length ?? 0;
  if (changes < Math.max(3, start.length / 10)) return false;
  const inWords =
    start
      .match(/[A-Z]?[a-z]{3,}/g)
      ?.filter(isSayable)
      .join('').length ?? 0;
  return inWords < 0.6 * start.length;
}

/** Shaped as people and generators shape passwords, and unlike a word, a name in code, a file or a version. */
export function looksChosen(value: string): boolean {
  if (value.length < 6 || value.length > 200 || !/\p{L}/u.test(value) || /\s/.test(value)) return false;
  if (isStandIn(value) || isPath(value) || isReference(value)) return false;
  if (/[^\s.][!#$%^&*+~?@=][^.]*\w|\d[!#$%^&*+~?@]|^[!#$%^&*].*\d/.test(value)) return true;
  if (TECHNICAL.test(value)) return false;
  if (isPassphrase(value)) return true;
  return /\d/.test(value) && (!/^[a-z]+(?:_[a-z\d]+)+$/.test(value) || looksRandom(value));
}

/** Words joined as a passphrase generator joins them, none of which is a programmer's. */
export function isPassphrase(value: string): boolean {
  return (
    /^(?:[a-z]{4,12}(?:-[a-z]{3,12}){2,7}|(?:[a-z]{3,12}_){2,5}\d{2,4})$/.test(value) &&
    !PROGRAMMERS_WORD.test(value)
  );
}

/** `BlueTigerMoon`. A type is written in the same way, so ask only where a password is due. */
export function isRunTogether(value: string): boolean {
  return (
    /^(?:[A-Z][a-z]{1,11}){2,6}$/.test(value) &&
    value.length >= 10 &&
    !PROGRAMMERS_WORD.test(value.toLowerCase()) &&
    !TYPE_ENDING.test(value)
  );
}

/** Upper and lower case, a digit and symbols, in a way that no name, cell reference or exclamation has them. */
export function looksStrong(value: string): boolean {
  if (!/^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[\w!@#$%^&*-]{8,100}$/.test(value)) return false;
  if (
    TECHNICAL.test(value) ||
    /^\$|%[\dA-F]{2}|!\$?[A-Z]{1,2}\$?\d+$|!\d+$|@[\da-f]{5,8}$|!important$/.test(value)
  )
    return false;
  return new Set(value.match(/[!@#$%^&*]/g)).size > 1 || /\d.*\d.*!|!\w/.test(value);
}

/** Letters in mixed case, most of which make no word that could be said. */
export function looksScrambled(value: string): boolean {
  if (!/^[A-Za-z]{10,64}$/.test(value) || !/[a-z][A-Z]|[A-Z]{2}[a-z]/.test(value)) return false;
  const words = value.match(/[A-Z]?[a-z]{3,}/g) ?? [];
  return words.filter(isSayable).join('').length < value.length / 3;
}

/** Words joined as in a name or a sentence, with no digit or symbol. */
export function isWords(value: string): boolean {
  if (value.length > 200 || !/^[\p{L}_ .:/-]+$/u.test(value)) return false;
  const parts = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? [];
  return parts.length < 4 || parts.join('').length / parts.length >= 3;
}

export function isTechnical(value: string): boolean {
  return value.length <= 12 && /^[a-z]/i.test(value) && TECHNICAL.test(value);
}

export function isHashOrUuid(value: string): boolean {
  return /^[0-9a-f-]+$/i.test(value) || /^[0-7][0-9A-HJKMNP-TV-Z]{25}$/.test(value);
}

export function isPath(value: string): boolean {
  const isBase64 = looksRandom(value) && !/[._-]/.test(value);
  return /^(?:[.~]{1,2}\/|\/[a-z][\w.-]*(?:\/|$)|\/Users\/|[A-Z]:\\)[\w./\\@ -]*$/.test(value) && !isBase64;
}

/** An address, a file's name, a date or a version. */
export function isReference(value: string): boolean {
  return /^[a-z][a-z+]{1,15}:\/\/|^[\w.+-]+@[a-z][a-z\d.-]*\.[a-z]{2,10}$|^[\w./@-]+\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|sh|sql|md|txt|json|ya?ml|toml|ini|conf|env|xml|html|css|log|pem|key|crt|p12|jks|gpg|enc|com|org|net|io|dev|internal|local)(?:[:#(]L?\d[\d:,)-]*)?$|^\d{4}-\d\d-\d\d|^(?:[\w/@-]+[@=]=?)?[v^~]?\d+\.\d+[\w.-]*$/.test(
    value.slice(0, 300),
  );
}

function isSayable(word: string): boolean {
  return /[aeiouy]/.test(word) && !/[^aeiouy]{4}|[qjxz].?[qjxz]/i.test(word);
}

function isOrdinaryWord(word: string): boolean {
  return !/\s/.test(word) && (ORDINARY_WORDS.includes(` ${word} `) || ORDINARY_WORDS.includes(` ${word}\n`));
}
