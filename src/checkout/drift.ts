import { existsSync } from 'node:fs';
import path from 'node:path';
import { commonDirectory } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { clip } from '#base/text/clip';
import { contentDiffers } from './fingerprint.ts';
import { gitText } from './git.ts';
import type { ChangedFile, KnownSnapshot, Snapshot } from './snapshot.ts';
import { standsFor } from './untracked.ts';

export interface FileDrift {
  path: string;
  change: 'new' | 'no_longer_changed' | 'status_changed' | 'edited_again';
  /** Its status at the checkpoint and now, where it had one. */
  was?: string;
  now?: string;
  /** Whether its content is known to differ, or it is newly changed. */
  edited: boolean;
  mtime?: number;
}

export interface HeadDrift {
  from: string | null;
  to: string | null;
  /** `rewritten`: the old commit is no longer in the history. `unknown`: Git could not compare them. */
  kind: 'advanced' | 'rewritten' | 'unknown';
  /** Newest first, and at most 20 of `new_commits`. */
  commits: { commit: string; subject: string }[];
  new_commits: number;
}

export interface Changes {
  outcome: 'same' | 'changed';
  branch?: { from: string | null; to: string | null };
  operation?: { from: string | null; to: string | null };
  head?: HeadDrift;
  files: FileDrift[];
  /** How many files had no fingerprint, and were compared by path and status alone. */
  unfingerprinted: number;
  /** Folders whose untracked files were too many to compare. */
  unlisted?: string[];
}

export type Drift = Changes | { outcome: 'unknown'; reason: string };

const MAX_COMMITS = 20;

/** How the live checkout differs from a saved one. The one drift function: every view of staleness calls it. */
export async function computeDrift(project: Project, saved: Snapshot, live: Snapshot): Promise<Drift> {
  if (live.state === 'unknown') return { outcome: 'unknown', reason: live.reason };
  if (saved.state === 'unknown') return { outcome: 'unknown', reason: `at the checkpoint, ${saved.reason}` };
  const unfingerprinted = saved.files.filter(
    (file) => file.status !== 'deleted' && !file.fingerprint && !file.mtime && !file.unlisted,
  ).length;
  const changes: Omit<Changes, 'outcome'> = { files: compareFiles(saved, live), unfingerprinted };
  const unlisted = new Set(
    [...saved.files, ...live.files].flatMap((file) => (file.unlisted ? file.path : [])),
  );
  if (unlisted.size > 0) changes.unlisted = [...unlisted];
  if (saved.branch !== live.branch) changes.branch = { from: saved.branch, to: live.branch };
  if (saved.operation !== live.operation)
    changes.operation = { from: saved.operation ?? null, to: live.operation ?? null };
  if (saved.head !== live.head) changes.head = await compareHeads(project, saved.head, live.head);
  const isSame = changes.files.length === 0 && !changes.branch && !changes.head && !changes.operation;
  return { outcome: isSame ? 'same' : 'changed', ...changes };
}

export function describeStatus({ status, staged, unstaged, unlisted }: ChangedFile): string {
  if (unlisted) return `${status}, too many files to list`;
  if (!staged) return status;
  return `${status} and ${unstaged ? 'partly staged' : 'staged'}`;
}

function compareFiles(saved: KnownSnapshot, live: KnownSnapshot): FileDrift[] {
  const own = new Set([...saved.files, ...live.files].filter((file) => file.own).map((file) => file.path));
  const before = byPath(comparableFiles(listedAlike(saved, live)));
  const after = byPath(comparableFiles(listedAlike(live, saved)));
  const paths = [...new Set([...after.keys(), ...before.keys()])].filter((file) => !own.has(file));
  return paths.flatMap((file): FileDrift[] => {
    const was = before.get(file);
    const now = after.get(file);
    const edited = now !== undefined && (!was || contentDiffers(was, now));
    const drift = {
      path: file,
      was: was && describeStatus(was),
      now: now && describeStatus(now),
      edited,
      mtime: now?.mtime,
    };
    if (!now) return [{ ...drift, change: 'no_longer_changed' }];
    if (!was) return [{ ...drift, change: 'new' }];
    if (drift.was !== drift.now || was.from !== now.from) return [{ ...drift, change: 'status_changed' }];
    return edited ? [{ ...drift, change: 'edited_again' }] : [];
  });
}

/** Where one snapshot lists a folder's files and the other only names the folder, nothing is known to differ. */
function listedAlike(snapshot: KnownSnapshot, other: KnownSnapshot): KnownSnapshot {
  const isNew = ({ status, staged }: ChangedFile): boolean =>
    status === 'untracked' || (status === 'added' && !staged);
  // A capsule's lists keep a folder's name, but not that it is unlisted.
  const isFolder = (file: ChangedFile): boolean => isNew(file) && /[/*]$/.test(file.path);
  const theirs = other.files.filter(isNew);
  const folders = theirs.filter(isFolder);
  const names = new Set(theirs.map((file) => file.path));
  const isComparable = (file: ChangedFile): boolean =>
    !isNew(file) ||
    (names.has(file.path)
      ? !isFolder(file)
      : !folders.some((folder) => standsFor(folder.path, file.path)) &&
        !(isFolder(file) && theirs.some((each) => standsFor(file.path, each.path))));
  return { ...snapshot, files: snapshot.files.filter(isComparable) };
}

/** Any jj command may turn a deletion and an addition into a rename, though no file has changed. */
function comparableFiles({ backend, files }: KnownSnapshot): ChangedFile[] {
  if (backend !== 'jj') return files;
  return files.flatMap(({ from, ...file }): ChangedFile[] => {
    if (file.status !== 'renamed') return [file];
    const added: ChangedFile = { ...file, status: 'added' };
    return from === undefined
      ? [added]
      : [added, { path: from, status: 'deleted', staged: false, unstaged: false }];
  });
}

/** After `git rm --cached` a path is listed twice; the later entry, untracked, is the file on disk. */
function byPath(files: ChangedFile[]): Map<string, ChangedFile> {
  return new Map(files.map((file) => [file.path, file]));
}

async function compareHeads(project: Project, from: string | null, to: string | null): Promise<HeadDrift> {
  if (to === null) return { from, to, kind: 'rewritten', commits: [], new_commits: 0 };
  try {
    const range = from === null ? to : `${from}...${to}`;
    const log = await gitText(project, [
      'log',
      '--left-right',
      '--no-notes',
      '--format=%m%H %s',
      '-z',
      range,
      '--',
    ]);
    const lines = log.split('\0').filter(Boolean);
    const added = lines.filter((line) => !line.startsWith('<'));
    const commits = added.slice(0, MAX_COMMITS).map((line) => ({
      commit: line.slice(1, line.indexOf(' ')),
      subject: clip(project.privacy.redact(line.slice(line.indexOf(' ') + 1)), 120),
    }));
    const isAdvanced = added.length === lines.length;
    if (!isAdvanced && (await isCutOff(project, `${from}..${to}`)))
      return { from, to, kind: 'unknown', commits: [], new_commits: 0 };
    return {
      from,
      to,
      kind: isAdvanced ? 'advanced' : 'rewritten',
      commits,
      new_commits: added.length,
    };
  } catch {
    return { from, to, kind: 'unknown', commits: [], new_commits: 0 };
  }
}

/** Whether a shallow clone lacks the parents of one of these commits, which may have led to the old one. */
async function isCutOff(project: Project, range: string): Promise<boolean> {
  const common = commonDirectory(project);
  if (!common || !existsSync(path.join(common, 'shallow'))) return false;
  return (await gitText(project, ['rev-list', '--max-parents=0', '--max-count=1', range, '--'])) !== '';
}
