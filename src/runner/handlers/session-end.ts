import { checkpointUnsavedWork } from '../../capsule/automatic.ts';
import { pruneALittle } from '../../cleanup/sweep.ts';
import { removeHeartbeat } from '../../session/heartbeat.ts';
import type { HookContext } from '../context.ts';

export async function onSessionEnd(context: HookContext): Promise<void> {
  const { project, attempt, explain } = context;
  // A full disk fails this step, and is the best reason to go on and prune.
  await attempt(() => closeSession(context));
  explain(await pruneALittle(project));
}

async function closeSession({ project, instance, record, explain }: HookContext): Promise<void> {
  await record({ type: 'session_end' });
  const saved = await checkpointUnsavedWork(project, instance);
  explain(saved ? 'checkpointed at the end of the session' : 'no checkpoint: no unsaved work');
  // Last: if this hook is killed first, the heartbeat tells the next session to finish the job.
  removeHeartbeat(project.store, instance.sessionId);
}
