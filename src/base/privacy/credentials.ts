import { type Finder, finder } from './spans.ts';
import { isStandIn, looksRandom } from './values.ts';

const isLiteral = (value: string): boolean => !isStandIn(value);
const isLiteralWord = (word: string): boolean => isLiteral(word.replace(/^["']|["']$/g, ''));

/** Secrets known by where they stand: in a header, a URL, an XML element or a program's short option. */
export const CREDENTIAL_FINDERS: readonly Finder[] = [
  finder(
    ['authorization'],
    /authorization\\?["']?\]?[ \t]{0,4}(?:=>|[:=,])[ \t]{0,4}\\?["'`]?(?:bearer|basic|token|bot|api-?key|negotiate|ntlm|ssws) {1,4}([\w.~+/=:|-]+)/gi,
    isLiteral,
  ),
  finder(
    ['authorization'],
    /authorization\\?["']?\]?[ \t]{0,4}[:=][ \t]{0,4}\\?["']?(?:[\w-]{2,20} (?=[\w.~+/=:-]{16}))?([\w.~+/=:-]{8}[\w.~+/=:-]*)/gi,
    (value) => /\d|[a-z]{16}/i.test(value) || looksRandom(value),
  ),
  finder(['authorization'], /authorization: (?:digest|oauth|aws4-hmac-sha256) (\w{1,30}=[^\r\n']*)/gi),
  finder(
    ['bearer '],
    /bearer {1,4}([\w.~+/=-]{12}[\w.~+/=-]*)/gi,
    (value) => looksRandom(value) || /\d\d|\d[a-z]|[a-z]{16}/i.test(value),
  ),
  finder(
    ['cookie'],
    /(?:cookie\\?["']?:|--cookie)[ \t]{0,4}\\?["']?([\w.-]{1,100}="?[^\s"'`\\$][^\r\n"'`\\]*)/gi,
  ),
  // The password runs to the last `@` of the authority. It may hold a `/`, unless it could be a port.
  // The user name goes too: secret scanners take `name:[redacted]@` for a password.
  finder(
    ['@'],
    /:\\?\/\\?\/([^\s:/"'[]{0,256}:(?:[^\s/"'`]{1,2048}|(?!\d{1,5}[/?#])[^\s@:"'`]{1,256}))(?=@)/g,
    (login) => !/^[^:]*:(?:\$\{.*\}|\$[A-Z_]+|\{.*\}|<.*>|\*+)$/.test(login),
  ),
  finder(['@'], /:\/\/([\w-]{20,256})(?=(?::x-oauth-basic|:)?@)/g, looksRandom),
  finder(
    ['hooks.slack.com', '/api/webhooks/', 'webhook.office.com', 'hooks.zapier.com', 'api.telegram.org'],
    /(?:hooks\.slack\.com\/[a-z]{1,12}\/|discord(?:app)?\.com\/api\/webhooks\/|webhook\.office\.com\/|hooks\.zapier\.com\/hooks\/|api\.telegram\.org\/bot)([\w/@:-]{12}[\w/@:-]*)/gi,
  ),
  finder(
    ['</'],
    /<[\w:-]{0,40}(?:password|passphrase|secret|token|api_?key)>([^<\n]{1,4096})(?=<\/)/gi,
    isLiteral,
  ),
  finder(
    ['curl'],
    / (?:-[a-z]{0,4}u ?|--(?:proxy-)?user[ =])(?<=\bcurl(?:[^\n|;]|\\\n){1,500})(?:"[^\s:"]{0,200}:(?=[^"\n]{1,256}")|'[^\s:']{0,200}:(?=[^'\n]{1,256}')|[^\s:"']{0,200}:)((?<="[^\s:"]{0,200}:)[^"\n]+|(?<='[^\s:']{0,200}:)[^'\n]+|[^\s"'`]+)/g,
    isLiteral,
  ),
  finder(['machine '], /\slogin \S{1,200}\s{1,20}password (\S+)/g, isLiteral),
  finder(['curl'], / -u ?["']?(?<=\bcurl[^\n|;]{1,500})([\w-]{16,256})(?=:["']?(?:\s|$))/g, looksRandom),
  finder(
    ['mysql', 'mariadb', 'sshpass', ' login ', 'redis-cli'],
    / -[pa](?<=(?:mysql|mariadb)[^\n|;&]{0,200} -p(?! )|sshpass -p|(?:docker|podman|az|oc) login[^\n|;&]{0,200} -p|redis-cli[^\n|;&]{0,200} -a) ?("[^"\n]{1,256}"|'[^'\n]{1,256}'|[^\s"'`-][^\s"'`]*)/g,
    (word) => isLiteralWord(word) && !/^\d+:\d+$/.test(word),
  ),
];
