import fs, { type Stats } from 'node:fs';
import path from 'node:path';
import { entry, ifPossible } from './files.ts';

const SHARED = 'shared';

/**
 * A second name for each private file of the store, in the Git directory. Once a shared copy is committed,
 * `git sparse-checkout` deletes the store's whole folder, ignored files included. Hard links take no room and follow
 * every append. Where they cannot be made, the store goes without.
 */
export class Spare {
  private readonly directory: string;
  private readonly gitDirectory: string;

  constructor(private readonly store: string) {
    this.gitDirectory = path.join(path.dirname(store), '.git');
    this.directory = path.join(this.gitDirectory, 'harn', 'spare');
  }

  /** Puts back what a sparse checkout took, and starts the spare once a shared copy could make Git do that. */
  mend(): void {
    ifPossible(() => {
      const isSparse = entry(this.gitDirectory, 'info/sparse-checkout') !== undefined;
      if (this.exists()) {
        const gone = fs.readdirSync(this.directory).filter((name) => !entry(this.store, name));
        if (gone.length === 0) return;
        // A sparse checkout removes these files unasked. Without one, somebody deleted them on purpose.
        if (isSparse) this.restore(gone);
        else for (const name of gone) this.drop(name);
      } else if (
        (isSparse || entry(this.store, SHARED)) &&
        entry(this.gitDirectory, 'HEAD') &&
        entry(this.store, '.')?.isDirectory()
      ) {
        fs.mkdirSync(path.dirname(this.directory), { recursive: true });
        fs.mkdirSync(this.directory, 0o700);
        linkTree(this.store, this.directory);
      }
    });
  }

  /** Follows a file that was made or replaced. */
  keep(name: string): void {
    if (name.startsWith(`${SHARED}/`) || !this.exists()) return;
    ifPossible(() => {
      const [file, twin] = [path.join(this.store, name), path.join(this.directory, name)];
      const known = entry(this.directory, name);
      if (known?.ino === fs.lstatSync(file).ino) return;
      if (known) fs.rmSync(twin, { recursive: true });
      else fs.mkdirSync(path.dirname(twin), { recursive: true, mode: 0o700 });
      fs.linkSync(file, twin);
    });
  }

  holds(name: string, { ino }: Stats): boolean {
    return entry(this.directory, name)?.ino === ino;
  }

  /** Fails if it cannot, since what is erased must not stay here. */
  drop(name: string): void {
    if (entry(this.directory, name))
      fs.rmSync(path.join(this.directory, name), { recursive: true, force: true, maxRetries: 3 });
  }

  private exists(): boolean {
    return entry(this.directory, '.')?.isDirectory() ?? false;
  }

  /** By renaming, so that a hook that runs meanwhile finds each folder whole or not at all. */
  private restore(names: string[]): void {
    fs.mkdirSync(this.store, { recursive: true, mode: 0o700 });
    if (!fs.lstatSync(this.store).isDirectory()) return;
    for (const name of names)
      ifPossible(() => fs.renameSync(path.join(this.directory, name), path.join(this.store, name)));
    linkTree(this.store, this.directory);
  }
}

function linkTree(from: string, to: string): void {
  for (const each of fs.readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [path.join(from, each.name), path.join(to, each.name)];
    ifPossible(() => {
      if (each.isFile()) fs.linkSync(source, target);
      if (!each.isDirectory() || each.name === SHARED) return;
      fs.mkdirSync(target, { recursive: true, mode: 0o700 });
      linkTree(source, target);
    });
  }
}
