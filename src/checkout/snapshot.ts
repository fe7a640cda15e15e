import { existsSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import type { Project } from '#base/project/project';
import { Commit } from '#base/store/fields';
import { entry } from '#base/store/files';
import { STORE_NAME } from '#base/store/store';
import { type Fingerprint, fingerprintFile } from './fingerprint.ts';
import { git } from './git.ts';
import { hasJujutsu, isConflictArtifact } from './jujutsu.ts';
import { operationInProgress } from './operation.ts';
import { isHandoffDocument, isOwnSkill } from './own-files.ts';
import { parseStatus, STATUS_ARGUMENTS, type Status, type StatusEntry, untrackedEntry } from './status.ts';
import { listUntracked, type Untracked } from './untracked.ts';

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
  unlisted: v.optional(v.literal(true)),
});

/** Stored whole beside each capsule as its manifest, so that drift is exact where the capsule cuts its lists. */
export const KnownSnapshotSchema = v.object({
  state: v.literal('known'),
  backend: v.picklist(['git', 'jj']),
  worktree: v.string(),
  branch: v.nullable(v.string()),
  head: v.nullable(Commit),
  operation: v.optional(v.string()),
  files: v.array(ChangedFileSchema),
});

/** A live snapshot's untracked names, before exclusion and redaction. JSON leaves out a symbol, so they are never stored. */
export const UNTRACKED = Symbol.for('harn.untracked');

export type ChangedFile = v.InferOutput<typeof ChangedFileSchema>;
export type KnownSnapshot = v.InferOutput<typeof KnownSnapshotSchema> & { [UNTRACKED]?: Untracked };
export type Snapshot = KnownSnapshot | { state: 'unknown'; backend: Backend; reason: string };
export type Backend = 'git' | 'jj' | 'none';

const MAX_SUBMODULE_DEPTH = 3;

/** The checkout now. A failed or slow `git` makes it unknown, never clean. */
export async function takeSnapshot(project: Project): Promise<Snapshot> {
  const { gitDirectory, worktree, privacy } = project;
  const backend = backendOf(project);
  if (!gitDirectory || backend === 'none')
    return { state: 'unknown', backend, reason: 'not a Git repository' };
  try {
    const { branch, head, entries, untracked } = await readStatus(project, worktree);
    const operation = await operationInProgress(project, gitDirectory);
    // A pattern for all that is in a folder does not match the folder itself.
    const recorded = entries.filter(({ path, unlisted }) =>
      isRecorded(project, unlisted ? path.replace(/^\.\/$|(?<=\/)$/, '*') : path),
    );
    const files = await describeFiles(project, worktree, recorded, 0);
    return {
      state: 'known',
      backend,
      worktree,
      branch: branch && privacy.redact(branch),
      head,
      ...(operation && { operation }),
      [UNTRACKED]: untracked,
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

async function readStatus(
  project: Project,
  directory: string,
): Promise<Omit<Status, 'untracked'> & { untracked: Untracked }> {
  const { entries, untracked, ...position } = parseStatus(await git(project, STATUS_ARGUMENTS, directory));
  // Git does not mention a folder that stands where a tracked file was.
  const replacements = entries
    .filter(({ status, path: file }) => status === 'deleted' && entry(directory, file)?.isDirectory())
    .map(({ rawPath }) => `${rawPath.toString('latin1')}/`);
  const { files, unlisted } = await listUntracked(project, directory, untracked.concat(replacements));
  const standIns = unlisted.map((name): StatusEntry => ({ ...untrackedEntry(name), unlisted: true }));
  return {
    ...position,
    untracked: { files, unlisted },
    entries: entries.concat(files.map(untrackedEntry), standIns),
  };
}

async function describeFiles(
  project: Project,
  directory: string,
  entries: StatusEntry[],
  depth: number,
): Promise<ChangedFile[]> {
  const redact = project.privacy.redactorFor(entries.flatMap((each) => [each.path, each.from ?? '']));
  const readUntil = Date.now() + project.subprocessMs() / 2;
  const prefix = Buffer.from(directory + path.sep);
  const files: ChangedFile[] = [];
  for (const { rawPath, isSubmodule, from, ...each } of entries) {
    const fingerprint =
      isSubmodule && each.status !== 'deleted'
        ? await fingerprintSubmodule(project, path.join(directory, each.path), depth)
        : fingerprintFile(project, Buffer.concat([prefix, rawPath]), Date.now() < readUntil);
    // A host's sandbox hides files behind /dev/null, also ones that do not exist.
    if (fingerprint === 'device') continue;
    files.push({
      ...each,
      path: redact(each.path),
      ...(from !== undefined && isRecorded(project, from) && { from: redact(from) }),
      ...fingerprint,
      ...((isHandoffDocument(each.path) || isOwnSkill(each.path)) && { own: true }),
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
  const { head, entries } = await readStatus(project, directory);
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
