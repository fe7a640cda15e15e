import type { Project } from '#base/project/project';
import { sessionFilesByHash } from '#base/store/layout';
import { listCheckpoints } from '#capsule/list';
import { readIfThere, type StoredCapsule, savedSnapshot } from '#capsule/read';
import { type FileLists, fileLists } from '#capsule/repo';
import { isHandoffDocument } from '#checkout/own-files';
import { eventsNewestFirst, openLedger } from '#tasks/ledger/ledger';
import { committedFiles } from './committed-files.ts';

export interface Change {
  /** How many of the task's checkpoints list the file. */
  checkpoints: number;
  lastCheckpointId: string;
}

/** The files that were uncommitted at a task's checkpoints, committed between them or edited by its agents, latest first. */
export async function changedFiles(project: Project, taskId: string): Promise<Map<string, Change>> {
  const committed = await committedFiles(project, taskId);
  const changes = new Map<string, Change>();
  const edited = new Map<string, Change>();
  const earliest = new Map<string, StoredCapsule>();
  for (const stored of checkpointsOf(project, taskId)) {
    const { capsule_id: lastCheckpointId, session, work } = stored.capsule;
    for (const file of new Set([
      ...uncommitted(project, stored),
      ...(committed.get(lastCheckpointId) ?? []),
    ])) {
      const change = changes.get(file) ?? { checkpoints: 0, lastCheckpointId };
      change.checkpoints++;
      changes.set(file, change);
    }
    // Each checkpoint repeats all that its session has edited, so those count once.
    for (const file of work.touched_files)
      if (!edited.has(file)) edited.set(file, { checkpoints: 1, lastCheckpointId });
    earliest.set(session.instance_id, stored);
  }
  for (const first of earliest.values())
    for (const file of editedForAnotherTask(project, first)) edited.delete(file);
  return new Map([...changes, ...[...edited].filter(([file]) => !changes.has(file))]);
}

/** One at a time, as there may be thousands. The event log is the index, unless damage may have hidden a line. */
function* checkpointsOf(project: Project, taskId: string): Generator<StoredCapsule> {
  const { store } = project;
  if (openLedger(store).skipped.damaged > 0) return yield* listCheckpoints(project, { taskId });
  for (const event of eventsNewestFirst(store, taskId)) {
    if (event?.type !== 'checkpoint.created' || event.task_id !== taskId) continue;
    const stored = readIfThere(store, sessionFilesByHash(store, event.session_hash), event.generation);
    if (stored?.capsule.capsule_id === event.id) yield stored;
  }
}

/** What a session had edited before its first checkpoint of this task, if it came from another. */
function editedForAnotherTask({ store }: Project, { files, capsule }: StoredCapsule): string[] {
  const before =
    files && capsule.generation > 1 ? readIfThere(store, files, capsule.generation - 1)?.capsule : undefined;
  return before?.task && before.task.id !== capsule.task?.id ? before.work.touched_files : [];
}

function uncommitted(project: Project, stored: StoredCapsule): string[] {
  return wholeLists(project, stored)
    .changed_files.filter((file) => !isHandoffDocument(file))
    .sort();
}

/** Where the capsule had to cut its lists, its manifest has them whole. */
function wholeLists(project: Project, stored: StoredCapsule): FileLists {
  const { repo, omitted } = stored.capsule;
  if (!Object.keys(omitted).some((field) => field in repo)) return repo;
  const snapshot = savedSnapshot(project, stored);
  return snapshot.state === 'known' ? fileLists(snapshot.files) : repo;
}
