import type { Project } from '#base/project/project';
import { abandonedCommits, filesOfCommits, stashEntries } from '#checkout/made';
import type { Work } from '../work.ts';
import type { Effect } from './schema.ts';

/**
 * Holds commits and stashes against the repository. One that is gone is dropped, whoever undid it; a stash says where
 * it is now; and the files of a commit are among the session's, whatever wrote them.
 */
export async function withLiveEffects(
  project: Project,
  work: Work,
): Promise<Pick<Work, 'commands' | 'touched_files'>> {
  const effects = project.gitDirectory ? work.commands.flatMap((command) => command.effects ?? []) : [];
  const commits = effects.flatMap(({ commit }) => commit ?? []);
  // If Git fails, the record stands as it is.
  const [abandoned, committed, stashes] = await Promise.all([
    commits.length > 0 ? abandonedCommits(project, commits).catch(() => undefined) : undefined,
    commits.length > 0 ? filesOfCommits(project, commits).catch(() => []) : [],
    effects.some(({ stash }) => stash) ? stashEntries(project).catch(() => undefined) : undefined,
  ]);
  const standing = ({ now_in: _, ...effect }: Effect): Effect[] => {
    if (effect.commit && abandoned?.includes(effect.commit)) return [];
    if (!effect.stash || !stashes) return [effect];
    const index = stashes.indexOf(effect.stash);
    return index < 0 ? [] : [{ ...effect, now_in: `stash@{${index}}` }];
  };
  return {
    commands: work.commands.flatMap((command) => {
      const left = command.effects?.flatMap(standing);
      return left?.length === 0 ? [] : left ? { ...command, effects: left } : command;
    }),
    touched_files: [...committed.filter((file) => !work.touched_files.includes(file)), ...work.touched_files],
  };
}
