import type { Project } from '#base/project/project';
import { LAYOUT, streamFile } from '#base/store/layout';
import { Store } from '#base/store/store';
import { streamFromFiles } from '#checkout/stream';

/** False if there is certainly nothing to offer, which can be told without the code that reads capsules. */
export function mayHaveCheckpoints(project: Project): boolean {
  const { store, worktree, settings } = project;
  if (settings.sessions.offer_hours === 0) return false;
  const stream = streamFromFiles(project);
  if (stream === undefined || store.stat(streamFile(store, stream))) return true;
  return new Store(worktree, store.hash).stat(LAYOUT.shared) !== undefined;
}
