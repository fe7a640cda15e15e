import { checkpointFromHook } from '../../capsule/automatic.ts';
import { vetted } from '../../capsule/find.ts';
import { summaryRequest } from '../../views/briefing/summary-request.ts';
import type { HookContext } from '../context.ts';

export async function onCompacting({ project, instance, record, send, explain }: HookContext): Promise<void> {
  await record({ type: 'compacting' });
  const saved = await checkpointFromHook(project, instance, { reason: 'pre_compact' });
  explain('checkpointed before compaction');
  if (saved && project.settings.briefing.steer_summary) {
    send({ kind: 'summary_request', text: summaryRequest((await vetted(project, saved)).capsule.work) });
  }
}
