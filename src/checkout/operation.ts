import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Project } from '#base/project/project';
import { readRegularFile } from '#base/store/files';
import { git } from './git.ts';

const MARKERS = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply/applying', 'am'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
] as const;
const REFS = [
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
] as const;

/** The merge, rebase or the like that Git is in the middle of. */
export async function operationInProgress(
  project: Project,
  gitDirectory: string,
): Promise<string | undefined> {
  const has = (name: string): boolean => existsSync(path.join(gitDirectory, name));
  const marked = [...MARKERS, ...REFS].find(([marker]) => has(marker))?.[1];
  if (marked) return marked;
  // Between the commits of a sequence, only its list of steps shows it.
  const step = readRegularFile(path.join(gitDirectory, 'sequencer', 'todo'), { length: 6 })?.toString();
  if (step) return step === 'revert' ? 'revert' : 'cherry-pick';
  // With reftable these refs are not files, so Git must be asked. Every stopped pick or revert leaves MERGE_MSG.
  for (const [ref, operation] of has('reftable') && has('MERGE_MSG') ? REFS : []) {
    if (await git(project, ['rev-parse', '--quiet', '--verify', ref]).catch(() => undefined))
      return operation;
  }
  return has('BISECT_LOG') ? 'bisect' : undefined;
}
