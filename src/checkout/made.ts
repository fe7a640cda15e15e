import type { Project } from '#base/project/project';
import { git, gitText } from './git.ts';
import { isHandoffDocument } from './own-files.ts';
import { isRecorded } from './snapshot.ts';
import { decodeName, splitRecords } from './status.ts';

const MAX_FILES = 200;

/** Those of some commits that exist here but are on no branch any more, as after a reset or a rebase. */
export async function abandonedCommits(project: Project, commits: string[]): Promise<string[]> {
  const lost = (
    await gitText(project, ['rev-list', '--ignore-missing', ...commits, '--not', '--all', '--'])
  ).split('\n');
  return commits.filter((commit) => lost.some((id) => id.startsWith(commit)));
}

/** The files that some commits changed. A merge has none of its own. */
export async function filesOfCommits(project: Project, commits: string[]): Promise<string[]> {
  const show = ['rev-list', '--no-walk', '--no-merges', '--ignore-missing', ...commits, '--'];
  const found = (await gitText(project, show)).split('\n').filter(Boolean);
  if (found.length === 0) return [];
  const list = [
    'log',
    '--no-walk',
    '--format=',
    '--name-only',
    '--no-renames',

    '-z',
    ...found,
    '--',
  ];
  const names = splitRecords(await git(project, list)).map(decodeName);
  return [...new Set(names)]
    .filter((name) => name !== '' && isRecorded(project, name) && !isHandoffDocument(name))
    .slice(0, MAX_FILES)
    .map(project.privacy.redact);
}

/** The commits of the stash's entries, from `stash@{0}` on. */
export async function stashEntries(project: Project): Promise<string[]> {
  return (await gitText(project, ['stash', 'list', '--format=%H'])).split('\n');
}
