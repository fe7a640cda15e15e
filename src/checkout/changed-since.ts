import { existsSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import path from 'node:path';
import { HarnError, MISSING, unless } from '#base/errors';
import type { Project } from '#base/project/project';
import { SETTINGS_FILE } from '#base/settings/settings';
import { STORE_NAME } from '#base/store/store';
import { git } from './git.ts';
import { trackedSince } from './index-times.ts';
import { isHandoffDocument } from './own-files.ts';
import { withoutOwnWrites } from './own-writes.ts';
import { type Snapshot, UNTRACKED } from './snapshot.ts';
import { decodeName, splitRecords } from './status.ts';
import { shareTrackedFiles } from './tracked.ts';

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

const OTHERS = ['--others', '--exclude-standard'];
const MAX_SUBMODULE_DEPTH = 3;
const NOT_ASCII = /[\x80-\xff]/;
const NOT_A_FOLDER = ['ENOTDIR'];
const IF_THERE = { throwIfNoEntry: false } as const;

/**
 * Reads the change time of every file that Git does not ignore, in submodules too. No program can set that time, and
 * every edit, rename and checkout moves it. Throws if Git fails or time runs out.
 */
export async function changesFrom(
  project: Project,
  from: number,
  live: Snapshot | Promise<Snapshot>,
): Promise<RecentChanges> {
  const deadline = process.uptime() + project.subprocessMs() / 1000;
  const timeOf = withoutOwnWrites(project);
  // Names have one character for each byte, as in Git's output, since they need not be UTF-8.
  const top = Buffer.from(project.worktree).toString('latin1');
  const onDisk = (name: string): string | Buffer =>
    NOT_ASCII.test(name) ? Buffer.from(`${top}/${name}`, 'latin1') : `${project.worktree}/${name}`;
  const stat = (name: string): Stats | undefined => {
    if (process.uptime() > deadline)
      throw new HarnError('subprocess_late', 'there was no time to look at every file');
    return unless(NOT_A_FOLDER, () => lstatSync(onDisk(name), IF_THERE));
  };
  const files: RecentChanges['files'] = [];
  const missingIn = new Map<string, string[]>([['.', []]]);
  const noteFolders = (name: string): void => {
    for (let folder = folderOf(name); !missingIn.has(folder); folder = folderOf(folder))
      missingIn.set(folder, []);
  };

  const list = async (which: string[], prefix = ''): Promise<string[]> =>
    splitRecords(
      await git(project, ['ls-files', '-z', ...which], path.join(project.worktree, decodeName(prefix))),
    );
  const scan = async (listed: string[], prefix = '', depth = 0): Promise<void> => {
    for (const entry of new Set(listed)) {
      const name = prefix + (entry.endsWith('/') ? entry.slice(0, -1) : entry);
      if (entry === '' || !isWatched(name)) continue;
      const stats = stat(name);
      noteFolders(name);
      if (!stats) missingIn.get(folderOf(name))?.push(decodeName(name));
      else if (stats.isDirectory() && existsSync(onDisk(`${name}/.git`))) {
        if (depth >= MAX_SUBMODULE_DEPTH)
          throw new HarnError('subprocess_failed', 'submodules are nested too deeply');
        await scan(await list(['--cached', ...OTHERS], `${name}/`), `${name}/`, depth + 1);
      } else if (stats.ctimeMs >= from)
        files.push({ name: decodeName(name), time: timeOf(decodeName(name), stats.ctimeMs) });
    }
  };
  // The tracked files are read while `git status` is still looking for the others.
  const tracked = trackedSince(project, from);
  shareTrackedFiles(
    project,
    tracked.then(({ older, uncertain }) => older.concat(uncertain)),
  );
  const { older, uncertain } = await tracked;
  older.filter(isWatched).forEach(noteFolders);
  await scan(uncertain);
  const snapshot = await live;
  if (snapshot.state === 'unknown') throw new HarnError('subprocess_failed', snapshot.reason);
  const untracked = snapshot[UNTRACKED];
  const unlisted = new Set(untracked?.unlisted);
  await scan(untracked?.files ?? (await list(OTHERS)));

  const folders: Folder[] = [];
  // Deepest first, so that a folder that is gone hands its files to the one above it.
  for (const [name, missing] of [...missingIn].sort(
    ([a], [b]) => Number(a === '.') - Number(b === '.') || b.length - a.length,
  )) {
    const stats = stat(name);
    if (!stats) for (const file of missing) missingIn.get(folderOf(name))?.push(file);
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

function isWatched(name: string): boolean {
  return !name.startsWith(`${STORE_NAME}/`) && name !== SETTINGS_FILE && !isHandoffDocument(name);
}

/** This runs for every file, and `path.dirname` reads a character at a time. */
function folderOf(name: string): string {
  return name.slice(0, Math.max(0, name.lastIndexOf('/'))) || '.';
}
