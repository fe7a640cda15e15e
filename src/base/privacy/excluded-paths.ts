import path from 'node:path';
import ignore from 'ignore';
import { homeDirectory } from '../settings/home.ts';
import { spellingsOf } from './path-patterns.ts';

/** `folders` are the worktree and the main checkout, either of which an absolute pattern may name. */
export function compileExclusions(patterns: string[], folders: string[]): (file: string) => boolean {
  const spellings = patterns.flatMap(spellingsOf);
  const inProject = ignore({ allowRelativePaths: true }).add(
    spellings.map((pattern) => pattern.replace(/^(!?)\.\//, '$1/')),
  );
  const absolute = spellings.flatMap((pattern) => absoluteForms(pattern, folders));
  const onMachine = ignore({ allowRelativePaths: true }).add(absolute);
  return (name) => {
    const file = name.normalize('NFC');
    if (file === '') return false;
    if (inProject.ignores(file)) return true;
    if (absolute.length === 0) return false;
    const places = path.isAbsolute(file) ? [file] : folders.map((folder) => path.join(folder, file));
    return places.some((place) => place !== '/' && onMachine.ignores(place.slice(1)));
  };
}

/** `/app/` alone is the project's own folder of that name, even in a project that lies under `/app`. */
function absoluteForms(pattern: string, folders: string[]): string[] {
  const literal = (folder: string): string => folder.replace(/[[\]*?\\]/g, '\\$&');
  if (pattern.startsWith('~/')) return [path.join(literal(homeDirectory()), pattern.slice(1))];
  if (pattern.startsWith('../')) return folders.map((folder) => path.join(literal(folder), pattern));
  return /^\/[^/*]+\/[^/*]/.test(pattern) ? [pattern] : [];
}
