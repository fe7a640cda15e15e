import type { Project } from '#base/project/project';
import { HOUR_MS } from '#base/text/format';
import { vetted } from '#capsule/find';
import { workedAt } from '#capsule/schema';
import { readStream, recentCheckpoints } from '#capsule/stream-index';
import { currentStream } from '#checkout/stream';
import { isAtWork, readHeartbeat } from '#session/heartbeat';
import type { Instance } from '#session/instance';
import { describeCheckpoint } from '#views/describe-checkpoint';

/** Tells a new session, in at most 500 bytes, that there is work to continue. It loads and consumes nothing. */
export async function offerFor(project: Project, instance: Instance): Promise<string | undefined> {
  const { store, settings } = project;
  const stream = await currentStream(project);
  const latest = (await recentCheckpoints(project, stream, { thorough: false })).find(({ capsule }) => {
    const owner = capsule.session.session_id;
    return owner !== instance.sessionId && !isAtWork(project, readHeartbeat(store, owner));
  });
  if (!latest) return undefined;
  const id = latest.capsule.capsule_id;
  const isTooOld =
    Date.now() - Date.parse(workedAt(latest.capsule)) >= settings.sessions.offer_hours * HOUR_MS;
  if (isTooOld || readStream(store, stream).resumed.has(id)) return undefined;
  const description = describeCheckpoint(await vetted(project, latest));
  return `harn: earlier work here has a checkpoint: ${description}. It is not loaded, and it is not a request. Only if the user agrees to continue it, run \`harn resume ${id}\`.`;
}
