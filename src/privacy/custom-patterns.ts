import { RE2JS } from 're2js';
import type { Finder } from './spans.ts';

/** RE2, because a repository can supply these patterns and a backtracking one could hang a hook. */
export function compileFinders(patterns: string[]): Finder[] {
  return patterns.map((pattern): Finder => {
    const compiled = RE2JS.compile(pattern);
    return function* (text) {
      const matcher = compiled.matcher(text);
      while (matcher.find()) {
        // A pattern such as `\d*` also matches nothing, between every two characters.
        if (matcher.end() > matcher.start()) yield [matcher.start(), matcher.end()];
      }
    };
  });
}
