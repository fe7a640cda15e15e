import type { HookContext } from '../context.ts';

export async function onModelOutcome(context: HookContext): Promise<void> {
  const { event, project, instance, record, explain } = context;
  const { detail } = event;
  if (detail.type === 'model_response' && context.wasStalled) await record({ type: 'model_response' });
  if (detail.type !== 'failure') return;
  // Recorded before anything loads: the host may kill this hook within 130 ms, and the journal is enough for
  // the end of the session, or the next one, to make the checkpoint.
  await record({
    type: 'failure',
    cause: project.privacy.redact(detail.cause),
    model_unavailable: detail.modelUnavailable,
  });
  if (!detail.modelUnavailable || instance.agentId) return explain('no checkpoint: the session can go on');
  const { checkpointUnsavedWork } = await import('../../capsule/automatic.ts');
  const saved = await checkpointUnsavedWork(project, instance);
  explain(saved ? 'checkpointed: the model is unavailable' : 'no checkpoint: no unsaved work');
}
