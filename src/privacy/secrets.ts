export const REDACTED = '[redacted]';

const SECRET_NAME =
  'pass(?:word|wd|phrase)|secret|token|api[_-]?key|access[_-]?key|private[_-]?key|credentials?';

/** Each pattern runs in linear time. Its first group is the context that stays. */
const PATTERNS: readonly RegExp[] = [
  /()-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END [A-Z0-9 ]{0,50}-----|$)/g,
  /()\b(?:gh[pousr]_|github_pat_|glpat-|npm_|xox[a-z]-|[sr]k_(?:live|test)_|sk-|AIza|hf_)[\w-]{20,}/g,
  /()\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/g,
  /(\bauthorization["']?[ \t]{0,4}[:=][ \t]{0,4}["']?(?:[a-z]{3,12} )?)[\w.~+/=-]{8,}/gi,
  /(:\/\/[^\s:/@]{0,256}:)[^\s/]{1,256}(?=@)/g,
  new RegExp(`((?:${SECRET_NAME})["']?[ \\t]{0,4}[:=][ \\t]{0,4}["']?)[^\\s"',;]{4,}`, 'gi'),
];

export function redactSecrets(text: string): string {
  return PATTERNS.reduce((result, pattern) => result.replace(pattern, `$1${REDACTED}`), text);
}
