import path from 'node:path';
import { readGitFile } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { clip } from '#base/text/clip';
import { gitText } from './git.ts';
import { hasJujutsu, isWorkspace, nearestBookmark, workspaceStream } from './jujutsu.ts';

const DEFAULT_STREAM = 'default';
const MAX_STREAM_BYTES = 400;

/** The line of work: the override, else the nearest bookmark or the branch, else the detached commit, else `default`. */
export async function currentStream(project: Project, override?: string): Promise<string> {
  return streamFromFiles(project, override) ?? streamName(project, await streamFromSubprocess(project));
}

/** The same without starting a process; undefined where that takes one. */
export function streamFromFiles(project: Project, override?: string): string | undefined {
  const chosen = override || process.env.HARN_STREAM || project.settings.stream;
  if (chosen) return streamName(project, chosen);
  if (!project.gitDirectory) return isWorkspace(project) ? undefined : DEFAULT_STREAM;
  if (hasJujutsu(project)) return undefined;
  const head = readGitFile(path.join(project.gitDirectory, 'HEAD')) ?? '';
  const branch = /^ref: refs\/heads\/(.+)$/.exec(head)?.[1] ?? rebasedBranch(project.gitDirectory);
  // A reftable repository keeps a placeholder in HEAD.
  if (branch) return branch === '.invalid' ? undefined : streamName(project, branch);
  return /^[0-9a-f]{40,64}$/.test(head) ? detachedStream(head) : undefined;
}

/** A rebase detaches HEAD, but the work still belongs to its branch. */
function rebasedBranch(gitDirectory: string): string | undefined {
  const ref = ['rebase-merge', 'rebase-apply'].map((folder) =>
    readGitFile(path.join(gitDirectory, folder, 'head-name')),
  );
  return /^refs\/heads\/(.+)$/.exec(ref.find(Boolean) ?? '')?.[1];
}

async function streamFromSubprocess(project: Project): Promise<string> {
  if (isWorkspace(project)) return workspaceStream(project);
  const bookmark = hasJujutsu(project) && (await nearestBookmark(project));
  if (bookmark) return bookmark;
  try {
    const branch = await gitText(project, ['symbolic-ref', '--quiet', 'HEAD']).catch(() => '');
    return (
      /^refs\/heads\/(.+)/.exec(branch)?.[1] ?? detachedStream(await gitText(project, ['rev-parse', 'HEAD']))
    );
  } catch {
    return DEFAULT_STREAM;
  }
}

export function detachedStream(commit: string): string {
  return `detached-${commit.slice(0, 12)}`;
}

/** A name that had to be redacted or cut gets its hash, so that two branches never share a stream. */
function streamName({ privacy, store }: Project, name: string): string {
  const safe = clip(privacy.redact(name), MAX_STREAM_BYTES);
  return safe === name ? name : `${safe}-${store.hash(name)}`;
}
