import { diffTotals } from '../checkout/diff-totals.ts';
import { backendOf, editTimes, type Snapshot, takeSnapshot } from '../checkout/snapshot.ts';
import { currentStream } from '../checkout/stream.ts';
import type { Sensitivity } from '../config/settings.ts';
import { stamped } from '../journal/append.ts';
import { currentWork, withEditsSince } from '../journal/current-work.ts';
import type { Reason } from '../journal/entries.ts';
import { type InstanceState, instanceState } from '../journal/state.ts';
import { appendEvent, trustedLedger } from '../ledger/ledger.ts';
import type { Project } from '../project/project.ts';
import { newId } from '../store/ids.ts';
import { sessionFiles } from '../store/layout.ts';
import { chosenTask } from '../tasks/binding.ts';
import { snapshotTask, type TaskSnapshot } from '../tasks/snapshot.ts';
import { clip } from '../text/clip.ts';
import { now } from '../text/format.ts';
import { type Instance, instanceId } from '../work/instance.ts';
import { makeReport, type Report, type Work } from '../work/schema.ts';
import type { CapturedDiff } from './capture-diff.ts';
import { correctedReports } from './corrections.ts';
import { fitCapsule } from './fit.ts';
import type { StoredCapsule } from './read.ts';
import { repoSummary } from './repo.ts';
import { type Capsule, isOfSubagent, writtenReport } from './schema.ts';
import { openSession } from './session.ts';
import { shareCapsule } from './shared.ts';
import { addToStream, readStream } from './stream-index.ts';
import { writeCapsule } from './write.ts';

export interface CheckpointRequest {
  reason: Reason;
  author: Capsule['author'];
  message?: string | undefined;
  report?: Partial<Report>;
  stream?: string | undefined;
  sensitivity?: Sensitivity | undefined;
  /** A reference to a task; by default the bound one. */
  task?: string | undefined;
  skipCheckout?: boolean | undefined;
  includeDiff?: boolean | undefined;
  /** The session stopped some time ago. */
  late?: boolean;
}

export interface Checkpoint extends StoredCapsule {
  sharedPath?: string;
  /** What came of `includeDiff`. A diff that cannot be had does not cost the checkpoint. */
  captured?: CapturedDiff | undefined;
}

/** A capsule that is ready to save. */
export interface Draft {
  /** The work and the checkout, file contents included, are as at the previous checkpoint. */
  isUnchanged: boolean;
  save(): Promise<Checkpoint>;
}

export async function createCheckpoint(
  project: Project,
  instance: Instance,
  request: CheckpointRequest,
): Promise<Checkpoint> {
  return (await draftCheckpoint(project, instance, request)).save();
}

export async function draftCheckpoint(
  project: Project,
  instance: Instance,
  request: CheckpointRequest,
): Promise<Draft> {
  const { store, privacy } = project;
  const skipped: Snapshot = {
    state: 'unknown',
    backend: backendOf(project),
    reason: 'the checkout was skipped',
  };
  const checkout = Promise.all([
    request.skipCheckout ? skipped : takeSnapshot(project),
    request.skipCheckout ? undefined : diffTotals(project),
    currentStream(project, request.stream),
  ]);
  // Lets Git start, so that what follows happens while it runs and before its output is waited for.
  await new Promise(process.nextTick);
  const [ledger] = await Promise.all([trustedLedger(project), import('../store/atomic.ts')]);
  // Before the journal is opened, so that an unknown task changes nothing.
  const bound = chosenTask(project, ledger, instance, request.task);
  const task = bound && snapshotTask(ledger, bound);
  const journal = await openSession(project, instance);
  const state = instanceState(journal.state, instance.agentId);
  const { revision, checkpoint: previous } = state;
  const work = currentWork(state, [...ledger.pins, ...journal.state.pins]);
  const [snapshot, totals, stream] = await checkout;
  const digest = digestOf(project, work, snapshot, task);

  const save = async (): Promise<Checkpoint> => {
    const full: Capsule = {
      ...heading(project, instance, state, stream),
      ...(request.message && { message: privacy.redact(request.message) }),
      reason: request.reason,
      author: request.author,
      ...(request.author !== 'operator' && { review_status: 'unreviewed' }),
      ...(request.late && { late: true }),
      session: {
        session_id: instance.sessionId,
        instance_id: instanceId(instance),
        adapter: instance.adapterId,
        model: journal.state.identity?.model,
      },
      ...(state.usage && { context: state.usage }),
      ...(task && { task }),
      work: {
        ...work,
        commands: withEditsSince(work.commands, editTimes(snapshot)),
        earlier_reports: correctedReports(store, work.earlier_reports, task?.id),
      },
      report: makeReport((field) => request.report?.[field]?.map(privacy.redact)),
      repo: repoSummary(snapshot, totals),
      omitted: state.omitted,
    };
    const fitted = fitCapsule(full, snapshot.state === 'known' ? snapshot.files : []);
    const captured = request.includeDiff
      ? await (await import('./capture-diff.ts')).captureDiff(project, snapshot)
      : undefined;
    const files = sessionFiles(store, instance.sessionId);
    const stored = { ...(await writeCapsule(store, files, fitted, snapshot, captured?.diff)), captured };
    const { capsule } = stored;
    const { capsule_id, generation, reason } = capsule;
    journal.append(
      stamped(instance, {
        type: 'checkpoint',
        capsule_id,
        generation,
        reason,
        revision,
        digest,
        written: writtenReport(capsule),
      }),
    );
    announce(project, capsule);
    await journal.saveIfBehind();
    const isShared =
      (request.sensitivity ?? project.settings.checkpoints.sensitivity) === 'project' &&
      !isOfSubagent(capsule);
    return isShared ? { ...stored, sharedPath: await shareCapsule(project, capsule) } : stored;
  };
  return {
    isUnchanged:
      snapshot.state === 'known' || snapshot.backend === 'none' ? digest === previous?.digest : false,
    save,
  };
}

type Heading = Pick<
  Capsule,
  | 'schema_version'
  | 'capsule_id'
  | 'generation'
  | 'created_at'
  | 'recipient'
  | 'stream'
  | 'supersedes'
  | 'worktree'
>;

function heading(
  { store, worktree }: Project,
  { agentId }: Instance,
  state: InstanceState,
  stream: string,
): Heading {
  // A subagent's checkpoints are not part of the line of work.
  const supersedes = agentId
    ? state.checkpoint?.capsule_id
    : readStream(store, stream).entries[0]?.capsule_id;
  return {
    schema_version: 1,
    capsule_id: newId(),
    generation: (state.checkpoint?.generation ?? 0) + 1,
    created_at: now(),
    recipient: 'next-agent',
    stream,
    ...(supersedes && { supersedes }),
    worktree: clip(worktree, 1000),
  };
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
  return store.hash(
    JSON.stringify([{ ...work, last_active_at: null, earlier_reports: [] }, { ...snapshot, files }, task]),
  );
}

function announce({ store }: Project, capsule: Capsule): void {
  if (!isOfSubagent(capsule)) addToStream(store, capsule);
  appendEvent(store, {
    type: 'checkpoint.created',
    at: capsule.created_at,
    id: capsule.capsule_id,
    session_hash: store.hash(capsule.session.session_id),
    generation: capsule.generation,
    stream: capsule.stream,
    task_id: capsule.task?.id,
    dirty: capsule.repo.dirty,
    done: capsule.report.done.length,
    remaining: capsule.report.remaining.length,
  });
}
