import type { Project } from '#base/project/project';
import type { Sensitivity } from '#base/settings/settings';
import { sessionFiles } from '#base/store/layout';
import type { Instance } from '#session/instance';
import { stamped } from '#session/journal/append';
import { forgetOpenedBefore } from '#session/opened';
import { lastTurn, noteTurn } from '#session/turns';
import { appendEvent } from '#tasks/ledger/ledger';
import type { CapturedDiff } from './capture-diff.ts';
import { composeCapsule, type Statement } from './compose.ts';
import { fitCapsule } from './fit.ts';
import { type Facts, gatherFacts, type Sources } from './gather.ts';
import type { StoredCapsule } from './read.ts';
import { type Capsule, isOfSubagent, workedAt, writtenReport } from './schema.ts';
import { shareCapsule } from './shared.ts';
import { addToStream } from './stream-index.ts';
import { writeCapsule } from './write.ts';

export interface CheckpointRequest extends Statement, Sources {
  sensitivity?: Sensitivity;
  includeDiff?: boolean;
}

export interface Checkpoint extends StoredCapsule {
  sharedPath?: string;
  /** What came of `includeDiff`. A diff that cannot be had does not cost the checkpoint. */
  captured?: CapturedDiff;
}

export async function createCheckpoint(
  project: Project,
  instance: Instance,
  request: CheckpointRequest,
): Promise<Checkpoint> {
  return saveCheckpoint(project, await gatherFacts(project, instance, request), request);
}

export async function saveCheckpoint(
  project: Project,
  facts: Facts,
  request: CheckpointRequest,
): Promise<Checkpoint> {
  const { store, settings } = project;
  const { instance, snapshot } = facts;
  const fitted = fitCapsule(
    composeCapsule(project, facts, request),
    snapshot.state === 'known' ? snapshot.files : [],
  );
  const captured = request.includeDiff
    ? await (await import('./capture-diff.ts')).captureDiff(project, snapshot)
    : undefined;
  const files = sessionFiles(store, instance.sessionId);
  const stored = { ...(await writeCapsule(store, files, fitted, snapshot, captured?.diff)), captured };
  const { capsule } = stored;
  noteInJournal(facts, capsule);
  announce(project, capsule);
  if (request.author !== 'hook' && !instance.agentId) noteTurn(store, files, lastTurn(store, files));
  if (instance.adapterId) forgetOpenedBefore(project, workedAt(capsule));
  await facts.journal.saveIfBehind();
  const isShared =
    (request.sensitivity ?? settings.checkpoints.sensitivity) === 'project' && !isOfSubagent(capsule);
  return isShared ? { ...stored, sharedPath: await shareCapsule(project, capsule) } : stored;
}

function noteInJournal({ instance, journal, state: { revision }, digest }: Facts, capsule: Capsule): void {
  const { capsule_id, generation, reason } = capsule;
  const written = writtenReport(capsule);
  journal.append(
    stamped(instance, { type: 'checkpoint', capsule_id, generation, reason, revision, digest, written }),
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
