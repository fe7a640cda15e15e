import { lstatSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { HarnError } from '../errors.ts';
import { writeAtomically } from '../store/atomic.ts';
import { decodeText } from '../store/files.ts';
import { count } from '../text/format.ts';
import { quoteName } from '../text/quote.ts';
import { obstacleAt, readUserBytes, removeIfEmpty, resolveLinks } from './user-files.ts';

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

type PlannedFile = FileChange & { hasBom: boolean };

const BOM = '\ufeff';

/** Edits to files that people own. All are worked out before any is written, so that a refusal changes nothing. */
export class Plan {
  private readonly files = new Map<string, PlannedFile>();

  private readonly vouchedFor = new Set<string>();

  /** Empty folders to make, and ones to remove if they are still empty. */
  readonly folders: { folder: string; wanted: boolean }[] = [];

  /** `edit` gets the text so far, without a byte order mark, or undefined for a missing file. */
  edit(file: string, summary: string, edit: (text: string | undefined) => string | undefined): void {
    const realFile = resolveLinks(file);
    const change = this.files.get(realFile) ?? unchanged(file, realFile);
    this.files.set(realFile, change);
    const after = edit(change.after);
    if (after !== undefined) requireFolderFor(realFile);
    if (after !== change.after) change.summary.push(summary);
    change.after = after;
  }

  /** For a file of Git's own, whose place no clone can have chosen. */
  vouchFor(file: string): void {
    this.vouchedFor.add(file);
  }

  /** Every file that was looked at, changed or not, by its real path: its text once the plan is applied. */
  get outcomes(): Map<string, string | undefined> {
    return new Map([...this.files].map(([realFile, { after }]) => [realFile, after]));
  }

  keepFolder(folder: string, wanted: boolean): void {
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    const isNeeded = wanted ? !stats : stats?.isDirectory() && readdirSync(folder).length === 0;
    if (isNeeded) this.folders.push({ folder, wanted });
  }

  get isEmpty(): boolean {
    return this.changes.length === 0 && this.folders.length === 0;
  }

  get changes(): PlannedFile[] {
    return [...this.files.values()].filter(({ before, after }) => before !== after);
  }

  /** Changes to files in one of `directories` that a link sends out of all of them. These need the user's own yes. */
  escaping(directories: string[]): FileChange[] {
    const isInside = (file: string): boolean =>
      directories.some((directory) => file.startsWith(path.join(directory, path.sep)));
    return this.changes.filter(
      ({ file, realFile }) =>
        !this.vouchedFor.has(file) &&
        isInside(file) &&
        (!isInside(realFile) || realFile.split(path.sep).includes('.git')),
    );
  }

  apply(): void {
    this.changes.forEach(requireUnchanged);
    for (const { folder, wanted } of this.folders) (wanted ? mkdirSync : removeIfEmpty)(folder);
    for (const [written, change] of this.changes.entries()) {
      try {
        write(change);
      } catch (error) {
        // Added to the error itself, whose code decides the advice that follows.
        if (written > 0 && error instanceof Error) {
          error.message += `\nStopped at ${quoteName(change.file)}, with ${count(written, 'earlier file')} already changed. Fix the cause and run the command again.`;
        }
        throw error;
      }
    }
  }
}

function unchanged(file: string, realFile: string): PlannedFile {
  const bytes = readUserBytes(realFile);
  const text = bytes && decodeText(bytes, file);
  return {
    file,
    realFile,
    before: text,
    after: text,
    summary: [],
    hasBom: bytes?.toString('utf8', 0, 3) === BOM,
  };
}

function requireFolderFor(file: string): void {
  const obstacle = obstacleAt(file);
  if (!obstacle) return;
  throw new HarnError(
    'not_a_folder',
    `${quoteName(file)} ${obstacle}. Remove or rename that and try again; nothing was changed.`,
  );
}

/** A running host writes its own settings, also while the user is reading the plan. */
function requireUnchanged({ file, realFile, before }: FileChange): void {
  if (unchanged(file, realFile).before === before) return;
  throw new HarnError(
    'file_changed',
    `${quoteName(file)} has changed since harn read it. Try again; nothing was changed.`,
  );
}

function write({ file, realFile, after, hasBom }: PlannedFile): void {
  if (after !== undefined) {
    mkdirSync(path.dirname(realFile), { recursive: true });
    writeAtomically(realFile, hasBom ? BOM + after : after);
  } else if (lstatSync(file).isSymbolicLink()) {
    // Deleting its target would leave the link dangling.
    writeAtomically(realFile, file.endsWith('.json') ? '{}\n' : '');
  } else {
    rmSync(realFile);
    removeIfEmpty(path.dirname(file));
  }
}
