/**
 * `password`: a person may have chosen it, so any word can be one. `token`: a machine's secret, or a lexer's word.
 * `code`: a PIN or one-time code, which has digits. `possible`: only a value that looks random settles it, as with `key`.
 */
export type NameKind = 'password' | 'token' | 'code' | 'possible';

export const FOREIGN_PASSWORD =
  'passwort|kennwort|wachtwoord|contrase[ñn]a|senha|mot[ _]de[ _]passe|has[łl]o|heslo|l[öo]senord|salasana|[şs]ifre|parola|mật khẩu|пароль|密码|密碼|口令|パスワード|비밀번호';

/** Every name that `nameKind` accepts matches this. The output of most test runs does not. */
export const NAME_HINT = new RegExp(
  `pass(?!ed|ing)|pw|secret|token|key|cred|auth|sig|jwt|psk|bearer|sess|cookie|salt|pepper|hmac|mnemonic|seed|otp|cvv|cvc|(?:pin|pat|sid|sk)(?![a-z])|[_ -]code|密钥|令牌|トークン|токен|${FOREIGN_PASSWORD}`,
);

const QUALIFIER =
  /(?:_(?:\d+|v_?\d|base|value|b_?64|base_?64|hex|raw|plain|plaintext|text|str|string|bytes|data|prod|production|staging|stage|dev|qa|ci|test|live|old|new|current|previous|default|admin|root|ro|rw|backup|primary|secondary|confirm|confirmation))+$/;
const PASSWORD = new RegExp(
  `(?:pass_?(?:word|wd|phrase|code)|(?:^|_)(?:pass|pwd?|psk|pswd|passw)|(?:ssh|db|store|key|require|admin|root|user|smtp|ftp|sql|bind)(?:pass|pwd?)|masterauth|cli_auth|mnemonic|(?:seed|recovery)_(?:phrase|words)|${FOREIGN_PASSWORD})$`,
);
const TOKEN =
  /(?:secret(?:_id)?|token|jwt|credentials?|(?:^|_)(?:creds?|pat|bearer|pepper)|(?:api|access|secret|priv|private|sign|signing|enc|encryption|decryption|master|licen[sc]e|account|client|app|application|auth|subscription|shared|hmac|aes|unseal|service|role|admin|deploy|write|recovery|tls|functions)_?key|^_auth|basic_auth|密钥|令牌|トークン|токен)$/;
const CODE =
  /(?:^|_)(?:pin|t?otp|cvv|cvc|(?:pin|otp|mfa|fa|access|recovery|backup|verification|security|auth)_code)$/;
const POSSIBLE =
  /(?:^|_)(?:pass(?:word|wd)s?|secrets?|tokens?|(?:api)?keys?|auth|sig|signature|hmac)(?:_|$)|(?:^|_)(?:session|sid|sk|cookie|salt|seed)$|sess(?:ion)?id$|[a-z]key$/;
const NOT_SECRET =
  /(?:^|_)(?:public|pub|publishable|no|has|is|use|show|hide|skip|ask|allow|max|min|num|page|next|continuation|cursor|pad|eos|bos|unk|sep|cls|mask|cancel|cancellation|design|color|existing|pull|invalid|bad|missing|expired|err|error)_(?:[a-z]+_)?(?:keys?|tokens?|password|pass|secret|credentials)$|(?:cache|idempotency|primary|foreign|sort|partition|object|row|dedupe?|routing|site|host|gpg|recv|pub)_?keys?$|^(?:first|second|last|single|multi|render|compiler|proxy|fastcgi|uwsgi|low|high)_pass$|(?<!secret)_id$|_(?:file|path|dir|name|url|uri|arn|ref|type|sha|fingerprint|prefix|header|field|length|count|version)$/;

export function nameKind(name: string): NameKind | undefined {
  const spelled = name
    .replace(/^[-.]+/, '')
    .replace(/([a-z])([A-Z\d])|([A-Z])(\d|[A-Z][a-z]{2})/g, '$1$3_$2$4')
    .replace(/[-. ]/g, '_')
    .toLowerCase();
  const words = spelled.replace(QUALIFIER, '');
  if (NOT_SECRET.test(words)) return undefined;
  if (PASSWORD.test(words)) return 'password';
  if (TOKEN.test(words)) return 'token';
  if (CODE.test(words)) return 'code';
  return POSSIBLE.test(words) ? 'possible' : undefined;
}
