import type { Sources } from '../sources.ts';
import type { SpecifierCache } from '../specifier-cache.ts';

export interface Import {
  /** The imported file, from the top of the worktree. */
  file: string;
  /** How the importer names it. */
  specifier: string;
}

/** The imports of one file that resolve to files in the worktree; undefined if its text cannot be parsed. */
export type ImportReader = (file: string, text: string) => Promise<Import[] | undefined> | Import[];

export interface Language {
  name: string;
  files: RegExp;
  /** One reader serves one graph, so it may remember the settings files that it has read. */
  reader(sources: Sources, cache: SpecifierCache): ImportReader;
}

/** The candidate, if there is just one. Anything else would be a guess. */
export function theOnly<T>(candidates: T[]): T | undefined {
  return new Set(candidates).size === 1 ? candidates[0] : undefined;
}
