import { statSync } from 'node:fs';
import path from 'node:path';
import { locate } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { currentStream } from '#checkout/stream';

/** The stream that a session ended on. Some hosts note the branch only at the start, or never. */
export async function streamAtEnd(
  project: Project,
  { worktree, branch, endedAt }: { worktree: string; branch: string | undefined; endedAt: number },
): Promise<string> {
  const there = worktree === project.worktree ? project : { ...project, ...locate(worktree) };
  // Git rewrites HEAD when the branch is changed, and not for a commit.
  const head =
    there.gitDirectory && statSync(path.join(there.gitDirectory, 'HEAD'), { throwIfNoEntry: false });
  const hasMovedOn = head && head.mtimeMs > endedAt;
  const isByBranch = !process.env.HARN_STREAM && !project.settings.stream;
  return currentStream(there, hasMovedOn && isByBranch ? branch : undefined);
}
