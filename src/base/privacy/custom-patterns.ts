import { RE2JS } from 're2js';
import type { Finder } from './spans.ts';

const MAX_CPU_MS = 2000;

/**
 * RE2, because a repository can supply these patterns and a backtracking one could hang a hook. One search is then
 * linear, but `a.*z|a` rereads the text for every match. So there is a budget, past which the rest is hidden unread.
 */
export function compileFinder(patterns: string[]): Finder {
  const compiled = patterns.map((pattern) => RE2JS.compile(pattern));
  return function* (text) {
    const started = process.cpuUsage();
    for (const pattern of compiled) {
      const matcher = pattern.matcher(text);
      for (let searched = 0; ; searched = matcher.end()) {
        if (process.cpuUsage(started).user > MAX_CPU_MS * 1000) {
          yield [searched, text.length];
          break;
        }
        if (!matcher.find()) break;
        // A pattern such as `\d*` also matches nothing, between every two characters.
        if (matcher.end() > matcher.start()) yield [matcher.start(), matcher.end()];
      }
    }
  };
}
