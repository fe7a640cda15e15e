import { finder, type Hinted, type Span } from './spans.ts';
import { isStandIn, looksChosen, looksRandom } from './values.ts';

const isLiteral = (value: string): boolean => !isStandIn(value) && !/^[:?@]\w*$|^password$/i.test(value);
const isUnlikeName = (value: string): boolean =>
  (looksChosen(value) && !/^[a-z]{2}-[a-z]+-?\d$/.test(value)) || looksRandom(value);
const SECRET_COLUMN = /pass(?:word|wd)?\b|pwd|secret|token|api_?key/i;

/** Secrets known by the grammar of SQL, of a call that logs in, of a device's configuration or of a table. */
export const CODE_FINDERS: readonly Hinted[] = [
  finder(
    ['identified '],
    /identified (?:(?:with|via) \w{1,40} )?(?:by|as|using)\s{1,20}(?:password )?\\?(["'])((?:''|(?!\\?\1).){1,200})/gi,
    isLiteral,
  ),
  finder(['identified by '], /(?:IDENTIFIED BY|user \w{1,40} identified by) ([\w#$!@]{1,100})/g, isLiteral),
  finder(
    ['password'],
    /(?:\b(?:with|login|encrypted|superuser|createdb|(?:user|role) \S{1,64})\s{1,20}password\s{1,20}|set password for \S{1,100} = |\bpassword\()\\?[NE]?'((?:''|[^'\\\n]){1,200})/gi,
    (value) => isLiteral(value) && !/: $/.test(value),
  ),
  // The password follows the user: `login("ann", "…")`, `auth=("ann", "…")`, `getConnection(url, "ann", "…")`.
  finder(
    [', "', ", '", ',"', ",'", ',\n'],
    /(?:login|auth|credential|connect|sign_?in|pdo|mysqli|bind|sequelize|client(?=\())\w{0,30}(?:\.basic| ?[=:] ?)?[([]\s{0,40}(?:(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w$.]{1,40}),\s{0,40}){1,3}?(["'])(?![\d.]+["']|[a-z]+["'],|[a-z]{1,5}\d["'],)((?:(?!\1)\S){6,200})(?=\1)(?<=[\d!#$%^&*-].{0,200})/gi,
    isUnlikeName,
  ),
  finder(
    ['hash', 'hmac', 'crypt', 'jwt.', 'fernet'],
    /(?:(?:bcrypt\.(?:hash|compare)\w{0,4}|hashpw|password_hash|hash_?password|Hash::make|\bcrypt|hmac\.new|Fernet)\(|(?:createHmac|jwt\.(?:sign|verify|encode|decode))\((?:\{[^}\n]{0,200}\}|[^,\n]{1,60}), ?)b?["']([^"'\n]{1,200})/gi,
    isLiteral,
  ),
  finder(
    ['secret ', 'password ', 'community ', 'key-string', 'auth '],
    /(?:\b(?:secret|password) [05789]|enable secret|snmp-server community|key-string|(?:^|\n|> )AUTH(?: default)?) (\S{1,200})/g,
    looksChosen,
  ),
  finder(
    ['pragma ', 'setuser ', 'isakmp ', 'wifi.begin', 'cookieparser(', '-server key '],
    /(?:pragma (?:re)?key ?= ?["']|setuser [^>\n]{1,100}>|(?:isakmp|-server) key (?:\d )?|wifi\.begin\([^,\n]{1,60}, ?"|cookieParser\(["'])([^\s"']{1,200})/gi,
    isLiteral,
  ),
  finder(
    ['send'],
    /assword:?["'][^\n]{0,20}\s{0,20}send(?:line)?(?: --)?[ (]["']([^"'\\\n]{1,200})/g,
    isLiteral,
  ),
  finder(
    ['crypt(', 'sp_addlogin'],
    /(?:(?:pgp_sym|aes)_(?:en|de)crypt\(|sp_addlogin )[^,\n]{1,100}, ?'([^'\n]{1,200})/gi,
    isLiteral,
  ),
  { hints: ['kind: secret'], find: findInKubernetesSecret },
  { hints: ['insert into'], find: findInserted },
  { hints: ['pass', 'pwd', 'secret', 'token', 'key'], find: findInColumns },
];

/** Every value of a manifest's `data`, whatever its name. */
function* findInKubernetesSecret(text: string): Iterable<Span> {
  let offset = 0;
  for (const manifest of text.split(/(?=^---)/m)) {
    const data = /^kind: Secret\r?$/m.test(manifest) && /^(?:data|stringData):\r?\n/m.exec(manifest);
    if (data) {
      const entry = / {1,40}[\w.-]{1,200}: ["']?([^\r\n"']{0,8192})["']?(?:\r?\n|$)/y;
      entry.lastIndex = data.index + data[0].length;
      for (let match = entry.exec(manifest); match; match = entry.exec(manifest)) {
        const [line, value = ''] = match;
        const start = offset + match.index + line.lastIndexOf(value);
        if (!isStandIn(value)) yield [start, start + value.length];
      }
    }
    offset += manifest.length;
  }
}

/** `INSERT INTO users (name, password) VALUES ('ann', '…')` */
function* findInserted(text: string): Iterable<Span> {
  for (const match of text.matchAll(
    /insert into \S{1,100} ?\(([^()]{1,1000})\)\s{1,40}values\s{0,40}(?=\()/gi,
  )) {
    const isSecret = (match[1] ?? '').split(',').map((column) => SECRET_COLUMN.test(column));
    const from = match.index + match[0].length;
    let column = 0;
    let depth = 0;
    for (const { 0: token, index } of text
      .slice(from, from + 2000)
      .matchAll(/'(?:''|[^'])*'|[(),;]|insert/gi)) {
      if (/^[;i]/i.test(token)) break;
      if (token === '(' && depth++ === 0) column = 0;
      if (token === ')') depth--;
      if (token === ',' && depth === 1) column++;
      if (depth === 1 && isSecret[column] && token.length > 2 && isLiteral(token.slice(1, -1)))
        yield [from + index + 1, from + index + token.length - 1];
    }
  }
}

/** A column headed "password" or the like, in CSV, Markdown or a database client's output. */
function* findInColumns(text: string): Iterable<Span> {
  if (!text.includes('\n')) return;
  let table: { separator: string; isSecret: boolean[] } | undefined;
  let offset = 0;
  for (const line of text.split('\n')) {
    const cells = table && line.split(table.separator);
    if (table && cells?.length === table.isSecret.length) {
      let at = offset;
      for (const [column, cell] of cells.entries()) {
        const value = table.isSecret[column] && /[^\s"'`]+/.exec(cell);
        if (value && isUnlikeName(value[0])) yield [at + value.index, at + value.index + value[0].length];
        at += cell.length + 1;
      }
    } else if (!/^[-+=| ]+$/.test(line)) {
      const separator = line.length < 400 && /^[\w "|,;\t-]+\r?$/.test(line) && /[|,;\t]/.exec(line)?.[0];
      const isSecret = separator
        ? line
            .split(separator)
            .map((cell) => /(?:pass(?:word)?|pwd|secret|token|(?:api|access).?key)[\s"]*$/i.test(cell))
        : [];
      table = separator && isSecret.includes(true) ? { separator, isSecret } : undefined;
    }
    offset += line.length + 1;
  }
}
