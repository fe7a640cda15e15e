import { existsSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import type { Project } from '#base/project/project';
import { Commit } from '#base/store/fields';
import { STORE_NAME } from '#base/store/store';
import { type Fingerprint, fingerprintFile } from './fingerprint.ts';
import { git } from './git.ts';
import { hasJujutsu, isConflictArtifact } from './jujutsu.ts';
import { isHandoffDocument, isOwnSkill } from './own-files.ts';
import { parseStatus, STATUS_ARGUMENTS, type StatusEntry } from './status.ts';

const ChangedFileSchema = v.object({
  path: v.string(),
  from: v.optional(v.string()),
  status: v.picklist(['modified', 'added', 'deleted', 'renamed', 'untracked', 'conflicted']),
  staged: v.boolean(),
  unstaged: v.boolean(),
  fingerprint: v.optional(v.string()),
  size: v.optional(v.number()),
  mtime: v.optional(v.number()),
  own: v.optional(v.literal(true)),
});

/** Stored whole beside each capsule as its manifest, so that drift is exact however many files are dirty. */
export const KnownSnapshotSchema = v.object({
  state: v.literal('known'),
  backend: v.picklist(['git', 'jj']),
  worktree: v.string(),
  branch: v.nullable(v.string()),
  head: v.nullable(Commit),
  operation: v.optional(v.string()),
  files: v.array(ChangedFileSchema),
});

export type ChangedFile = v.InferOutput<typeof ChangedFileSchema>;
export type KnownSnapshot = v.InferOutput<typeof KnownSnapshotSchema>;
export type Snapshot = KnownSnapshot | { state: 'unknown'; backend: Backend; reason: string };
export type Backend = 'git' | 'jj' | 'none';

const MAX_SUBMODULE_DEPTH = 3;
const OPERATIONS = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply/applying', 'am'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
  ['BISECT_LOG', 'bisect'],
] as const;

/** The checkout now. A failed or slow `git` makes it unknown, never clean. */
export async function takeSnapshot(project: Project): Promise<Snapshot> {
  const { gitDirectory, worktree, privacy } = project;
  const backend = backendOf(project);
  if (!gitDirectory || backend === 'none')
    return { state: 'unknown', backend, reason: 'not a Git repository' };
  try {
    const { branch, head, entries } = parseStatus(await git(project, STATUS_ARGUMENTS));
    const operation = OPERATIONS.find(([marker]) => existsSync(path.join(gitDirectory, marker)))?.[1];
    const recorded = entries.filter((entry) => isRecorded(project, entry.path));
    const files = await describeFiles(project, worktree, recorded, 0);
    return {
      state: 'known',
      backend,
      worktree,
      branch: branch && privacy.redact(branch),
      head,
      ...(operation && { operation }),
      files: backend === 'jj' ? files.map(withoutStaging) : files,
    };
  } catch (error) {
    return { state: 'unknown', backend, reason: privacy.reasonFor(error) };
  }
}

export function backendOf(project: Project): Backend {
  if (!project.gitDirectory) return 'none';
  return hasJujutsu(project) ? 'jj' : 'git';
}

export function isRecorded({ privacy }: Project, file: string): boolean {
  return !file.startsWith(`${STORE_NAME}/`) && !isConflictArtifact(file) && !privacy.excludes(file);
}

async function describeFiles(
  project: Project,
  directory: string,
  entries: StatusEntry[],
  depth: number,
): Promise<ChangedFile[]> {
  const redact = project.privacy.redactorFor(entries.flatMap((entry) => [entry.path, entry.from ?? '']));
  const readUntil = Date.now() + project.subprocessMs() / 2;
  const prefix = Buffer.from(directory + path.sep);
  const files: ChangedFile[] = [];
  for (const { rawPath, isSubmodule, from, ...entry } of entries) {
    const fingerprint =
      isSubmodule && entry.status !== 'deleted'
        ? await fingerprintSubmodule(project, path.join(directory, entry.path), depth)
        : fingerprintFile(project, Buffer.concat([prefix, rawPath]), Date.now() < readUntil);
    files.push({
      ...entry,
      path: redact(entry.path),
      ...(from !== undefined && isRecorded(project, from) && { from: redact(from) }),
      ...fingerprint,
      ...((isHandoffDocument(entry.path) || isOwnSkill(entry.path)) && { own: true }),
    });
  }
  return files;
}

/** A submodule's content is its commit and its own changed files. */
async function fingerprintSubmodule(
  project: Project,
  directory: string,
  depth: number,
): Promise<Fingerprint> {
  if (depth >= MAX_SUBMODULE_DEPTH || !existsSync(path.join(directory, '.git'))) return {};
  const { head, entries } = parseStatus(await git(project, STATUS_ARGUMENTS, directory));
  const files = await describeFiles(project, directory, entries, depth + 1);
  const content = files.map((file) => [file.path, file.status, file.fingerprint ?? [file.size, file.mtime]]);
  return { fingerprint: project.store.hash(JSON.stringify([head, content])) };
}

/** jj has no index, and any jj command may turn an untracked file into one that Git is told to add. */
function withoutStaging(file: ChangedFile): ChangedFile {
  return {
    ...file,
    status: file.status === 'untracked' ? 'added' : file.status,
    staged: false,
    unstaged: false,
  };
}
