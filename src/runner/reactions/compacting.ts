import { checkpointFromHook } from '#capsule/automatic';
import { vetted } from '#capsule/find';
import { summaryRequest } from '#views/briefing/summary-request';
import type { Reaction } from '../context.ts';

export const onCompacting: Reaction<'compacting'> = {
  async after({ project, instance, explain }) {
    const saved = await checkpointFromHook(project, instance, { reason: 'pre_compact' });
    explain('checkpointed before compaction');
    if (!saved || !project.settings.briefing.steer_summary) return undefined;
    return { kind: 'summary_request', text: summaryRequest((await vetted(project, saved)).capsule.work) };
  },
};
