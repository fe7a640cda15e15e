import { checkpointUnsavedWork } from '../../capsule/automatic.ts';
import { removeHeartbeat } from '../../sessions/heartbeat.ts';
import type { HookContext } from '../context.ts';

export async function onSessionEnd({ project, instance, record, explain }: HookContext): Promise<void> {
  await record({ type: 'session_end' });
  const saved = await checkpointUnsavedWork(project, instance);
  explain(saved ? 'checkpointed at the end of the session' : 'no checkpoint: no unsaved work');
  // Last: if this hook is killed first, the heartbeat tells the next session to finish the job.
  removeHeartbeat(project.store, instance.sessionId);
}
