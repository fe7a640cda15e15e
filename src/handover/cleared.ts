import type { Project } from '#base/project/project';
import { listHeartbeats, readHeartbeat, refreshHeartbeat } from '#session/heartbeat';
import { openJournal } from '#session/journal/journal';

/**
 * A host may report a cleared session's end a minute after its successor starts, and names no link between them.
 * It is the idle session last heard from in the same process. Its next event, if it has one, undoes the mark.
 */
export function noteClearedSession({ store, worktree }: Project, successorId: string): void {
  const pid = readHeartbeat(store, successorId)?.host_pid;
  if (!pid) return;
  const cleared = listHeartbeats(store).find(
    (beat) =>
      beat.host_pid === pid &&
      beat.worktree === worktree &&
      beat.session_id !== successorId &&
      openJournal(store, beat.session_id).state.main.requests.at(-1)?.status !== 'open',
  );
  if (!cleared) return;
  const { session_id, adapter } = cleared;
  refreshHeartbeat(store, { session_id, adapter, worktree, stalled: true });
}
