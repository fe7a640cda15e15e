import { closeSync, fsyncSync, openSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { unless } from '../errors.ts';

/** Replaces `file` in one step. With no `mode`, an existing file keeps its own; a symlink is followed. */
export function writeAtomically(
  file: string,
  data: string | Buffer,
  { mode, durable = true }: { mode?: number; durable?: boolean } = {},
): void {
  // The library takes a short write for a whole one, and would put half a file in place on a full disk.
  const tmpfileCreated = (temporary: string): void => writeFileSync(temporary, data);
  writeFileAtomic.sync(file, '', { mode, fsync: durable, tmpfileCreated });
  // The rename is durable only once its directory is synced, which some systems do not offer.
  if (durable) unless(['EISDIR', 'EPERM', 'EINVAL', 'ENOTSUP'], () => syncDirectory(path.dirname(file)));
}

function syncDirectory(directory: string): void {
  const descriptor = openSync(directory, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
