import type { Project } from '#base/project/project';
import { sessionFilesByHash } from '#base/store/layout';
import { describeProblem, readCapsule, type StoredCapsule } from '#capsule/read';
import { readStream, recentCheckpoints } from '#capsule/stream-index';
import { takeSnapshot } from '#checkout/snapshot';
import { currentStream } from '#checkout/stream';
import { type Instance, instancesInEnvironment } from '#session/instance';
import { openJournal } from '#session/journal/journal';
import { hasUnsavedWork } from '#session/journal/state';
import { findReader, liveSessions, resolveInstance } from '#session/resolve';
import { boundTask } from '#tasks/binding';
import { trustedLedger } from '#tasks/ledger/ledger';
import { type Viewing, viewWork, type WorkView } from './view.ts';

export interface StreamView extends WorkView {
  stream: string;
  warnings: string[];
}

/** The stream's latest work, under the task that is bound here. Outside Git it has no drift. */
export async function viewStream(project: Project, viewing: Viewing): Promise<StreamView> {
  const [stream, live, ledger] = await Promise.all([
    currentStream(project),
    takeSnapshot(project),
    trustedLedger(project),
  ]);
  const warnings: string[] = [];
  const [checkpoint] = await recentCheckpoints(project, stream, { limit: 1 });
  const [newest] = readStream(project.store, stream).entries;
  const stored =
    newest &&
    readCapsule(project.store, sessionFilesByHash(project.store, newest.session_hash), newest.generation);
  // A missing one was erased on purpose.
  if (newest && typeof stored === 'string' && stored !== 'missing')
    warnings.push(`the latest checkpoint was passed over: ${describeProblem(newest.generation, stored)}.`);

  const [reader] = instancesInEnvironment();
  const source = { checkpoint, session: sessionAhead(project, stream, checkpoint) };
  const task = boundTask(project, ledger, findReader(() => resolveInstance(project, {})).reader);
  const view = await viewWork(project, source, { ...viewing, reader, live, ledger, task });
  return { ...view, stream, warnings, drift: live.backend === 'none' ? undefined : view.drift };
}

/** A live session that has taken the checkpoint's work further, or has work where there is no checkpoint. */
function sessionAhead(
  project: Project,
  stream: string,
  latest: StoredCapsule | undefined,
): Instance | undefined {
  const beat = liveSessions(project).find((each) => {
    const { main } = openJournal(project.store, each.session_id).state;
    return (
      (each.stream ?? stream) === stream &&
      hasUnsavedWork(main) &&
      (!latest || main.inherited.includes(latest.capsule.capsule_id))
    );
  });
  return beat && { sessionId: beat.session_id, adapterId: beat.adapter };
}
