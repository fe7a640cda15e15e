import path from 'node:path';
import type { Location } from '#base/project/locate';
import { homeDirectory } from '#base/settings/home';
import type { Adapter } from './adapter.ts';

/** Whether hooks are wired for one project or, with `--global`, for the user. */
export type Scope = 'project' | 'user';

export function hookSettingsFile({ hookFile }: Adapter, scope: Scope, location: Location): string {
  if (scope === 'user') return hookFile.user(homeDirectory(), process.env);
  // A bare repository's store is inside its Git directory, where no host looks.
  const isBare = location.gitDirectory?.startsWith(path.join(location.root, 'worktrees') + path.sep);
  return path.join(
    hookFile.sharedByWorktrees && !isBare ? location.root : location.worktree,
    hookFile.project,
  );
}
