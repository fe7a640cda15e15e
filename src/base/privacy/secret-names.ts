/**
 * `password`: a person may have chosen it, so any word can be one. `token`: a machine's secret, or a lexer's word.
 * `possible`: only a value that looks random settles it, as with `key` or `TOKEN_URL`.
 */
export type NameKind = 'password' | 'token' | 'possible';

/** Every name that `nameKind` accepts matches this. The output of most test runs does not. */
export const NAME_HINT = /pass(?!ed|ing)|pwd|secret|token|key|credential|auth|sig|jwt/;

const QUALIFIER = /(?:_(?:\d+|v\d|base|value|b64|base64|prod|production|staging|dev|test|live|old|new))+$/;
const PASSWORD = /(?:pass_?(?:word|wd|phrase|code)|(?:^|_)(?:pass|pwd)|sshpass)$/;
const TOKEN =
  /(?:secret|token|jwt|credentials?|(?:api|access|secret|private|signing|encryption|master|license|account|client|app|auth|subscription)_?key|^_auth|basic_auth)$/;
const POSSIBLE = /(?:^|_)(?:pass(?:word|wd)s?|secrets?|tokens?|keys?|auth|sig|signature)(?:_|$)/;
const NOT_SECRET = /(?:^|_)(?:public|pub|no)_|_(?:id|file|path|name|url)$/;

export function nameKind(name: string): NameKind | undefined {
  const words = name
    .replace(/^-+/, '')
    .replace(/([a-z])([A-Z\d])/g, '$1_$2')
    .replace(/[- ]/g, '_')
    .toLowerCase()
    .replace(QUALIFIER, '');
  if (NOT_SECRET.test(words)) return undefined;
  if (PASSWORD.test(words)) return 'password';
  if (TOKEN.test(words)) return 'token';
  return POSSIBLE.test(words) ? 'possible' : undefined;
}
