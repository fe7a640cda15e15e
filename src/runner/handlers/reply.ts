import { replyEntry } from '../../session/record/text.ts';
import type { HookContext } from '../context.ts';

export async function onReply({
  event: { detail },
  project,
  instance,
  record,
  explain,
}: HookContext): Promise<void> {
  if (detail.type !== 'reply') return;
  await record(replyEntry(project, detail.text));
  if (!project.settings.checkpoints.on_stop) return;
  const { checkpointFromHook } = await import('../../capsule/automatic.ts');
  const saved = await checkpointFromHook(project, instance, { reason: 'stop', unlessUnchanged: true });
  explain(saved ? 'checkpointed after the reply' : 'no checkpoint: nothing changed');
}
