import path from 'node:path';
import { unless } from '#base/errors';
import type { Project } from '#base/project/project';
import { readRegularFile } from '#base/store/files';
import { MAX_FINGERPRINT_BYTES } from './fingerprint.ts';
import { emptyTree, git, PLAIN_DIFF } from './git.ts';
import { type ChangedFile, isRecorded, type KnownSnapshot, type Snapshot } from './snapshot.ts';
import { decodeName, splitRecords } from './status.ts';

export interface DiffTotals {
  files: number;
  insertions: number;
  deletions: number;
  /** How many of the files were too large for their lines to be counted. */
  tooLarge: number;
}

/** jj's default `snapshot.max-new-file-size`: it leaves a larger new file out of the change. */
const MAX_NEW_FILE_BYTES = 1024 * 1024;
/** How far Git looks for a NUL byte. */
const BINARY_PROBE_BYTES = 8000;

/** Staged and unstaged changes together, against HEAD. Undefined if Git cannot say. */
export async function diffTotals(
  project: Project,
  taking: Promise<Snapshot>,
): Promise<DiffTotals | undefined> {
  if (!project.gitDirectory) return undefined;
  // It runs beside the snapshot, and starts again in the rare case that this finds a huge file.
  const first = new AbortController();
  const whole = countLines(project, [], first.signal);
  const snapshot = await taking;
  const huge = snapshot.state === 'known' ? snapshot.files.filter(isHuge) : [];
  if (snapshot.state === 'unknown' || huge.length > 0) first.abort();
  const output = await (huge.length > 0 ? countLines(project, huge) : whole);
  if (!output || snapshot.state === 'unknown') return undefined;

  const totals: DiffTotals = { files: huge.length, insertions: 0, deletions: 0, tooLarge: huge.length };
  const uncounted = new Set(snapshot.files.flatMap((file) => (isHuge(file) ? [] : file.path)));
  const records = splitRecords(output).values();
  for (const record of records) {
    const [, insertions, deletions, name] = /^(\S+)\t(\S+)\t(.*)$/s.exec(record) ?? [];
    if (name === undefined) continue;
    // A rename has no name here; its two follow as records.
    const file = decodeName(name || [records.next().value, records.next().value][1] || '');
    if (!isRecorded(project, file)) continue;
    const isChanged = uncounted.delete(file) || uncounted.delete(project.privacy.redact(file));
    // With the index left unrefreshed, Git lists a binary file that was only touched, as jj leaves many.
    // An old Git does so for text files too.
    if (!isChanged && !Number(insertions) && !Number(deletions)) continue;
    totals.files++;
    totals.insertions += Number(insertions) || 0;
    totals.deletions += Number(deletions) || 0;
  }
  return snapshot.backend === 'jj' ? withNewFiles(project, snapshot, uncounted, totals) : totals;
}

function isHuge({ status, size = 0 }: ChangedFile): boolean {
  return status !== 'untracked' && size > MAX_FINGERPRINT_BYTES;
}

/** Under jj a new file is part of the change at once, but Git hears of it only at the next jj command. */
function withNewFiles(
  project: Project,
  snapshot: KnownSnapshot,
  uncounted: Set<string>,
  totals: DiffTotals,
): DiffTotals | undefined {
  const readUntil = Date.now() + project.subprocessMs() / 2;
  let { files, insertions } = totals;
  for (const file of snapshot.files.filter((each) => each.status === 'added' && uncounted.has(each.path))) {
    if (file.unlisted || Date.now() > readUntil) return undefined;
    const content = unless(['ELOOP', 'EACCES', 'not_a_file', 'file_too_large'], () =>
      readRegularFile(path.join(project.worktree, file.path), { maxBytes: MAX_NEW_FILE_BYTES }),
    );
    files++;
    if (!content?.length || content.subarray(0, BINARY_PROBE_BYTES).includes(0)) continue;
    insertions += content.toString('latin1').replace(/\n$/, '').split('\n').length;
  }
  return { ...totals, files, insertions };
}

/** `git diff HEAD`; before the first commit, against the empty tree. */
async function countLines(
  project: Project,
  skipped: ChangedFile[],
  signal?: AbortSignal,
): Promise<Buffer | undefined> {
  const paths = skipped
    .flatMap((file) => [file.path, file.from ?? []].flat())
    .map((name) => `:(exclude,literal)${name}`);
  const diff = (base: string): Promise<Buffer> =>
    git(project, [...PLAIN_DIFF, '--numstat', '-z', base, '--', ...paths], project.worktree, signal);
  return diff('HEAD')
    .catch(async (error) =>
      /bad revision 'HEAD'/.test(String(error)) ? diff(await emptyTree(project)) : undefined,
    )
    .catch(() => undefined);
}
