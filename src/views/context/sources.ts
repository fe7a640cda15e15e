import { lstatSync, readdirSync, type Stats } from 'node:fs';
import path from 'node:path';
import { MISSING, unless } from '#base/errors';
import type { Project } from '#base/project/project';
import { readRegularFile } from '#base/store/files';
import { STORE_NAME } from '#base/store/store';

export const MAX_SOURCE_BYTES = 1024 * 1024;
const OFF_LIMITS = new Set(['..', '.git', '.jj', STORE_NAME, 'node_modules']);
const UNREADABLE = [...MISSING, 'EACCES', 'ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE'];

/**
 * The graph's only way to the worktree. Paths come from source text and capsules, so one that leaves the worktree,
 * is excluded or passes through a symlink does not exist here.
 */
export class Sources {
  private readonly stats = new Map<string, Stats | undefined>();

  constructor(private readonly project: Project) {}

  allows(file: string): boolean {
    const isOffLimits = file.split('/').some((part) => part === '' || OFF_LIMITS.has(part.toLowerCase()));
    return !isOffLimits && (file === '.' || !this.project.privacy.excludes(file));
  }

  /** Symlinks and submodules too, though they are never read. */
  exists(file: string): boolean {
    return this.stat(file) !== undefined;
  }

  isFile(file: string): boolean {
    return this.stat(file)?.isFile() ?? false;
  }

  /** Undefined if it is no regular file, is too large or may not be read. */
  read(file: string): string | undefined {
    if (!this.isFile(file)) return undefined;
    const bytes = unless([...UNREADABLE, 'not_a_file', 'file_too_large'], () =>
      readRegularFile(this.absolute(file), { maxBytes: MAX_SOURCE_BYTES }),
    );
    return bytes && new TextDecoder().decode(bytes);
  }

  filesIn(directory: string): string[] {
    if (!this.stat(directory)?.isDirectory()) return [];
    return (unless(UNREADABLE, () => readdirSync(this.absolute(directory))) ?? [])
      .map((name) => path.posix.join(directory, name))
      .filter((file) => this.isFile(file))
      .sort();
  }

  /** The closest file with one of these names, in `directory` or above it. */
  nearest(directory: string, ...names: string[]): string | undefined {
    return directoriesUpFrom(directory)
      .flatMap((above) => names.map((name) => path.posix.join(above, name)))
      .find((file) => this.isFile(file));
  }

  private stat(file: string): Stats | undefined {
    if (!this.stats.has(file)) {
      const parent = path.posix.dirname(file);
      const isReachable = this.allows(file) && (parent === '.' || this.stat(parent)?.isDirectory());
      const stats = isReachable
        ? unless(UNREADABLE, () => lstatSync(this.absolute(file), { throwIfNoEntry: false }))
        : undefined;
      this.stats.set(file, stats);
    }
    return this.stats.get(file);
  }

  private absolute(file: string): string {
    return path.join(this.project.worktree, file);
  }
}

/** `directory` first, the top of the worktree last. */
export function directoriesUpFrom(directory: string): string[] {
  const parent = path.posix.dirname(directory);
  return parent === directory ? [directory] : [directory, ...directoriesUpFrom(parent)];
}
