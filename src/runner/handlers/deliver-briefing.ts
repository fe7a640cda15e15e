import { openSession } from '../../capsule/session.ts';
import { briefAfterCompaction } from '../../recovery/after-compaction.ts';
import { instanceId } from '../../session/instance.ts';
import { stamped } from '../../session/journal/append.ts';
import { openJournal } from '../../session/journal/journal.ts';
import { instanceState } from '../../session/journal/state.ts';
import type { HookContext } from '../context.ts';

/** Briefs the agent after a compaction: always on a host that asks once for each, otherwise only once. */
export async function deliverBriefing(context: HookContext): Promise<void> {
  const { project, instance, adapter, files } = context;
  const { store } = project;
  const marker = files.marker('briefing-owed', instanceId(instance));
  const wasOwed = store.stat(marker) !== undefined;
  // A store that cannot be written can still be read.
  const journal =
    (await context.attempt(() => openSession(project, instance))) ?? openJournal(store, instance.sessionId);
  const { compaction } = instanceState(journal.state, instance.agentId).lifecycle;
  const isAsked = context.event.detail.type === 'session_start' && compaction !== 'briefed';
  if (adapter.briefs === 'first-chance' && !wasOwed && !isAsked)
    return context.explain('no briefing: this compaction has had one');

  const { text, problem } = await briefAfterCompaction(project, instance, journal);
  // Claimed last, so that a hook killed before this point leaves the briefing owed.
  if (wasOwed && !store.remove(marker)) return context.explain('no briefing: another hook delivered it');
  if (!context.send({ kind: 'context', text })) return;
  context.explain(problem ? 'briefed, degraded' : 'briefed');
  journal.append(stamped(instance, { type: 'briefed', problem }));
}
