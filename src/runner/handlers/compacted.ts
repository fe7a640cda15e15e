import { readSummary, saveSummary } from '../../capsule/summary.ts';
import { stamped } from '../../journal/append.ts';
import { openJournal } from '../../journal/journal.ts';
import { instanceState } from '../../journal/state.ts';
import { instanceId } from '../../sessions/instance.ts';
import type { HookContext } from '../context.ts';

export async function onCompacted({
  event: { detail },
  adapter,
  project,
  instance,
  files,
  explain,
}: HookContext): Promise<void> {
  if (detail.type !== 'compacted') return;
  const { store, settings } = project;
  if (adapter.briefs === 'first-chance') store.claim(files.marker('briefing-owed', instanceId(instance)));
  store.remove(files.marker('pressure', instanceId(instance)));
  const journal = openJournal(store, instance.sessionId);
  journal.append(stamped(instance, { type: 'compacted' }));

  const { checkpoint, lifecycle } = instanceState(journal.state, instance.agentId);
  // A summary quotes the user's prompts.
  if (!detail.summary || !settings.privacy.record_prompts) return explain('compaction observed');
  const isForThisCompaction =
    checkpoint && lifecycle.phase !== 'degraded' && !readSummary(store, files, checkpoint.generation);
  const generation = isForThisCompaction
    ? checkpoint.generation
    : await checkpointAfterwards(project, instance);
  if (generation) await saveSummary(project, files, generation, detail.summary);
  explain("kept the host's summary");
}

/** With no checkpoint from before the compaction, the summary still needs one to be kept with. */
async function checkpointAfterwards(
  project: HookContext['project'],
  instance: HookContext['instance'],
): Promise<number | undefined> {
  const { checkpointFromHook } = await import('../../capsule/automatic.ts');
  return (await checkpointFromHook(project, instance, { reason: 'post_compact' }))?.capsule.generation;
}
