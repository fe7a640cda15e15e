import type { Project } from '../project/project.ts';
import { git, gitText, PLAIN_DIFF } from './git.ts';
import { isRecorded } from './snapshot.ts';
import { decodeName, splitRecords } from './status.ts';

export interface DiffTotals {
  files: number;
  insertions: number;
  deletions: number;
}

/** Staged and unstaged changes together, against HEAD. Undefined if Git cannot say. */
export async function diffTotals(project: Project): Promise<DiffTotals | undefined> {
  if (!project.gitDirectory) return undefined;
  const output = await diffAgainstHead(project, ['--numstat', '-z']).catch(() => undefined);
  if (!output) return undefined;
  const totals: DiffTotals = { files: 0, insertions: 0, deletions: 0 };
  const records = splitRecords(output).values();
  for (const record of records) {
    const [, insertions, deletions, name] = /^(\S+)\t(\S+)\t(.*)$/s.exec(record) ?? [];
    if (name === undefined) continue;
    // A rename has no name here; its two follow as records.
    const file: string = name || [records.next().value, records.next().value][1] || '';
    if (!isRecorded(project, decodeName(file))) continue;
    totals.files++;
    // A binary file has `-` for both.
    totals.insertions += Number(insertions) || 0;
    totals.deletions += Number(deletions) || 0;
  }
  return totals;
}

/** `git diff HEAD`; before the first commit, against the empty tree. */
export async function diffAgainstHead(project: Project, flags: string[]): Promise<Buffer> {
  const diff = (base: string): Promise<Buffer> => git(project, ['diff', ...PLAIN_DIFF, ...flags, base, '--']);
  try {
    return await diff('HEAD');
  } catch (error) {
    if (!/bad revision 'HEAD'/.test(String(error))) throw error;
    return diff(await gitText(project, ['hash-object', '-t', 'tree', '--stdin']));
  }
}
