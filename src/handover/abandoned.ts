import { currentWorktree } from '#base/project/locate';
import { type Project, projectAt } from '#base/project/project';
import type { StoredCapsule } from '#capsule/read';
import { streamFromFiles } from '#checkout/stream';
import type { PieceOfWork } from '#recovery/work/piece';
import {
  type Heartbeat,
  isAtWork,
  isHostRunning,
  isLive,
  listHeartbeats,
  readHeartbeat,
  removeHeartbeat,
} from '#session/heartbeat';
import { departuresFrom } from '#session/whereabouts';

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
  const { store, worktree } = project;
  const departed = departuresFrom(store, streamFromFiles(project) ?? '');
  const others = listHeartbeats(store).filter(
    (beat) =>
      beat.session_id !== exceptSessionId &&
      (currentWorktree(project, beat.worktree) === worktree || departed.has(store.hash(beat.session_id))),
  );
  const stopped: Heartbeat[] = [];
  for (const beat of others) {
    if (!isAtWork(project, beat) || (onRequest && !(await isInMidTurn(project, beat)))) stopped.push(beat);
  }
  // Oldest first, so that each supersedes the one before it.
  for (const beat of stopped.slice(0, MAX_AT_ONCE).reverse()) {
    await checkpointLate(project, beat);
    if (!isLive(project, beat)) removeHeartbeat(store, beat.session_id);
  }
}

/** A checkpoint that holds all of the work, made now if there is none. */
export async function checkpointOf(
  work: PieceOfWork,
  warn: (problem: string) => void,
): Promise<StoredCapsule | undefined> {
  const { project, sessionId, adapterId, worktree } = work;
  if (work.importNow) return work.importNow(warn);
  if (!work.isUnsaved) return work.checkpoint;
  const beat = readHeartbeat(project.store, sessionId);
  if (beat) return (await checkpointLate(project, beat)) ?? work.checkpoint;
  const { checkpointUnsavedWork } = await import('../capsule/automatic.ts');
  const saved = await checkpointUnsavedWork(
    await projectAt(project, worktree),
    { sessionId, adapterId },
    { late: true },
  );
  return saved ?? work.checkpoint;
}

async function checkpointLate(project: Project, beat: Heartbeat): Promise<StoredCapsule | undefined> {
  const { checkpointUnsavedWork } = await import('../capsule/automatic.ts');
  return checkpointUnsavedWork(
    await projectAt(project, beat.worktree),
    { sessionId: beat.session_id, adapterId: beat.adapter },
    {
      late: true,
      stream: beat.stream,
      isIdle: isAtWork(project, beat) || (!beat.stalled && isHostRunning(beat)),
    },
  );
}

async function isInMidTurn({ store }: Project, beat: Heartbeat): Promise<boolean> {
  if (isHostRunning(beat) !== true) return false;
  const { openJournal } = await import('../session/journal/journal.ts');
  return openJournal(store, beat.session_id).state.main.requests.at(-1)?.status === 'open';
}
