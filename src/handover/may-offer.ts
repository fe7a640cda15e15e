import type { Project } from '../base/project/project.ts';
import { LAYOUT, streamFile } from '../base/store/layout.ts';
import { Store } from '../base/store/store.ts';
import { streamFromFiles } from '../checkout/stream.ts';

/** False if there is certainly nothing to offer, which can be told without the code that reads capsules. */
export function mayHaveCheckpoints(project: Project): boolean {
  const { store, worktree, settings } = project;
  if (settings.sessions.offer_hours === 0) return false;
  const stream = streamFromFiles(project);
  if (stream === undefined || store.stat(streamFile(store, stream))) return true;
  return new Store(worktree, store.hash).stat(LAYOUT.shared) !== undefined;
}
