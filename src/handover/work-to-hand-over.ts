import type { Project } from '#base/project/project';
import { createCheckpoint } from '#capsule/create';
import { vetted } from '#capsule/find';
import type { StoredCapsule } from '#capsule/read';
import { recentCheckpoints } from '#capsule/stream-index';
import { typist } from '#capsule/typed';
import { currentStream } from '#checkout/stream';
import type { Instance } from '#session/instance';
import { openJournal } from '#session/journal/journal';
import { type ResolvedInstance, resolveInstance, type SessionChoice } from '#session/resolve';
import { checkpointAbandonedSessions } from './abandoned.ts';

/**
 * Checkpoints the session at work. A person who comes after it has ended means the stream's latest work: a
 * checkpoint of their own would be empty, and would hide that work from the next agent.
 */
export async function checkpointForHandoff(
  project: Project,
  choice: SessionChoice,
  message?: string,
): Promise<StoredCapsule> {
  const caller = resolveInstance(project, choice);
  const instance = isAtWorkItself(project, caller) ? caller : ((await latestWorker(project)) ?? caller);
  return createCheckpoint(project, instance, { reason: 'manual', author: typist(), message });
}

function isAtWorkItself({ store }: Project, { source, sessionId }: ResolvedInstance): boolean {
  if (source === 'heartbeat') return openJournal(store, sessionId).state.main.revision > 0;
  return source !== 'operator';
}

async function latestWorker(project: Project): Promise<Instance | undefined> {
  await checkpointAbandonedSessions(project, undefined, { onRequest: true });
  for (const stored of await recentCheckpoints(project, await currentStream(project))) {
    const { capsule, fromRepository } = await vetted(project, stored);
    if (!fromRepository) return { sessionId: capsule.session.session_id, adapterId: capsule.session.adapter };
  }
  return undefined;
}
