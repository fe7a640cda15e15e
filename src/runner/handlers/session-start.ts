import { checkpointAbandonedSessions } from '../../continuation/abandoned.ts';
import { noteClearedSession } from '../../continuation/cleared.ts';
import { offerFor } from '../../continuation/offer.ts';
import { changesWhileAway } from '../../continuation/while-away.ts';
import { checkpointGuidance } from '../../recovery/guidance.ts';
import type { HookContext } from '../context.ts';
import { deliverBriefing } from './deliver-briefing.ts';
import { isBriefingOwed } from './owed-briefing.ts';

export async function onSessionStart(context: HookContext): Promise<void> {
  const { event, project, instance } = context;
  if (event.detail.type !== 'session_start') return;
  const { source } = event.detail;
  if (source === 'compact' || isBriefingOwed(context)) return deliverBriefing(context);
  // A fork has the whole conversation already.
  if (source === 'fork') return context.explain('nothing to say to a fork');
  const text =
    source === 'resume'
      ? await changesWhileAway(project, instance, project.settings.briefing.max_bytes)
      : await greeting(context);
  context.explain(
    text
      ? `told the session: ${source === 'resume' ? 'what changed' : 'an offer or guidance'}`
      : 'nothing to say',
  );
  if (text) context.send({ kind: 'context', text });
}

async function greeting({
  event,
  project,
  instance,
  files,
  attempt,
}: HookContext): Promise<string | undefined> {
  if (!project.store.claim(files.marker('greeted', instance.sessionId))) return undefined;
  if (event.detail.type === 'session_start' && event.detail.source === 'clear')
    await attempt(() => noteClearedSession(project, instance.sessionId));
  await attempt(() => checkpointAbandonedSessions(project, instance.sessionId));
  const offer = await attempt(() => offerFor(project, instance));
  return [offer, checkpointGuidance(project.settings)].filter(Boolean).join('\n\n');
}
