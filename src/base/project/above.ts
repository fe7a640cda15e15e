import { readdirSync } from 'node:fs';
import path from 'node:path';
import { MISSING, unless } from '../errors.ts';
import { homeDirectory } from '../settings/home.ts';
import { entry } from '../store/files.ts';
import { STORE_NAME } from '../store/store.ts';
import { isSharedFolder, type Location, locate, realPath } from './locate.ts';

const MAX_FOLDERS_TRIED = 200;

/**
 * The project of a host that was started outside Git, if repositories lie below. A store in the home directory
 * or a shared one such as /tmp would claim every folder under it, so those do not count.
 */
export function folderOfRepositories(start: string): Location | undefined {
  const root = realPath(start);
  if (!root || root === realPath(homeDirectory()) || root === path.dirname(root)) return undefined;
  if (isSharedFolder(root) || repositoriesBelow(root).length === 0) return undefined;
  return { worktree: root, root, gitDirectory: undefined };
}

/** The repositories that are one or two levels below `root`. */
export function repositoriesBelow(root: string): string[] {
  const folders = subfolders(root);
  const childCount = folders.length;
  const found: string[] = [];
  for (const [index, folder] of folders.entries()) {
    if (entry(folder, '.git')) found.push(folder);
    else if (index < childCount) folders.push(...subfolders(folder));
    if (index === MAX_FOLDERS_TRIED) break;
  }
  return found;
}

/** The projects around this one that have a store of this user's, nearest first. */
export function projectsAbove({ worktree, root }: Location): Location[] {
  if (worktree === path.dirname(worktree)) return [];
  const outer = locate(path.dirname(worktree));
  if (isSharedFolder(outer.root)) return [];
  const store = outer.root === root ? undefined : entry(outer.root, STORE_NAME);
  const isOurs = store?.isDirectory() && store.uid === (process.getuid?.() ?? store.uid);
  if (!isOurs && !outer.gitDirectory) return [];
  return [...(isOurs ? [outer] : []), ...projectsAbove(outer)];
}

function subfolders(directory: string): string[] {
  const entries = unless([...MISSING, 'EACCES', 'EPERM'], () =>
    readdirSync(directory, { withFileTypes: true }),
  );
  return (entries ?? [])
    .filter((each) => !each.isFile() && !each.name.startsWith('.'))
    .slice(0, MAX_FOLDERS_TRIED)
    .map(({ name }) => path.join(directory, name));
}
