import path from 'node:path';
import * as v from 'valibot';
import { readGitFile } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { Commit, Hashed } from '#base/store/fields';
import { LAYOUT } from '#base/store/layout';

/** The checkout at one moment, as far as that can be noted without a process or a walk of the tree. */
export const TreeMarkSchema = v.object({
  worktree: Hashed,
  /** By the file system's clock, which files' change times come from, and which lags the process's. */
  time: v.number(),
  /** The clock minus the time since boot. It falls only when the clock is set back. */
  clock_offset: v.number(),
  head: v.optional(Commit),
});

export type TreeMark = v.InferOutput<typeof TreeMarkSchema>;

const CLOCK_TOLERANCE_MS = 50;
const OBJECT_ID = /^[0-9a-f]{40,64}$/;

export function markTree(project: Project): TreeMark | undefined {
  const { store, worktree } = project;
  store.touch(LAYOUT.mark);
  const time = store.stat(LAYOUT.mark)?.ctimeMs;
  // The clock is read first here and last below, so that a pause between the two never looks like a step back.
  const clock_offset = Math.floor(Date.now() - sinceBoot());
  return time === undefined
    ? undefined
    : { worktree: store.hash(worktree), time, clock_offset, head: readRef(project, 'HEAD') };
}

/** If it has, a later change may have an earlier time than the mark. */
export function hasClockSteppedBack({ time, clock_offset }: TreeMark): boolean {
  const offset = -sinceBoot() + Date.now();
  return offset < clock_offset - CLOCK_TOLERANCE_MS || time > Date.now() + CLOCK_TOLERANCE_MS;
}

/** The commit that a ref names, if it has a file of its own, as every ref has once it has moved. */
export function readRef(project: Project, ref: string): string | undefined {
  const file = refFile(project, ref);
  const content = (file && readGitFile(file)) ?? '';
  const branch = ref === 'HEAD' && /^ref: (refs\/.+)$/.exec(content)?.[1];
  return branch ? readRef(project, branch) : OBJECT_ID.exec(content)?.[0];
}

export function refFile({ gitDirectory }: Project, ref: string): string | undefined {
  if (!gitDirectory) return undefined;
  const common = ref === 'HEAD' ? '.' : (readGitFile(path.join(gitDirectory, 'commondir')) ?? '.');
  return path.resolve(gitDirectory, common, ref);
}

function sinceBoot(): number {
  return Number(process.hrtime.bigint() / 1_000_000n);
}
