import type { Project } from '../base/project/project.ts';
import { HOUR_MS } from '../base/text/format.ts';
import { vetted } from '../capsule/find.ts';
import { workedAt } from '../capsule/schema.ts';
import { readStream, recentCheckpoints } from '../capsule/stream-index.ts';
import { currentStream } from '../checkout/stream.ts';
import { isAtWork, readHeartbeat } from '../session/heartbeat.ts';
import type { Instance } from '../session/instance.ts';
import { describeCheckpoint } from '../views/describe-checkpoint.ts';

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
