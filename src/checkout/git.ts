import { errorMessage, HarnError } from '#base/errors';
import type { Project } from '#base/project/project';

/** The first whose `git status` takes `--renames`. */
const OLDEST_GIT = [2, 18] as const;

const SAFE_OPTIONS = [
  '--no-optional-locks',
  // Git 2.39's diff rewrites the index even with --no-optional-locks.
  ...['-c', 'diff.autoRefreshIndex=false'],
  // Each of these can name a program to run. Before 2.35, Git would take `false` for a monitor's name.
  ...['-c', 'core.fsmonitor=', '-c', 'log.showSignature=false'],
  ...['-c', 'color.ui=false', '-c', 'i18n.logOutputEncoding=utf-8', '-c', 'diff.relative=false'],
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

/** Starts every `git diff`: no configured program runs, and a huge file's old content is not loaded. */
export const PLAIN_DIFF = [
  '-c',
  'core.bigFileThreshold=8m',
  'diff',
  '--no-ext-diff',
  '--no-textconv',
  '--find-renames',
];

/** All of Git goes through here. It never takes the index lock. */
export async function git(
  project: Project,
  args: string[],
  cwd = project.worktree,
  signal?: AbortSignal,
): Promise<Buffer> {
  try {
    return await run(project, [...SAFE_OPTIONS, ...args], cwd, signal);
  } catch (error) {
    const problem = /unknown option/i.test(errorMessage(error)) && (await gitVersionProblem(project));
    throw problem ? new HarnError('git_too_old', problem) : error;
  }
}

/** Says so if Git is too old. */
export async function gitVersionProblem(project: Project): Promise<string | undefined> {
  const output = await run(project, ['version'], project.worktree).catch(() => '');
  const [version, major, minor] = /(\d+)\.(\d+)[.\d]*/.exec(output.toString()) ?? [];
  const isTooOld = (Number(major) - OLDEST_GIT[0] || Number(minor) - OLDEST_GIT[1]) < 0;
  return isTooOld ? `harn needs Git ${OLDEST_GIT.join('.')} or later, and this is ${version}` : undefined;
}

async function run(project: Project, args: string[], cwd: string, signal?: AbortSignal): Promise<Buffer> {
  const { readFrom } = await import('./subprocess.ts');
  return readFrom('git', args, { cwd, env: ENVIRONMENT, timeoutMs: project.subprocessMs(), signal });
}

export async function gitText(project: Project, args: string[]): Promise<string> {
  return (await git(project, args)).toString().replace(/\n$/, '');
}

/** What to compare with before the first commit. Its id depends on the repository's hash function. */
export function emptyTree(project: Project): Promise<string> {
  return gitText(project, ['hash-object', '-t', 'tree', '--stdin']);
}
