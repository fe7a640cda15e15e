import { existsSync, lstatSync, readlinkSync, realpathSync, rmdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { MISSING, unless } from '../errors.ts';
import { decodeText, readRegularFile } from '../store/files.ts';
import { quoteName } from '../text/quote.ts';

const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** A file that a person owns, which may be a link. Undefined if there is none. */
export function readUserBytes(file: string): Buffer | undefined {
  return readRegularFile(file, { followLinks: true, maxBytes: MAX_FILE_BYTES });
}

export function readUserText(file: string): string | undefined {
  const bytes = readUserBytes(file);
  return bytes && decodeText(bytes, file);
}

/** A file of ours as it is compared, since Git or an editor may have changed its line endings and its ends. */
export function normalizedText(text: string): string {
  return `${text.replaceAll('\r\n', '\n').trim()}\n`;
}

/** Like realpath, for a file that may not exist yet and for a link that dangles. */
export function resolveLinks(file: string): string {
  const real = unless(MISSING, () => realpathSync(file));
  if (real) return real;
  const directory = resolveLinks(path.dirname(file));
  const candidate = path.join(directory, path.basename(file));
  const isLink = unless(MISSING, () => lstatSync(candidate))?.isSymbolicLink();
  return isLink ? resolveLinks(path.resolve(directory, readlinkSync(candidate))) : candidate;
}

/** Why no file can be written at a path, as the rest of a sentence about it. A folder that is missing can be made. */
export function obstacleAt(file: string): string | undefined {
  // A pipe such as /dev/stdout exists, but has no real path.
  const resolved = existsSync(file) ? file : unless(['ELOOP'], () => resolveLinks(file));
  if (!resolved) return 'passes through links that form a loop';
  const existing = nearestExisting(resolved);
  const stats = statSync(existing);
  if (existing !== resolved)
    return stats.isDirectory() ? undefined : `passes through ${quoteName(existing)}, which is not a folder`;
  if (stats.isDirectory()) return 'is a folder, not a regular file';
  return stats.isFile() ? undefined : 'is not a regular file';
}

function nearestExisting(file: string): string {
  return existsSync(file) ? file : nearestExisting(path.dirname(file));
}

/** A link stays, and so does the working directory: outside Git, that may be the whole project. */
export function removeIfEmpty(folder: string): void {
  if (folder !== process.cwd()) unless([...MISSING, 'ENOTEMPTY', 'EEXIST', 'EBUSY'], () => rmdirSync(folder));
}
