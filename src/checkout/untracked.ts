import { isUtf8 } from 'node:buffer';
import { type Dirent, opendirSync } from 'node:fs';
import { MISSING, unless } from '#base/errors';
import type { Project } from '#base/project/project';
import { entry } from '#base/store/files';
import { git } from './git.ts';
import { decodeName, splitRecords } from './status.ts';

// Names here have one character for each byte, as in Git's output, since they need not be UTF-8.

export interface Untracked {
  files: string[];
  /** Each stands for files that are too many to list: `data/` for all below it, `data/*` for those directly in it. */
  unlisted: string[];
}

/** Up to this many untracked files and folders, all are listed. */
const MAX_UNTRACKED = 5500;
/** Beyond that, a folder's files are listed only if they are few. */
const FEW = 100;
const MAX_OF_FEW = 1000;
const MAX_ASKED = 200;
const SAMPLE = 500;
/** A folder's own size grows with its entries, by about 30 bytes for each. */
const HUGE_FOLDER_BYTES = 1024 * 1024;
const EVERYTHING = './';

/** The files behind the names that `git status` gives, where a folder stands for all in it. It never walks a huge one. */
export async function listUntracked(project: Project, top: string, names: string[]): Promise<Untracked> {
  const folders = names.filter((name) => name.endsWith('/'));
  const loose = names.filter((name) => !name.endsWith('/'));
  const small = await smallFolders(project, top, folders);
  const inside = await filesIn(project, top, small, small.length === folders.length);
  const isListed = new Set(small);
  return folded({ files: loose.concat(inside), unlisted: folders.filter((name) => !isListed.has(name)) });
}

/** Whether a name for unlisted files stands for this one, among others. */
export function standsFor(name: string, file: string): boolean {
  if (name.endsWith('*')) return `${parentOf(file)}*` === name;
  return name === EVERYTHING || (name.endsWith('/') && file.startsWith(name));
}

async function smallFolders(project: Project, top: string, folders: string[]): Promise<string[]> {
  const ignored = new Set<string>();
  for (let known = -1; known < ignored.size; ) {
    known = ignored.size;
    const { count, below } = measure(top, folders, ignored, MAX_UNTRACKED);
    if (count <= MAX_UNTRACKED) return folders;
    // Ignored folders are left out of the next count, so that a new package stays small however much is installed in it.
    for (const name of await ignoredAmong(project, top, apartFromCrowds(below).slice(0, MAX_ASKED)))
      ignored.add(name);
  }
  let room = MAX_OF_FEW;
  return apartFromCrowds(folders).filter((folder) => {
    if (room <= 0 || !isNameable(folder)) return false;
    const { count } = measure(top, [folder], ignored, FEW);
    room -= Math.min(count, FEW) + 1;
    return count <= FEW;
  });
}

/** Counts entries, level by level, and stops once it is past the limit or plainly bound to end far past it. */
function measure(
  top: string,
  folders: string[],
  ignored: Set<string>,
  limit: number,
): { count: number; below: string[] } {
  const queue = [...folders];
  let count = 0;
  for (const [done, folder] of queue.entries()) {
    if (count > limit) break;
    const isFarPast = count > SAMPLE && done > 2 && (count / done) * queue.length > 10 * limit;
    if (isFarPast || (entry(top, decodeName(folder))?.size ?? 0) > HUGE_FOLDER_BYTES)
      return { count: Number.POSITIVE_INFINITY, below: queue.slice(folders.length) };
    const entries = firstEntries(top, folder, limit + 1 - count);
    // Git lists another repository as one entry.
    if (entries.some(({ name }) => name === '.git')) continue;
    count += entries.length;
    for (const each of entries)
      if (each.isDirectory() && !ignored.has(`${folder}${each.name}/`)) queue.push(`${folder}${each.name}/`);
  }
  return { count, below: queue.slice(folders.length) };
}

function firstEntries(top: string, folder: string, most: number): Dirent[] {
  const path = Buffer.concat([Buffer.from(`${top}/`), Buffer.from(folder, 'latin1')]);
  const directory = unless([...MISSING, 'EACCES', 'ENAMETOOLONG'], () =>
    opendirSync(path, { encoding: 'latin1', bufferSize: 256 }),
  );
  const entries: Dirent[] = [];
  for (let next = directory?.readSync(); next && entries.length < most; next = directory?.readSync())
    entries.push(next);
  directory?.closeSync();
  return entries;
}

async function ignoredAmong(project: Project, top: string, folders: string[]): Promise<string[]> {
  if (folders.length === 0) return [];
  const names = folders.map((name) => `./${decodeName(name)}`);
  // `git check-ignore` exits 1 when none of the names is ignored.
  const output = await git(
    project,
    ['-c', 'core.quotePath=false', 'check-ignore', '--no-index', ...names],
    top,
  ).catch(() => Buffer.alloc(0));
  return output.toString('latin1').match(/(?<=^\.\/).+/gm) ?? [];
}

async function filesIn(project: Project, top: string, folders: string[], areAll: boolean): Promise<string[]> {
  if (folders.length === 0) return [];
  const paths =
    areAll && !folders.every(isNameable) ? [] : folders.map((name) => `:(literal)${decodeName(name)}`);
  const output = await git(
    project,
    ['ls-files', '-z', '--others', '--exclude-standard', '--', ...paths],
    top,
  );
  return splitRecords(output).filter(Boolean);
}

/** Files that lie among tracked ones come listed one by one. Too many are named by their folder, then by its top one. */
function folded({ files, unlisted }: Untracked): Untracked {
  if (files.length <= MAX_UNTRACKED && unlisted.length <= FEW)
    return { files: [...new Set(files)].sort(), unlisted };
  const byParent = withoutCrowds({ files, unlisted: [] }, parentOf);
  byParent.unlisted = byParent.unlisted.map((folder) => `${folder}*`).concat(unlisted);
  const fits = (each: Untracked): boolean => each.files.length <= MAX_OF_FEW && each.unlisted.length <= FEW;
  if (fits(byParent)) return byParent;
  const byTop = withoutCrowds(byParent, (name) => name.slice(0, name.indexOf('/') + 1) || '*');
  return fits(byTop) ? byTop : { files: [], unlisted: [EVERYTHING] };
}

function withoutCrowds({ files, unlisted }: Untracked, groupOf: (name: string) => string): Untracked {
  const sizes = new Map<string, number>();
  const groups = files.concat(unlisted).map(groupOf);
  for (const group of groups) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  const crowds = new Set([...sizes].flatMap(([group, size]) => (size > FEW ? group : [])));
  const apart = (names: string[], from: number): string[] =>
    names.filter((_, index) => !crowds.has(groups[from + index] ?? ''));
  return { files: apart(files, 0), unlisted: [...apart(unlisted, files.length), ...crowds] };
}

/** Without the names that have very many beside them. */
function apartFromCrowds(names: string[]): string[] {
  return withoutCrowds({ files: names, unlisted: [] }, parentOf).files;
}

function parentOf(file: string): string {
  return file.slice(0, file.lastIndexOf('/', file.length - 2) + 1);
}

/** A program's arguments must be UTF-8. */
function isNameable(name: string): boolean {
  return isUtf8(Buffer.from(name, 'latin1'));
}
