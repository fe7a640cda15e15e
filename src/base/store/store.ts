import fs, { type Stats } from 'node:fs';
import path from 'node:path';
import { HarnError, MISSING, unless } from '../errors.ts';
import { type ReadOptions, readRegularFile, regularFileSize } from './files.ts';
import { type Hash, xxh64 } from './hash.ts';
import { reclaim, reclaimTemporaryNames } from './planted.ts';
import { Spare } from './spare.ts';

export const STORE_NAME = '.harnery';
export const GITIGNORE = '*\n!/shared/\n!/shared/*.json\n';
const { O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_WRONLY } = fs.constants;

/**
 * The only way into `.harnery/`. Names are relative to it and use `/`. A clone or a sandboxed agent may have
 * planted anything there, so no symlink is followed, at any depth.
 */
export class Store {
  readonly directory: string;
  readonly hash: Hash = xxh64;
  readonly spare: Spare;
  private readonly checkedDirectories = new Set<string>();
  private ignoredByGit = false;

  constructor(readonly root: string) {
    this.directory = path.join(root, STORE_NAME);
    this.spare = new Spare(this.directory);
  }

  path(name: string): string {
    if (`/${name}/`.includes('/../')) throw new HarnError('unsafe_store', 'A name leads out of the store.');
    return path.join(this.directory, name);
  }

  exists(): boolean {
    return this.hasDirectory('.');
  }

  stat(name: string): Stats | undefined {
    return this.hasParent(name) ? fs.lstatSync(this.path(name), { throwIfNoEntry: false }) : undefined;
  }

  list(directory: string): string[] {
    return this.hasDirectory(directory)
      ? (unless(MISSING, () => fs.readdirSync(this.path(directory))) ?? [])
      : [];
  }

  /** Whatever is not a regular file of a sane size reads as missing. */
  read(name: string, options?: Omit<ReadOptions, 'followLinks'>): Buffer | undefined {
    if (!this.hasParent(name)) return undefined;
    return unless(['ELOOP', 'ENXIO', 'not_a_file', 'file_too_large'], () =>
      readRegularFile(this.path(name), options),
    );
  }

  /** One `O_APPEND` write, so concurrent writers need no lock. Returns the size that the file had before. */
  append(name: string, text: string): number {
    this.makeDirectory(path.posix.dirname(name));
    const file = this.path(name);
    this.reclaim(name);
    const descriptor = fs.openSync(file, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o600);
    try {
      const size = regularFileSize(descriptor, file);
      this.spare.keep(name);
      if (fs.writeSync(descriptor, text) < Buffer.byteLength(text)) {
        throw new HarnError('ENOSPC', `${file} took only part of a record. Free some disk space.`);
      }
      return size;
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** Replaces a file atomically. Derived files can pass `durable: false` to skip the sync. */
  async write(name: string, data: string | Buffer, { durable = true } = {}): Promise<void> {
    const { writeAtomically } = await import('./atomic.ts');
    this.makeDirectory(path.posix.dirname(name));
    const file = this.path(name);
    this.reclaim(name);
    reclaimTemporaryNames(file);
    writeAtomically(file, data, { mode: 0o600, durable });
    this.spare.keep(name);
  }

  /** Replaces bytes where they stand, so that nothing appended meanwhile is lost. */
  overwrite(name: string, offset: number, bytes: Buffer): void {
    if (!this.stat(name)?.isFile()) return;
    this.reclaim(name);
    this.spare.keep(name);
    const descriptor = fs.openSync(this.path(name), O_WRONLY | O_NOFOLLOW | O_NONBLOCK);
    try {
      fs.writeSync(descriptor, bytes, 0, bytes.length, offset);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** Gives a file or folder the mode that it was made with. */
  makePrivate(name: string): void {
    const stats = this.stat(name);
    if (stats?.isDirectory()) fs.chmodSync(this.path(name), 0o700);
    if (!stats?.isFile()) return;
    this.reclaim(name);
    fs.chmodSync(this.path(name), 0o600);
  }

  /** Creates a file. Of several racing processes exactly one gets `true`. */
  claim(name: string, content = ''): boolean {
    this.makeDirectory(path.posix.dirname(name));
    return succeeds(['EEXIST'], () => {
      fs.writeFileSync(this.path(name), content, { flag: 'wx', mode: 0o600 });
      this.spare.keep(name);
    });
  }

  /** Creates a directory. Of several racing processes exactly one gets `true`. */
  claimDirectory(name: string): boolean {
    this.makeDirectory(path.posix.dirname(name));
    return succeeds(['EEXIST'], () => fs.mkdirSync(this.path(name), 0o700));
  }

  /** Sets a file's time, creating it if need be. */
  touch(name: string, time = new Date()): void {
    if (!this.stat(name)) this.claim(name);
    unless(MISSING, () => fs.lutimesSync(this.path(name), time, time));
  }

  /** Removes a file or a tree. Of several processes racing for a file exactly one gets `true`. */
  remove(name: string): boolean {
    const target = this.path(name);
    this.spare.drop(name);
    const stats = this.stat(name);
    if (!stats) return false;
    if (!stats.isDirectory()) return succeeds(MISSING, () => fs.unlinkSync(target));
    this.checkedDirectories.clear();
    return succeeds(MISSING, () => fs.rmSync(target, { recursive: true, force: true }));
  }

  rename(from: string, to: string): void {
    if (this.hasParent(from) && this.hasParent(to)) {
      this.spare.drop(from);
      unless(MISSING, () => fs.renameSync(this.path(from), this.path(to)));
      this.spare.keep(to);
    }
  }

  makeDirectory(name: string): void {
    if (name !== '.') this.makeDirectory(path.posix.dirname(name));
    if (!this.hasDirectory(name)) {
      unless(['EEXIST'], () => fs.mkdirSync(this.path(name), 0o700));
      this.hasDirectory(name);
    }
    if (this.ignoredByGit) return;
    this.ignoredByGit = true;
    // A torn or planted one would let the next `git add` take the user's prompts.
    if (this.read('.gitignore', { maxBytes: 1024 })?.toString().replaceAll('\r', '') === GITIGNORE) return;
    this.remove('.gitignore');
    this.claim('.gitignore', GITIGNORE);
  }

  private reclaim(name: string): void {
    reclaim(this.path(name), (stats) => this.spare.holds(name, stats));
  }

  private hasParent(name: string): boolean {
    return this.hasDirectory(path.posix.dirname(name));
  }

  private hasDirectory(name: string): boolean {
    if (this.checkedDirectories.has(name)) return true;
    if (name !== '.' && !this.hasParent(name)) return false;
    const stats = fs.lstatSync(this.path(name), { throwIfNoEntry: false });
    if (!stats) return false;
    if (!stats.isDirectory()) {
      const kind = stats.isSymbolicLink() ? 'a symlink, which harn does not follow' : 'not a directory';
      throw new HarnError('unsafe_store', `${this.path(name)} is ${kind}. Remove it.`);
    }
    this.checkedDirectories.add(name);
    return true;
  }
}

function succeeds(refusals: readonly string[], operation: () => void): boolean {
  return (
    unless(refusals, () => {
      operation();
      return true;
    }) ?? false
  );
}
