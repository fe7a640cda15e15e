import path from 'node:path';
import type { Adapter } from '../../adapters/adapter.ts';
import { homeDirectory } from '../config/home.ts';
import type { Location } from './locate.ts';

/** Whether hooks are wired for one project or, with `--global`, for the user. */
export type Scope = 'project' | 'user';

export function hookSettingsFile({ wiring }: Adapter, scope: Scope, location: Location): string {
  if (scope === 'user') return wiring.userFile(homeDirectory(), process.env);
  // A bare repository's store is inside its Git directory, where no host looks.
  const isBare = location.gitDirectory?.startsWith(path.join(location.root, 'worktrees') + path.sep);
  return path.join(
    wiring.sharedByWorktrees && !isBare ? location.root : location.worktree,
    wiring.projectFile,
  );
}
