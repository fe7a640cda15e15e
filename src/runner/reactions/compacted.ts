import { readSummary, saveSummary } from '#capsule/summary';
import { pruneALittle } from '#cleanup/sweep';
import { instanceId } from '#session/instance';
import { openJournal } from '#session/journal/journal';
import { instanceState } from '#session/journal/state';
import type { HookContext, Reaction } from '../context.ts';

export const onCompacted: Reaction<'compacted'> = {
  async before({ adapter, project: { store }, instance, files }) {
    if (adapter.briefs === 'first-chance') store.claim(files.marker('briefing-owed', instanceId(instance)));
    if (adapter.fleetingEvent) store.remove(files.marker('briefing-shown', instanceId(instance)));
    return void store.remove(files.marker('pressure', instanceId(instance)));
  },
  async after(context, { summary }) {
    const { project, explain } = context;
    const { record_prompts, record_output } = project.settings.privacy;
    explain('compaction observed');
    // A summary quotes the user's prompts and what commands printed.
    if (summary && record_prompts && record_output) await keepSummary(context, summary);
    return void explain(await pruneALittle(project));
  },
};

async function keepSummary({ project, instance, files }: HookContext, summary: string): Promise<void> {
  const { checkpoint, lifecycle } = instanceState(
    openJournal(project.store, instance.sessionId).state,
    instance.agentId,
  );
  if (
    checkpoint &&
    lifecycle.phase !== 'degraded' &&
    !readSummary(project.store, files, checkpoint.generation)
  ) {
    return saveSummary(project, files, checkpoint.generation, summary);
  }
  // With no checkpoint from before this compaction, the summary still needs one to be kept with.
  const { checkpointFromHook } = await import('../../capsule/automatic.ts');
  const saved = await checkpointFromHook(project, instance, { reason: 'post_compact' });
  if (saved) await saveSummary(project, files, saved.capsule.generation, summary);
}
