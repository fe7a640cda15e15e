import { existsSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import path from 'node:path';
import { HarnError, MISSING, unless } from '#base/errors';
import type { Project } from '#base/project/project';
import { SETTINGS_FILE } from '#base/settings/settings';
import { STORE_NAME } from '#base/store/store';
import { git } from './git.ts';
import { isHandoffDocument } from './own-files.ts';
import { withoutOwnWrites } from './own-writes.ts';
import { type KnownSnapshot, UNTRACKED } from './snapshot.ts';
import { decodeName, splitRecords } from './status.ts';

/** The files and folders that changed at or after some moment. */
export interface RecentChanges {
  files: { name: string; time: number }[];
  folders: Folder[];
  /** Some untracked files were too many to look at. */
  isPartial?: boolean;
}

/** A folder's time moves when an entry is added to it or removed from it, be that an ignored one. */
interface Folder {
  name: string;
  time: number;
  /** When its newest entry was made. */
  lastBirth: number;
  /** Files that Git tracks in it or below it, and that are gone. */
  missing: string[];
}

const LIST_TRACKED = ['ls-files', '-z', '--cached'];
const LIST_ALL = [...LIST_TRACKED, '--others', '--exclude-standard'];
const MAX_SUBMODULE_DEPTH = 3;

/**
 * Reads the change time of every file that Git does not ignore, in submodules too. No program can set that time, and
 * every edit, rename and checkout moves it. Throws if Git fails or time runs out.
 */
export async function changesFrom(
  project: Project,
  from: number,
  live: KnownSnapshot,
): Promise<RecentChanges> {
  const untracked = live[UNTRACKED];
  const unlisted = new Set(untracked?.unlisted);
  const deadline = performance.now() + project.subprocessMs();
  const timeOf = withoutOwnWrites(project);
  // Names have one character for each byte, as in Git's output, since they need not be UTF-8.
  const top = Buffer.from(project.worktree).toString('latin1');
  const onDisk = (name: string): Buffer => Buffer.from(`${top}/${name}`, 'latin1');
  const stat = (name: string): Stats | undefined => {
    if (performance.now() > deadline)
      throw new HarnError('subprocess_late', 'there was no time to look at every file');
    return unless(['ENOTDIR'], () => lstatSync(onDisk(name), { throwIfNoEntry: false }));
  };
  const files: RecentChanges['files'] = [];
  const missingIn = new Map<string, string[]>([['.', []]]);
  const noteFolders = (name: string): void => {
    for (let folder = path.posix.dirname(name); !missingIn.has(folder); folder = path.posix.dirname(folder))
      missingIn.set(folder, []);
  };

  const scan = async (prefix: string, depth: number): Promise<void> => {
    const known = prefix === '' ? untracked?.files : undefined;
    const listed = splitRecords(
      await git(project, known ? LIST_TRACKED : LIST_ALL, path.join(project.worktree, decodeName(prefix))),
    ).concat(known ?? []);
    for (const entry of new Set(listed)) {
      const name = prefix + entry.replace(/\/$/, '');
      if (
        entry === '' ||
        name.startsWith(`${STORE_NAME}/`) ||
        name === SETTINGS_FILE ||
        isHandoffDocument(name)
      )
        continue;
      const stats = stat(name);
      noteFolders(name);
      if (!stats) missingIn.get(path.posix.dirname(name))?.push(decodeName(name));
      else if (stats.isDirectory() && existsSync(onDisk(`${name}/.git`))) {
        if (depth >= MAX_SUBMODULE_DEPTH)
          throw new HarnError('subprocess_failed', 'submodules are nested too deeply');
        await scan(`${name}/`, depth + 1);
      } else if (stats.ctimeMs >= from)
        files.push({ name: decodeName(name), time: timeOf(decodeName(name), stats.ctimeMs) });
    }
  };
  await scan('', 0);

  const folders: Folder[] = [];
  // Deepest first, so that a folder that is gone hands its files to the one above it.
  for (const [name, missing] of [...missingIn].sort(
    ([a], [b]) => Number(a === '.') - Number(b === '.') || b.length - a.length,
  )) {
    const stats = stat(name);
    if (!stats) for (const file of missing) missingIn.get(path.posix.dirname(name))?.push(file);
    const time = stats && stats.ctimeMs >= from ? timeOf(decodeName(name), stats.ctimeMs) : 0;
    if (
      time < from ||
      [name === '.' ? '*' : `${name}/*`, `${name}/`, './'].some((each) => unlisted.has(each))
    )
      continue;
    const births = (unless([...MISSING, 'EACCES'], () => readdirSync(onDisk(name), 'latin1')) ?? []).map(
      (entry) => {
        const born = stat(`${name}/${entry}`);
        return born && timeOf(decodeName(path.posix.join(name, entry)), born.ctimeMs) >= from
          ? born.birthtimeMs || born.ctimeMs
          : 0;
      },
    );
    folders.push({
      name: decodeName(name),
      time,
      missing,
      lastBirth: births.reduce((a, b) => Math.max(a, b), 0),
    });
  }
  return { files, folders, isPartial: unlisted.size > 0 };
}
