import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Project } from '#base/project/project';
import { gitText } from './git.ts';

const MAX_ANCESTORS = 2000;
const MAX_JJ_MS = 2000;
const TRUNKS = ['main', 'master', 'trunk'];
const READ_ONLY = [
  // No snapshot of the working copy, and no merging of concurrent operations.
  ...['--ignore-working-copy', '--at-operation=@'],
  ...['--no-pager', '--color=never'],
  // A repository's template alias could ask for a signature, and so run the program that it names.
  ...['gpg', 'gpgsm', 'ssh'].map((backend) => `--config=signing.backends.${backend}.program="false"`),
];
const COMMIT_TEMPLATE =
  'parents.map(|c| c.commit_id()).join(" ") ++ "\\n" ++ local_bookmarks.map(|b| b.name()).join("\\n")';

export function hasJujutsu({ worktree }: Project): boolean {
  return existsSync(path.join(worktree, '.jj'));
}

/** jj keeps a conflict's sides in the Git commit but never on disk, so Git sees them as deleted files. */
export function isConflictArtifact(file: string): boolean {
  return /^(?:\.jjconflict-(?:base|side)-\d+\/|JJ-CONFLICT-README$)/.test(file);
}

/**
 * The bookmark on the working-copy commit, else on its nearest first-parent ancestor. Git has every bookmark as a
 * branch and that commit's parent as HEAD, so only the first case needs jj.
 */
export async function nearestBookmark(project: Project): Promise<string | undefined> {
  const [workingCopy, ancestors] = await Promise.all([
    readCommit(project, '@').catch(() => undefined),
    readAncestors(project).catch(() => []),
  ]);
  // After `git switch`, jj's record is out of date until its next command.
  const isCurrent = ancestors[0] === undefined || workingCopy?.parent === ancestors[0].commit;
  const commits = workingCopy && isCurrent ? [workingCopy, ...ancestors] : ancestors;
  const names = commits.find(({ bookmarks }) => bookmarks.length > 0)?.bookmarks.sort() ?? [];
  // A bookmark that shares its commit with the trunk was made for new work.
  return names.find((name) => !TRUNKS.includes(name)) ?? names[0];
}

/** Whether this is a workspace that `jj workspace add` made inside the repository. Git knows nothing of it. */
export function isWorkspace({ gitDirectory, root, worktree }: Project): boolean {
  return !gitDirectory && root !== worktree;
}

/** A workspace's nearest bookmark. Every workspace starts from the trunk, so there it goes by its folder's name. */
export async function workspaceStream(project: Project): Promise<string> {
  const nearest = await readCommit(project, 'latest(heads(::@ & bookmarks()))').catch(() => undefined);
  return (
    nearest?.bookmarks.sort().find((name) => !TRUNKS.includes(name)) ??
    `workspace-${path.basename(project.worktree)}`
  );
}

async function readCommit(
  project: Project,
  revision: string,
): Promise<{ parent: string | undefined; bookmarks: string[] }> {
  const { readFrom } = await import('./subprocess.ts');
  const output = await readFrom(
    'jj',
    ['log', ...READ_ONLY, '--no-graph', '-r', revision, '-T', COMMIT_TEMPLATE],
    {
      cwd: project.worktree,
      env: {},
      timeoutMs: Math.min(MAX_JJ_MS, project.subprocessMs()),
    },
  );
  const [parents = '', ...names] = output.toString().split('\n');
  // jj quotes a name that its revsets could not take bare. Git allows no backslash, so only quotes are escaped.
  const bookmarks = names
    .filter(Boolean)
    .map((name) => name.replace(/^"(.*)"$/, '$1').replaceAll('\\"', '"'));
  return { parent: parents.split(' ')[0], bookmarks };
}

/** HEAD first. */
async function readAncestors(project: Project): Promise<{ commit: string; bookmarks: string[] }[]> {
  const log = await gitText(project, [
    'log',
    '--first-parent',
    `--max-count=${MAX_ANCESTORS}`,
    '--decorate=short',
    '--decorate-refs=refs/heads/',
    '--format=%H, %D',
    'HEAD',
    '--',
  ]);
  return log.split('\n').map((line) => {
    const [commit = '', ...bookmarks] = line.split(', ').filter(Boolean);
    return { commit, bookmarks };
  });
}
