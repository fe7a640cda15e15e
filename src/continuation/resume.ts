import { findCapsule, vetted } from '../capsule/find.ts';
import type { StoredCapsule } from '../capsule/read.ts';
import { workWithReport } from '../capsule/schema.ts';
import { openSession } from '../capsule/session.ts';
import { markResumed, recentCheckpoints } from '../capsule/stream-index.ts';
import { type Snapshot, takeSnapshot } from '../checkout/snapshot.ts';
import { currentStream } from '../checkout/stream.ts';
import { stamped } from '../journal/append.ts';
import { trustedLedger } from '../ledger/ledger.ts';
import type { Project } from '../project/project.ts';
import type { AttributedDrift } from '../recovery/attribution.ts';
import { renderBriefing } from '../recovery/briefing.ts';
import { driftSince } from '../recovery/compare.ts';
import type { Instance } from '../sessions/instance.ts';
import type { ResolvedInstance } from '../sessions/resolve.ts';
import { checkpointAbandonedSessions } from './abandoned.ts';
import { describeCheckpoint } from './describe.ts';

export interface Resumption {
  text: string;
  live: Snapshot;
  drift: AttributedDrift;
}

/** The checkpoint to resume, first, followed by other sessions' recent ones. Empty if the stream has none. */
export async function resumeCandidates(
  project: Project,
  reader: ResolvedInstance,
  choice: { id?: string | undefined; stream?: string | undefined },
): Promise<StoredCapsule[]> {
  if (choice.id !== undefined) return [await vetted(project, await findCapsule(project, choice.id))];
  const stream = await currentStream(project, choice.stream);
  // A lone heartbeat may be that of the very session that died.
  const caller = reader.source === 'heartbeat' ? undefined : reader.sessionId;
  await checkpointAbandonedSessions(project, caller, { onRequest: true });
  return Promise.all(
    (await recentCheckpoints(project, stream, { limit: 4 })).map((stored) => vetted(project, stored)),
  );
}

/** A checkpoint as a briefing for whoever takes it over, with live drift. It changes nothing. */
export async function briefFromCheckpoint(
  project: Project,
  stored: StoredCapsule,
  reader: Instance,
  maxBytes: number,
): Promise<Resumption> {
  const { capsule } = stored;
  const [live, ledger] = await Promise.all([takeSnapshot(project), trustedLedger(project)]);
  const drift = await driftSince(project, stored, live, reader.sessionId);
  const work = workWithReport(capsule);
  const caveats = [
    ...(capsule.review_status ? [' Nobody has reviewed it.'] : []),
    ...(capsule.late ? [' Its checkout was recorded after the session had stopped.'] : []),
    ...(capsule.worktree && capsule.worktree !== project.worktree
      ? [' It was made in another worktree.']
      : []),
  ];
  const text = renderBriefing(
    {
      opening: `checkpoint ${capsule.capsule_id}, ${describeCheckpoint(stored)}.${caveats.join('')}`,
      work: { ...work, pins: [...ledger.pins, ...work.pins.filter((pin) => pin.scope === 'session')] },
      omitted: capsule.omitted,
      live,
      drift,
      reader: 'next agent',
    },
    maxBytes,
  );
  return { text, live, drift };
}

/** Makes the checkpoint's work the heir's own, so that it survives the heir's compactions, and ends its offer. */
export async function inheritCheckpoint(
  project: Project,
  { capsule }: StoredCapsule,
  heir: Instance,
): Promise<void> {
  if (capsule.session.session_id !== heir.sessionId) {
    const journal = await openSession(project, heir);
    const { capsule_id, omitted } = capsule;
    journal.append(
      stamped(heir, { type: 'inherited', capsule_id, work: workWithReport(capsule), omitted, own: false }),
    );
    await journal.save();
  }
  markResumed(project.store, capsule);
}
