import { projectsAbove } from '#base/project/above';
import type { Project } from '#base/project/project';
import { LAYOUT } from '#base/store/layout';
import { Store } from '#base/store/store';

/** False if there is certainly nothing to offer, which can be told without the code that reads capsules. */
export function mayHaveCheckpoints(project: Project): boolean {
  const { store, worktree, settings } = project;
  if (settings.sessions.offer_hours === 0) return false;
  return (
    store.stat(LAYOUT.streams) !== undefined ||
    new Store(worktree).stat(LAYOUT.shared) !== undefined ||
    projectsAbove(project).length > 0
  );
}
