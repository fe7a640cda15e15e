import { briefingBytes } from '#base/settings/settings';
import { checkpointAbandonedSessions } from '#handover/abandoned';
import { takeExpectedSession } from '#handover/expected-session';
import { mayHaveCheckpoints } from '#handover/may-offer';
import { checkpointGuidance } from '#views/briefing/guidance';
import type { HookContext, Reaction } from '../context.ts';
import { isBriefingOwed } from './turn.ts';

/** Most sessions start with nothing to be told, so each kind of news loads its own code. */
export const onSessionStart: Reaction<'session_start'> = {
  async after(context, detail) {
    const { explain } = context;
    const { source } = detail;
    if (source === 'compact' || isBriefingOwed(context))
      return (await import('./deliver-briefing.ts')).deliverBriefing(context);
    if (source === 'fork') {
      const { carryOnFromParent } = await import('../../handover/fork.ts');
      // A fork has the whole conversation already, so it is told nothing.
      const isCarriedOn = await carryOnFromParent(context.project, context.adapter, context.event, detail);
      return void explain(
        isCarriedOn ? 'a fork: it carries on from its parent' : 'a fork of no known session',
      );
    }
    const text =
      source === 'resume' ? await whatChanged(context) : await greeting(context, source === 'clear');
    if (!text) return void explain('nothing to say');
    explain(`told the session: ${source === 'resume' ? 'what changed' : 'an offer or guidance'}`);
    return { kind: 'context', text };
  },
};

async function whatChanged({ project, instance }: HookContext): Promise<string | undefined> {
  const { changesWhileAway } = await import('../../handover/while-away.ts');
  return changesWhileAway(project, instance, briefingBytes(project.settings));
}

async function greeting(context: HookContext, followsClear: boolean): Promise<string | undefined> {
  const { project, instance, files, attempt } = context;
  const { sessionId } = instance;
  if (!project.store.claim(files.marker('greeted', sessionId))) return undefined;
  if (followsClear) {
    const { carryOnApprovedPlan } = await import('../../handover/approved-plan.ts');
    // It has been given the plan, and needs no offer of the work that it is doing.
    if (await attempt(() => carryOnApprovedPlan(project, instance)))
      return checkpointGuidance(project.settings);
    const { noteClearedSession } = await import('../../handover/cleared.ts');
    await attempt(() => noteClearedSession(project, sessionId));
  }
  await attempt(() => checkpointAbandonedSessions(project, sessionId));
  return [await attempt(() => offer(context)), checkpointGuidance(project.settings)]
    .filter(Boolean)
    .join('\n\n');
}

async function offer({ project, instance }: HookContext): Promise<string | undefined> {
  if (takeExpectedSession(project, instance.adapterId) || !mayHaveCheckpoints(project)) return undefined;
  return (await import('../../handover/offer.ts')).offerFor(project, instance);
}
