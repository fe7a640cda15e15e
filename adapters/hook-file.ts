import path from 'node:path';
import type { Location } from '#base/project/locate';
import { homeDirectory } from '#base/settings/home';
import type { Adapter } from './adapter.ts';

/** Whether hooks are wired for one project or, with `--global`, for the user. */
export type Scope = 'project' | 'user';

/** Which of a host's files an entry stands in. The host runs the entries of all of them. */
export const SOURCES = ['project', 'user', 'team'] as const;
export type Source = (typeof SOURCES)[number];

/** Where a running hook's entry comes from. */
export const ORIGINS = [...SOURCES, 'plugin'] as const;
export type Origin = (typeof ORIGINS)[number];

export function hookSettingsFile({ hookFile }: Adapter, source: Source, location: Location): string {
  if (source === 'user') return hookFile.user(homeDirectory(), process.env);
  if (source === 'team' && hookFile.team) return path.join(location.worktree, hookFile.team);
  // A bare repository's store is inside its Git directory, where no host looks.
  const isBare = location.gitDirectory?.startsWith(path.join(location.root, 'worktrees') + path.sep);
  return path.join(
    hookFile.sharedByWorktrees && !isBare ? location.root : location.worktree,
    hookFile.project,
  );
}
