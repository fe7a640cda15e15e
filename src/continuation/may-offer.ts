import { streamFromFiles } from '../checkout/stream.ts';
import type { Project } from '../project/project.ts';
import { LAYOUT, streamFile } from '../store/layout.ts';
import { Store } from '../store/store.ts';

/** False if there is certainly nothing to offer, which can be told without the code that reads capsules. */
export function mayHaveCheckpoints(project: Project): boolean {
  const { store, worktree, settings } = project;
  if (settings.sessions.offer_hours === 0) return false;
  const stream = streamFromFiles(project);
  if (stream === undefined || store.stat(streamFile(store, stream))) return true;
  return new Store(worktree, store.hash).stat(LAYOUT.shared) !== undefined;
}
