import { RE2JS } from 're2js';
import { REDACTED } from './secrets.ts';

/** RE2, because a repository can supply these patterns and a backtracking one could hang a hook. */
export function compileRedactor(patterns: string[]): (text: string) => string {
  const compiled = patterns.map((pattern) => RE2JS.compile(pattern));
  return (text) => compiled.reduce((result, pattern) => pattern.matcher(result).replaceAll(REDACTED), text);
}
