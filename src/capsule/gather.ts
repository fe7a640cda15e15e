import type { Project } from '#base/project/project';
import { type DiffTotals, diffTotals } from '#checkout/diff-totals';
import { backendOf, type Snapshot, takeSnapshot } from '#checkout/snapshot';
import { currentStream } from '#checkout/stream';
import { lengthOf } from '#session/dialogue/select';
import { withLiveEffects } from '#session/evidence/live-effects';
import { allowedWork } from '#session/facts';
import type { Instance } from '#session/instance';
import { currentWork } from '#session/journal/current-work';
import type { Journal } from '#session/journal/journal';
import { type InstanceState, instanceState } from '#session/journal/state';
import { consultTranscript } from '#session/transcript/second-witness';
import type { Work } from '#session/work';
import { chosenTask } from '#tasks/binding';
import { trustedLedger } from '#tasks/ledger/ledger';
import { snapshotTask, type TaskSnapshot } from '#tasks/snapshot';
import { openSession } from './session.ts';

export interface Sources {
  stream?: string;
  /** A reference to a task; by default the bound one. */
  task?: string;
  /** A text gives the reason. */
  skipCheckout?: boolean | string;
  /** The session's, if the caller has it open already. */
  journal?: Journal;
}

/** What the journal, the ledger and the checkout say at the moment of a checkpoint. */
export interface Facts {
  instance: Instance;
  journal: Journal;
  state: InstanceState;
  work: Work;
  task: TaskSnapshot | undefined;
  snapshot: Snapshot;
  totals: DiffTotals | undefined;
  stream: string;
  /** Equal for two checkpoints with the same work, task and checkout, file contents included. */
  digest: string;
}

export async function gatherFacts(project: Project, instance: Instance, sources: Sources): Promise<Facts> {
  const taking = sources.skipCheckout ? undefined : takeSnapshot(project);
  const checkout = Promise.all([
    taking ?? skippedSnapshot(project, sources.skipCheckout),
    taking && diffTotals(project, taking),
    currentStream(project, sources.stream),
  ]);
  // Lets Git start, so that what follows happens while it runs and before its output is waited for.
  await new Promise(process.nextTick);
  const [ledger] = await Promise.all([trustedLedger(project), import('../base/store/atomic.ts')]);
  // Before the journal is opened, so that an unknown task changes nothing.
  const chosen = chosenTask(project, ledger, instance, sources.task);
  const task = chosen && snapshotTask(ledger, chosen);
  await consultTranscript(project, instance);
  const journal = await openSession(project, instance, sources.journal);
  const state = instanceState(journal.state, instance.agentId);
  const recorded = allowedWork(currentWork(state, [...ledger.pins, ...journal.state.pins]), project.privacy);
  const work = sources.skipCheckout
    ? recorded
    : { ...recorded, ...(await withLiveEffects(project, recorded)) };
  const [snapshot, totals, stream] = await checkout;
  const digest = digestOf(project, work, snapshot, task);
  return { instance, journal, state, work, task, snapshot, totals, stream, digest };
}

function skippedSnapshot(project: Project, why: Sources['skipCheckout']): Snapshot {
  const reason = typeof why === 'string' ? why : 'the checkout was skipped';
  return { state: 'unknown', backend: backendOf(project), reason };
}

/** Leaves out times, which differ even when nothing else does. */
function digestOf(
  { store }: Project,
  work: Work,
  snapshot: Snapshot,
  task: TaskSnapshot | undefined,
): string {
  const files =
    snapshot.state === 'known' &&
    snapshot.files.map((file) => ({ ...file, mtime: file.fingerprint ? 0 : file.mtime }));
  // Only the newest exchanges change in place, and hashing a long session's would be a tenth of a checkpoint's time.
  const requests = [work.requests.map(lengthOf), work.requests.slice(-2)];
  return store.hash(
    JSON.stringify([
      { ...work, requests, last_active_at: null, earlier_reports: [] },
      { ...snapshot, files },
      task,
    ]),
  );
}
