import { unless } from '#base/errors';
import type { Project } from '#base/project/project';
import { readRegularFile } from '#base/store/files';
import { emptyTree, git, PLAIN_DIFF } from './git.ts';
import { hasJujutsu } from './jujutsu.ts';
import { isRecorded } from './snapshot.ts';
import { decodeName, parseStatus, STATUS_ARGUMENTS, splitRecords } from './status.ts';

export interface DiffTotals {
  files: number;
  insertions: number;
  deletions: number;
}

/** jj's default `snapshot.max-new-file-size`: it leaves a larger new file out of the change. */
const MAX_NEW_FILE_BYTES = 1024 * 1024;
/** How far Git looks for a NUL byte. */
const BINARY_PROBE_BYTES = 8000;

/** Staged and unstaged changes together, against HEAD. Undefined if Git cannot say. */
export async function diffTotals(project: Project): Promise<DiffTotals | undefined> {
  if (!project.gitDirectory) return undefined;
  const output = await diffAgainstHead(project, ['--numstat', '-z']).catch(() => undefined);
  if (!output) return undefined;
  const totals: DiffTotals = { files: 0, insertions: 0, deletions: 0 };
  const binaries = new Set<string>();
  const records = splitRecords(output).values();
  for (const record of records) {
    const [, insertions, deletions, name] = /^(\S+)\t(\S+)\t(.*)$/s.exec(record) ?? [];
    if (name === undefined) continue;
    // A rename has no name here; its two follow as records.
    const file: string = name || [records.next().value, records.next().value][1] || '';
    if (!isRecorded(project, decodeName(file))) continue;
    if (insertions === '-') binaries.add(decodeName(file));
    else {
      totals.files++;
      totals.insertions += Number(insertions);
      totals.deletions += Number(deletions);
    }
  }
  try {
    totals.files += await countChanged(project, binaries);
    return hasJujutsu(project) ? await withNewFiles(project, totals) : totals;
  } catch {
    return undefined;
  }
}

/** With the index left unrefreshed, `git diff` lists a binary file that was only touched, as jj leaves many. */
async function countChanged(project: Project, files: Set<string>): Promise<number> {
  if (files.size === 0) return 0;
  const changed = new Set(parseStatus(await git(project, STATUS_ARGUMENTS)).entries.map(({ path }) => path));
  return [...files].filter((file) => changed.has(file)).length;
}

/** Under jj a new file is part of the change at once, but Git hears of it only at the next jj command. */
async function withNewFiles(project: Project, totals: DiffTotals): Promise<DiffTotals | undefined> {
  const names = splitRecords(await git(project, ['ls-files', '--others', '--exclude-standard', '-z']));
  const readUntil = Date.now() + project.subprocessMs() / 2;
  let { files, insertions } = totals;
  for (const name of names.filter((each) => each !== '' && isRecorded(project, decodeName(each)))) {
    if (Date.now() > readUntil) return undefined;
    const file = Buffer.concat([Buffer.from(`${project.worktree}/`), Buffer.from(name, 'latin1')]);
    const content = unless(['ELOOP', 'not_a_file', 'file_too_large'], () =>
      readRegularFile(file, { maxBytes: MAX_NEW_FILE_BYTES }),
    );
    files++;
    if (!content?.length || content.subarray(0, BINARY_PROBE_BYTES).includes(0)) continue;
    insertions += content.toString('latin1').replace(/\n$/, '').split('\n').length;
  }
  return { ...totals, files, insertions };
}

/** `git diff HEAD`; before the first commit, against the empty tree. */
async function diffAgainstHead(project: Project, flags: string[]): Promise<Buffer> {
  const diff = (base: string): Promise<Buffer> => git(project, ['diff', ...PLAIN_DIFF, ...flags, base, '--']);
  try {
    return await diff('HEAD');
  } catch (error) {
    if (!/bad revision 'HEAD'/.test(String(error))) throw error;
    return diff(await emptyTree(project));
  }
}
