import type { Project } from '#base/project/project';
import {
  type Heartbeat,
  isAtWork,
  isHostRunning,
  isLive,
  listHeartbeats,
  removeHeartbeat,
} from '#session/heartbeat';

const MAX_AT_ONCE = 3;

/**
 * Checkpoints, from their journals, this worktree's sessions that stopped without a word. With `onRequest`, also
 * those that are merely not known to be in mid-turn: somebody has asked for their work, and a checkpoint harms nothing.
 */
export async function checkpointAbandonedSessions(
  project: Project,
  exceptSessionId: string | undefined,
  { onRequest = false } = {},
): Promise<void> {
  const others = listHeartbeats(project.store).filter(
    (beat) => beat.worktree === project.worktree && beat.session_id !== exceptSessionId,
  );
  const stopped: Heartbeat[] = [];
  for (const beat of others) {
    if (!isAtWork(project, beat) || (onRequest && !(await isInMidTurn(project, beat)))) stopped.push(beat);
  }
  // Oldest first, so that each supersedes the one before it.
  for (const beat of stopped.slice(0, MAX_AT_ONCE).reverse()) {
    const { checkpointUnsavedWork } = await import('../capsule/automatic.ts');
    await checkpointUnsavedWork(
      project,
      { sessionId: beat.session_id, adapterId: beat.adapter },
      {
        late: true,
        stream: beat.stream,
        isIdle: isAtWork(project, beat) || (!beat.stalled && isHostRunning(beat)),
      },
    );
    if (!isLive(project, beat)) removeHeartbeat(project.store, beat.session_id);
  }
}

async function isInMidTurn({ store }: Project, beat: Heartbeat): Promise<boolean> {
  if (isHostRunning(beat) !== true) return false;
  const { openJournal } = await import('../session/journal/journal.ts');
  return openJournal(store, beat.session_id).state.main.requests.at(-1)?.status === 'open';
}
