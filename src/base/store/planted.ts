import fs from 'node:fs';
import path from 'node:path';
import { MISSING, unless } from '../errors.ts';

/**
 * Makes a write to `file` stay in the store, and go through. A symlink, FIFO or folder in its place is removed.
 * A hard link becomes a copy, since a backup tool may have made it, unless it is the store's own spare.
 */
export function reclaim(file: string, hasSpare?: (stats: fs.Stats) => boolean): void {
  const stats = fs.lstatSync(file, { throwIfNoEntry: false });
  if (stats?.isFile() === false) fs.rmSync(file, { recursive: true, force: true });
  else if (stats && stats.nlink > 1 && !(stats.nlink === 2 && hasSpare?.(stats))) {
    const copy = `${file}.${process.pid}`;
    fs.rmSync(copy, { force: true });
    fs.copyFileSync(file, copy, fs.constants.COPYFILE_EXCL);
    fs.chmodSync(copy, 0o600);
    fs.renameSync(copy, file);
  }
}

/** write-file-atomic opens `<file>.<number>`, a name that can be worked out, and follows a link that it finds. */
export function reclaimTemporaryNames(file: string): void {
  const directory = path.dirname(file);
  const prefix = `${path.basename(file)}.`;
  for (const name of unless(MISSING, () => fs.readdirSync(directory)) ?? []) {
    if (name.startsWith(prefix)) reclaim(path.join(directory, name));
  }
}
