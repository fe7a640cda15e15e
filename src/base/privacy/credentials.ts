import { finder, type Hinted } from './spans.ts';
import { isStandIn, looksChosen, looksRandom } from './values.ts';

const isLiteral = (value: string): boolean => !isStandIn(value);

/** How documentation writes a login. */
const URL_STAND_IN = /^(?:user(?:name)?:(?:pass(?:word)?|pwd?)|[^:]*:(?:PASS(?:WORD)?|%s|:\w+))$/;

/** Secrets known by where they stand: in a header, a URL, a connection string or an XML element. */
export const CREDENTIAL_FINDERS: readonly Hinted[] = [
  finder(
    ['authorization'],
    /authorization\\?["']?\]?[ \t]{0,4}(?:=>|[:=,])[ \t]{0,4}\\?["'`]?(?:bearer|basic|token|bot|api-?key|negotiate|ntlm|ssws) {1,4}([\w.~+/=:|-]+)/gi,
    isLiteral,
  ),
  finder(
    ['authorization'],
    /authorization\\?["']?\]?[ \t]{0,4}(?:[:=]| (?="))[ \t]{0,4}\\?["']?(?:[\w-]{2,20} (?=[\w.~+/=:-]{16}))?([\w.~+/=:-]{8}[\w.~+/=:-]*)/gi,
    (value) => isLiteral(value) && (/^[^.]*\d|^[a-z]{16}/.test(value) || looksRandom(value)),
  ),
  finder(['authorization'], /authorization: (?:digest|oauth|aws4-hmac-sha256) (\w{1,30}=[^\r\n']*)/gi),
  finder(
    ['bearer '],
    /bearer {1,4}([\w.~+/=-]{12}[\w.~+/=-]*)/gi,
    (value) => isLiteral(value) && (looksRandom(value) || /\d\d|\d[a-z]|[a-z]{16}/i.test(value)),
  ),
  finder(
    ['cookie'],
    /(?:cookie\\?["']?(?::|,| ?=)|--cookie)[ \t]{0,4}\\?["']?([\w.-]{1,100}="?[^\s"'`\\$][^\r\n"'`\\]*)/gi,
    holdsSession,
  ),
  // The password runs to the last `@` of the authority. It may hold a `/`, unless it could be a port.
  // The user name goes too: secret scanners take `name:[redacted]@` for a password.
  finder(
    ['@'],
    /:\\?\/\\?\/([^\s:/"'[]{0,256}:(?:[^\s/"'`]{1,2048}|(?!\d{1,5}[/?#])[^\s@:"'`]{1,256}))(?=@)/g,
    (login) =>
      !URL_STAND_IN.test(login) &&
      (login.length < 5 || !isStandIn(login.replace(/^[^:]*:/, '').padEnd(3, '!'))),
  ),
  finder(['@'], /:\/\/([\w-]{20,256})(?=(?::x-oauth-basic|:)?@)/g, looksRandom),
  finder(
    ['hooks.slack.com', '/api/webhooks/', 'webhook.office.com', 'hooks.zapier.com', 'api.telegram.org'],
    /(?:hooks\.slack\.com\/[a-z]{1,12}\/|discord(?:app)?\.com\/api\/webhooks\/|webhook\.office\.com\/|hooks\.zapier\.com\/hooks\/|api\.telegram\.org\/bot)([\w/@:-]{12}[\w/@:-]*)/gi,
    (path) => !/X{8}/i.test(path),
  ),
  finder(
    ['</'],
    /<[\w:-]{0,40}(?:pass(?:word|wd|phrase)?|pwd|secret|token|(?:api|access|secret|private|license)[_-]?key|keyMaterial)(?: [^<>\n]{1,200})?>\s{0,40}(?:<!\[CDATA\[)?([^<\n]{1,4096}?)(?=(?:\]\]>)?\s{0,40}<\/)/gi,
    isLiteral,
  ),
  finder([' -b'], / -b ?["']?([\w.-]{1,100}=(?:(?<=["'][\w.=-]{2,101})[^\n"']*|[^\s"']*))/g, holdsSession),
  // Any program's `-p` after a user's name, unless it is a port or a folder.
  finder(
    [' -p'],
    / (?:-[uU]|--user(?:name)?)[ =]\S{1,100}(?: \S{1,100}){0,4}? -[pP] ["']?([^\s"']{6,200})/g,
    (value) => (looksChosen(value) || looksRandom(value)) && !/^[\d.:]+(?:\/\w+)?$|^HEAD/.test(value),
  ),
  finder(
    ['btoa(', 'buffer.from(', 'b64encode('],
    /(?:btoa|Buffer\.from|b64encode)\(b?["'][\w.@-]{1,60}:([^\s"']{1,200})/g,
    looksChosen,
  ),
  finder([':1521'], /\w\/([^\s@/]{1,100})(?=@[\w./-]{1,100}:1521)/g, isLiteral),
  finder(['securestring'], /SecureString",\s{0,40}"Value": ?"([^"\n]{1,4096})/g, isLiteral),
  finder(['appid=', 'sonar.login'], /(?:[?&]appid|sonar\.login)=(\w{20,200})/g, looksRandom),
  finder(['={'], /(?:pwd|password)=\{([^}\s]{1,200})(?=\})/gi, looksChosen),
  finder(['machine ', 'default'], /\slogin \S{1,200}\s{1,20}password (\S+)/g, isLiteral),
  // Connection strings that are no URL: Go's MySQL driver, Oracle, and a line of `.pgpass`.
  finder(
    ['@tcp', '@unix(', '@cloudsql(', '@(', '@/'],
    /[\w-]:(?!\/\/)([^\s"'`]{1,128}?)(?=@(?:(?:tcp[46]?|unix|cloudsql)?\(|\/\w))/g,
    isLiteral,
  ),
  finder(
    [':oracle:', 'connect ', 'conn '],
    /(?::oracle:\w{3,4}:|\bconn(?:ect)? )\w{1,40}\/([^\s@]{1,100})(?=@)/gi,
    isLiteral,
  ),
  finder(
    [':543', ':643', ':*:'],
    /:(?:[56]43\d|\*):[\w*-]{1,64}:[\w.*-]{1,64}:(\S{1,200})(?=\s|$)/g,
    isLiteral,
  ),
  finder(['@'], /(?<![\w:/@.-])[a-z][\w.-]{0,40}:([^\s:/"'`]{6,100})(?=@[a-z\d][\w.-]{2})/gi, looksChosen),
  // Password hashes can be cracked at leisure.
  finder(['$'], /(\$(?:2[abxy]\$\d\d|[156y]|apr1|argon2id?|scrypt|pbkdf2[\w-]{0,10})\$[\w./+=,$]{20,300})/g),
  finder(['pbkdf2_', 'sha}'], /(?:pbkdf2_sha\d{1,3}\$|\{S?SHA\})([\w./+=$]{20,300})/g),
  finder(['basic '], /\bBasic ([A-Za-z\d+/]{8,2000}={0,2})/g, (value) =>
    /^[ -~]+:[ -~]*$/.test(Buffer.from(value, 'base64').toString('latin1')),
  ),
  finder(['code='], /[?&]code=([\w%./=-]{20,2000})/g, looksRandom),
  finder(
    [
      '/reset',
      'webhook',
      '/hooks/',
      'infura.io',
      'alchemy',
      'magic',
      '/invite',
      '/verify',
      '/confirm',
      '/activate',
      'quiknode',
    ],
    /(?:\/(?:reset[\w-]{0,10}|web?hooks?|hooks|magic[\w-]{0,6}|invites?|verify[\w-]{0,10}|confirm|activate)|(?:infura\.io|alchemy(?:api)?\.(?:com|io))\/v\d|quiknode\.pro)\/([\w-]{20,200})/g,
    looksRandom,
  ),
];

/** Cookies such as `theme=dark` open nothing. */
function holdsSession(cookies: string): boolean {
  return cookies.split(/; ?/, 100).some((cookie) => {
    const [, name = '', value = ''] = /^([^=]*)=(.*)/.exec(cookie) ?? [];
    if (isStandIn(value) || /^(?:expires|domain|path|max-age|samesite)$/i.test(name)) return false;
    return /sess|sid|auth|token|jwt|remember|login/i.test(name) || value.length >= 16 || looksRandom(value);
  });
}
