import { readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { MISSING, unless } from '../errors.ts';
import { entry, readRegularFile } from '../store/files.ts';
import { STORE_NAME } from '../store/store.ts';

export interface Location {
  /** The top of the checkout that the work happens in. */
  worktree: string;
  /** Holds the store: the main checkout, so that the store outlives a linked worktree. */
  root: string;
  /** This worktree's Git directory; undefined outside Git. */
  gitDirectory: string | undefined;
}

/** Git does not record where the main checkout of a separate Git directory is, so harn notes it there. */
export const CHECKOUT_NOTE = 'harn/checkout';

const STICKY_BIT = 0o1000;

/** Finds the project around `start` from files alone: starting `git` would double a journal hook's cost. */
export function locate(start: string): Location {
  const ancestors = ancestorsOf(start);
  for (const [depth, directory] of ancestors.entries()) {
    const location = repositoryAt(directory);
    if (location) return workspaceAmong(ancestors.slice(0, depth), location) ?? location;
  }
  const marked = ancestors.find((directory) => entry(directory, STORE_NAME) && !isSharedFolder(directory));
  const root = marked ?? ancestors[0] ?? start;
  return { worktree: root, root, gitDirectory: undefined };
}

/** One such as /tmp, where anybody may leave a store. That must not claim every folder below it. */
export function isSharedFolder(directory: string): boolean {
  return ((entry(directory, '.')?.mode ?? 0) & STICKY_BIT) !== 0;
}

/** The linked worktrees of the repository whose main checkout is `root`. */
export function linkedWorktrees(root: string): string[] {
  return registeredWorktrees(
    root,
    path.join(repositoryAt(root)?.gitDirectory ?? path.join(root, '.git'), 'worktrees'),
  );
}

/** The Git directory that all worktrees of the repository share. */
export function commonDirectory({ gitDirectory }: Location): string | undefined {
  return gitDirectory && path.resolve(gitDirectory, readGitFile(path.join(gitDirectory, 'commondir')) ?? '.');
}

/** Those, or a bare repository's if `root` is one. */
export function worktreesOfStore(root: string): string[] {
  return [...linkedWorktrees(root), ...registeredWorktrees(root, path.join(root, 'worktrees'))];
}

/** Where a recorded worktree is now. Work in one that was moved or removed falls to the main checkout. */
export function currentWorktree({ root, worktree }: Location, recorded: string): string {
  if (recorded === worktree) return worktree;
  const location = locate(recorded);
  return location.root === root ? location.worktree : root;
}

/** A path as records hold it: relative to the worktree with `/`, or absolute if it lies outside. */
export function projectPath(worktree: string, file: string): string {
  // The host may know the worktree through a symlink.
  const throughLinks = (): string =>
    path.join(realPath(path.dirname(file)) ?? path.dirname(file), path.basename(file));
  return pathWithin(worktree, file) ?? pathWithin(worktree, throughLinks()) ?? file;
}

/** By its name, or by where its links lead. */
export function isInsideProject({ root, worktree }: Location, file: string): boolean {
  return [path.resolve(file), realPath(file) ?? path.resolve(file)].some((candidate) =>
    [root, worktree].some((directory) => pathWithin(directory, candidate) !== undefined),
  );
}

/** The way from a directory to a file, with `/`; undefined if the file lies outside. It follows no links. */
export function pathWithin(directory: string, file: string): string | undefined {
  const relative = path.relative(directory, file).split(path.sep).join('/');
  return /^\.\.(\/|$)/.test(relative) || path.isAbsolute(relative) ? undefined : relative;
}

export function readGitFile(file: string): string | undefined {
  return unless(['not_a_file', 'file_too_large', 'EACCES', 'ELOOP'], () =>
    readRegularFile(file, { followLinks: true, maxBytes: 8192 })?.toString().trim(),
  );
}

function registeredWorktrees(root: string, registry: string): string[] {
  return (unless([...MISSING, 'ELOOP', 'EACCES'], () => readdirSync(registry)) ?? []).flatMap((name) => {
    const dotGit = readGitFile(path.join(registry, name, 'gitdir'));
    const location = dotGit ? repositoryAt(path.dirname(path.resolve(registry, name, dotGit))) : undefined;
    return location?.root === root ? [location.worktree] : [];
  });
}

function repositoryAt(worktree: string): Location | undefined {
  const dotGit = path.join(worktree, '.git');
  const stats = entry(worktree, '.git');
  if (!stats) return undefined;
  const pointer = stats.isFile() ? readGitFile(dotGit)?.replace(/^gitdir: /, '') : '.git';
  const gitDirectory = pointer && realPath(path.resolve(worktree, pointer));
  if (!gitDirectory || !entry(gitDirectory, 'HEAD')) return undefined;
  return {
    worktree,
    root: mainCheckout(dotGit, gitDirectory) ?? ownRoot(worktree, gitDirectory),
    gitDirectory,
  };
}

/** A linked worktree that was used before the main checkout has started the store in a separate Git directory. */
function ownRoot(worktree: string, gitDirectory: string): string {
  const isStartedThere =
    path.dirname(gitDirectory) !== worktree &&
    entry(gitDirectory, STORE_NAME) &&
    entry(gitDirectory, 'index');
  return isStartedThere && !entry(worktree, STORE_NAME) ? gitDirectory : worktree;
}

/** A jj workspace has no `.git`, so one inside the repository would pass for a folder of it. */
function workspaceAmong(folders: string[], { worktree, root }: Location): Location | undefined {
  if (folders.length === 0 || !entry(worktree, '.jj')) return undefined;
  const workspace = folders.find((folder) => entry(folder, '.jj/repo')?.isFile());
  return workspace ? { worktree: workspace, root, gitDirectory: undefined } : undefined;
}

/** Trusts a linked worktree only if the repository points back at it: a planted `.git` file must not move the store. */
function mainCheckout(dotGit: string, gitDirectory: string): string | undefined {
  if (path.basename(path.dirname(gitDirectory)) !== 'worktrees') return undefined;
  const backLink = readGitFile(path.join(gitDirectory, 'gitdir'));
  if (!backLink || realPath(path.resolve(gitDirectory, backLink)) !== dotGit) return undefined;
  const common = path.dirname(path.dirname(gitDirectory));
  const noted = entry(common, STORE_NAME) ? undefined : notedCheckout(common);
  if (noted) return noted;
  // A bare repository has no main checkout, and holds the store itself.
  return path.basename(common) === '.git' ? path.dirname(common) : common;
}

/** The main checkout of a separate Git directory, as long as it points back. */
export function notedCheckout(gitDirectory: string): string | undefined {
  const checkout = readGitFile(path.join(gitDirectory, CHECKOUT_NOTE));
  const pointer = checkout && readGitFile(path.join(checkout, '.git'))?.replace(/^gitdir: /, '');
  return pointer && realPath(path.resolve(checkout, pointer)) === gitDirectory ? checkout : undefined;
}

/** `start` and the directories above it that exist, nearest first. */
function ancestorsOf(start: string): string[] {
  const directory = realPath(start);
  const parent = path.dirname(directory ?? start);
  if (!directory) return parent === start ? [] : ancestorsOf(parent);
  const ancestors = [directory];
  for (let next = parent; next !== ancestors.at(-1); next = path.dirname(next)) ancestors.push(next);
  return ancestors;
}

export function realPath(file: string): string | undefined {
  return unless([...MISSING, 'ELOOP', 'EACCES', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE'], () =>
    realpathSync.native(file),
  );
}
