import { errorCode } from '#base/errors';
import type { Project } from '#base/project/project';
import type { Instance } from '#session/instance';
import { appendToJournal } from '#session/journal/append';
import type { Reason } from '#session/journal/entries';
import { openJournal } from '#session/journal/journal';
import { hasUnsavedWork, instanceState } from '#session/journal/state';
import { consultTranscript } from '#session/transcript/second-witness';
import { type Checkpoint, type CheckpointRequest, saveCheckpoint } from './create.ts';
import { type Facts, gatherFacts } from './gather.ts';

type Automatic = Omit<CheckpointRequest, 'author'> & { unlessUnchanged?: boolean };

/** A hook's checkpoint. Nobody sees it fail, so the failure goes in the journal, for status and the briefing. */
export async function checkpointFromHook(
  project: Project,
  instance: Instance,
  request: Automatic,
): Promise<Checkpoint | undefined> {
  try {
    const facts = await gatherFacts(project, instance, request);
    if (request.unlessUnchanged && isUnchanged(facts)) return undefined;
    return await saveCheckpoint(project, facts, { ...request, author: 'hook' });
  } catch (error) {
    const problem = errorCode(error) ?? project.privacy.reasonFor(error);
    await appendToJournal(project.store, instance, [{ type: 'capture_failed', problem }]);
    throw error;
  }
}

/** For a session that has stopped, or is idle while somebody asks for its work: checkpoints only if there is work to recover that no capsule holds. */
export async function checkpointUnsavedWork(
  project: Project,
  instance: Instance,
  request: Pick<CheckpointRequest, 'late' | 'stream'> & { isIdle?: boolean } = {},
): Promise<Checkpoint | undefined> {
  await consultTranscript(project, instance);
  const journal = openJournal(project.store, instance.sessionId);
  const state = instanceState(journal.state, instance.agentId);
  if (!hasUnsavedWork(state)) return undefined;
  // The hook for the failure may have been killed; whoever comes next still names the true reason.
  const reason: Reason = state.failure?.model_unavailable
    ? 'stop_failure'
    : request.isIdle
      ? 'manual'
      : 'session_end';
  return checkpointFromHook(project, instance, { ...request, reason, journal });
}

/** A checkout that Git could not read may have changed. */
function isUnchanged({ snapshot, digest, state }: Facts): boolean {
  return (snapshot.state === 'known' || snapshot.backend === 'none') && digest === state.checkpoint?.digest;
}
