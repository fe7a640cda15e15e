import type { Project } from '#base/project/project';

const SAFE_OPTIONS = [
  '--no-optional-locks',
  // Git 2.39's diff rewrites the index even with --no-optional-locks.
  ...['-c', 'diff.autoRefreshIndex=false'],
  // Each of these can name a program to run.
  ...['-c', 'core.fsmonitor=false', '-c', 'log.showSignature=false'],
  ...['-c', 'color.ui=false', '-c', 'i18n.logOutputEncoding=utf-8'],
];

/** A hook may run inside a Git hook or alias, whose variables point at another repository or index. */
const ENVIRONMENT = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_LITERAL_PATHSPECS: undefined,
  GIT_NO_LAZY_FETCH: '1',
  GIT_TERMINAL_PROMPT: '0',
  LC_ALL: 'C',
};

/** Flags for every `git diff`: no configured program runs, and paths start at the top. */
export const PLAIN_DIFF = ['--no-ext-diff', '--no-textconv', '--no-relative', '--find-renames'];

/** All of Git goes through here. It never takes the index lock. */
export async function git(project: Project, args: string[], cwd = project.worktree): Promise<Buffer> {
  const { readFrom } = await import('./subprocess.ts');
  return readFrom('git', [...SAFE_OPTIONS, ...args], {
    cwd,
    env: ENVIRONMENT,
    timeoutMs: project.subprocessMs(),
  });
}

export async function gitText(project: Project, args: string[]): Promise<string> {
  return (await git(project, args)).toString().replace(/\n$/, '');
}

/** What to compare with before the first commit. Its id depends on the repository's hash function. */
export function emptyTree(project: Project): Promise<string> {
  return gitText(project, ['hash-object', '-t', 'tree', '--stdin']);
}
