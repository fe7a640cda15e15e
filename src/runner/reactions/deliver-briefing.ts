import type { Reply } from '#adapters/adapter';
import { openSession } from '#capsule/session';
import { viewOwnWork } from '#recovery/view';
import { instanceId } from '#session/instance';
import { stamped } from '#session/journal/append';
import { openJournal } from '#session/journal/journal';
import { NO_CHECKPOINT } from '#session/journal/phase';
import { hasUnsavedWork, type InstanceState, instanceState } from '#session/journal/state';
import { describeWriteFault } from '#session/loss';
import { renderOwnBriefing } from '#views/briefing/briefing';
import type { HookContext } from '../context.ts';

/** Briefs the agent after a compaction: always on a host that asks once for each, otherwise only once. */
export async function deliverBriefing(context: HookContext): Promise<Reply | undefined> {
  const { project, instance, adapter, event, files, attempt, explain } = context;
  const { store } = project;
  if (!context.takesContext()) return undefined;
  const marker = files.marker('briefing-owed', instanceId(instance));
  const wasOwed = store.stat(marker) !== undefined;
  // A store that cannot be written can still be read.
  const journal =
    (await attempt(() => openSession(project, instance))) ?? openJournal(store, instance.sessionId);
  const state = instanceState(journal.state, instance.agentId);
  const isAsked = event.detail.type === 'session_start' && state.lifecycle.compaction !== 'briefed';
  if (adapter.briefs === 'first-chance' && !wasOwed && !isAsked)
    return void explain('no briefing: this compaction has had one');

  const view = await viewOwnWork(project, instance, journal);
  // The marker says that the briefing went out in a request that the host did not store. When it is repeated, the
  // work done since then is no fault of the checkpoint's.
  const shown = files.marker('briefing-shown', instanceId(instance));
  const isRepeat = adapter.fleetingEvent !== undefined && store.stat(shown) !== undefined;
  const problem =
    view.problem ??
    (isRepeat
      ? (state.lifecycle.degraded_reason ?? undefined)
      : captureProblem(state, view.checkpoint !== undefined));
  const loss =
    [view.loss ?? [], describeWriteFault(store, instance.sessionId) ?? []].flat().join('; ') || undefined;
  const text = renderOwnBriefing({ ...view, problem, loss }, project.settings);
  // Claimed last, so that a hook killed before this point leaves the briefing owed.
  if (event.name === adapter.fleetingEvent) await attempt(() => store.claim(shown));
  // A marker that cannot be removed must not brief the agent again at every tool call.
  else if (wasOwed && !((await attempt(() => store.remove(marker))) ?? isAsked))
    return void explain('no briefing: another hook delivered it');
  explain((problem ?? loss) ? 'briefed, degraded' : 'briefed');
  if (!isRepeat)
    await attempt(() => journal.append(stamped(instance, { type: 'briefed', problem: problem ?? loss })));
  return { kind: 'context', text };
}

function captureProblem(state: InstanceState, hasCheckpoint: boolean): string | undefined {
  const { degraded_reason, compaction } = state.lifecycle;
  const isCurrent =
    hasCheckpoint && (compaction === 'saved' || compaction === 'briefed' || !hasUnsavedWork(state));
  return degraded_reason ?? (isCurrent ? undefined : NO_CHECKPOINT);
}
