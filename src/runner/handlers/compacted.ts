import { readSummary, saveSummary } from '../../capsule/summary.ts';
import { pruneALittle } from '../../cleanup/sweep.ts';
import { instanceId } from '../../session/instance.ts';
import { stamped } from '../../session/journal/append.ts';
import { openJournal } from '../../session/journal/journal.ts';
import { type InstanceState, instanceState } from '../../session/journal/state.ts';
import type { HookContext } from '../context.ts';

export async function onCompacted(context: HookContext): Promise<void> {
  const { event, adapter, project, instance, files, explain } = context;
  if (event.detail.type !== 'compacted') return;
  const { store, settings } = project;
  if (adapter.briefs === 'first-chance') store.claim(files.marker('briefing-owed', instanceId(instance)));
  store.remove(files.marker('pressure', instanceId(instance)));
  const journal = openJournal(store, instance.sessionId);
  journal.append(stamped(instance, { type: 'compacted' }));
  explain('compaction observed');

  const { summary } = event.detail;
  // A summary quotes the user's prompts and what commands printed.
  if (summary && settings.privacy.record_prompts && settings.privacy.record_output) {
    await keepSummary(context, instanceState(journal.state, instance.agentId), summary);
  }
  explain(await pruneALittle(project));
}

async function keepSummary(
  { project, instance, files }: HookContext,
  { checkpoint, lifecycle }: InstanceState,
  summary: string,
): Promise<void> {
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
