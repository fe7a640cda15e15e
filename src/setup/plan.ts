import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmdirSync,
  rmSync,
} from 'node:fs';
import path from 'node:path';
import { unless } from '../errors.ts';
import { writeAtomically } from '../store/atomic.ts';
import { decodeText, readRegularFile } from '../store/files.ts';

export interface FileChange {
  file: string;
  /** Where the file really is, once links are followed. */
  realFile: string;
  before: string | undefined;
  /** Undefined to delete the file. */
  after: string | undefined;
  /** What the change does, a line for each edit. */
  summary: string[];
}

const BOM = '\ufeff';
const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** Edits to files that people own. All are worked out before any is written, so that a refusal changes nothing. */
export class Plan {
  private readonly files = new Map<string, FileChange & { hasBom: boolean }>();

  /** Empty folders to make, and ones to remove if they are still empty. */
  readonly folders: { folder: string; wanted: boolean }[] = [];

  /** `edit` gets the text so far, without a byte order mark, or undefined for a missing file. */
  edit(file: string, summary: string, edit: (text: string | undefined) => string | undefined): void {
    const realFile = resolveLinks(file);
    const change = this.files.get(realFile) ?? { file, realFile, summary: [], ...readText(realFile, file) };
    this.files.set(realFile, change);
    const after = edit(change.after);
    if (after !== change.after) change.summary.push(summary);
    change.after = after;
  }

  keepFolder(folder: string, wanted: boolean): void {
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    const isNeeded = wanted ? !stats : stats?.isDirectory() && readdirSync(folder).length === 0;
    if (isNeeded) this.folders.push({ folder, wanted });
  }

  get isEmpty(): boolean {
    return this.changes.length === 0 && this.folders.length === 0;
  }

  get changes(): FileChange[] {
    return [...this.files.values()].filter(({ before, after }) => before !== after);
  }

  /** Changes to files in one of `directories` that a link sends out of all of them. These need the user's own yes. */
  escaping(directories: string[]): FileChange[] {
    const isInside = (file: string): boolean =>
      directories.some((directory) => file.startsWith(path.join(directory, path.sep)));
    return this.changes.filter(
      ({ file, realFile }) =>
        isInside(file) && (!isInside(realFile) || realFile.split(path.sep).includes('.git')),
    );
  }

  apply(): void {
    for (const { folder, wanted } of this.folders) (wanted ? mkdirSync : rmdirSync)(folder);
    for (const { file, realFile, before, after, hasBom } of this.files.values()) {
      if (before === after) continue;
      if (after === undefined) {
        // Deleting a link's target would leave the link dangling.
        if (!lstatSync(file).isSymbolicLink()) removeWithEmptyFolder(realFile);
        else writeAtomically(realFile, file.endsWith('.json') ? '{}\n' : '');
      } else {
        mkdirSync(path.dirname(realFile), { recursive: true });
        writeAtomically(realFile, hasBom ? BOM + after : after);
      }
    }
  }
}

function readText(
  realFile: string,
  shownAs: string,
): { before: string | undefined; after: string | undefined; hasBom: boolean } {
  const bytes = readRegularFile(realFile, { maxBytes: MAX_FILE_BYTES });
  const text = bytes && decodeText(bytes, shownAs);
  return { before: text, after: text, hasBom: bytes?.toString('utf8', 0, 3) === BOM };
}

/** Like realpath, for a file that may not exist yet and for a link that dangles. */
function resolveLinks(file: string): string {
  const real = unless(['ENOENT'], () => realpathSync(file));
  if (real) return real;
  const directory = resolveLinks(path.dirname(file));
  const candidate = path.join(directory, path.basename(file));
  const isLink = existsSync(directory) && lstatSync(candidate, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? resolveLinks(path.resolve(directory, readlinkSync(candidate))) : candidate;
}

function removeWithEmptyFolder(file: string): void {
  rmSync(file);
  unless(['ENOTEMPTY', 'EEXIST', 'EBUSY'], () => rmdirSync(path.dirname(file)));
}
