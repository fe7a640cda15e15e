import { lstatSync, readlinkSync, type Stats } from 'node:fs';
import type { Project } from '#base/project/project';
import { readRegularFile } from '#base/store/files';
import { holdsExportBlock } from './own-files.ts';

export const MAX_FINGERPRINT_BYTES = 8 * 1024 * 1024;

/** `fingerprint` is of the content. Where that was too costly to read, `size` and `mtime` stand in. */
export interface Fingerprint {
  fingerprint?: string;
  size?: number;
  mtime?: number;
  /** Written by harn for others to read, so never drift. */
  own?: true;
}

/** Never opens anything but a regular file, so a FIFO, device or dangling link cannot hang it. */
export function fingerprintFile(
  { store }: Project,
  file: Buffer,
  readContent: boolean,
): Fingerprint | 'device' {
  let stats: Stats | undefined;
  try {
    stats = lstatSync(file, { throwIfNoEntry: false });
    if (stats?.isSymbolicLink())
      return { ...stamp(stats), fingerprint: store.hash(readlinkSync(file, 'buffer')) };
    if (stats?.isCharacterDevice()) return 'device';
    if (!stats?.isFile()) return {};
    const content = readContent ? readRegularFile(file, { maxBytes: MAX_FINGERPRINT_BYTES }) : undefined;
    if (!content) return stamp(stats);
    return {
      ...stamp(stats),
      fingerprint: store.hash(content),
      ...(holdsExportBlock(content) && { own: true }),
    };
  } catch {
    // Too large, unreadable, or gone since Git listed it.
    return stats ? stamp(stats) : {};
  }
}

/** An entry with nothing to compare is judged by its path and status alone. */
export function contentDiffers(before: Fingerprint, after: Fingerprint): boolean {
  if (before.fingerprint && after.fingerprint) return before.fingerprint !== after.fingerprint;
  if (before.size === undefined || after.size === undefined) return false;
  return before.size !== after.size || before.mtime !== after.mtime;
}

function stamp({ size, mtimeMs }: Stats): Fingerprint {
  return { size, mtime: mtimeMs };
}
