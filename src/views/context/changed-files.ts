import type { Project } from '#base/project/project';
import { sessionFilesByHash } from '#base/store/layout';
import { listCheckpoints } from '#capsule/list';
import { readIfThere, type StoredCapsule, savedSnapshot } from '#capsule/read';
import { type FileLists, fileLists } from '#capsule/repo';
import { eventsNewestFirst, openLedger } from '#tasks/ledger/ledger';

export interface Change {
  /** How many of the task's checkpoints list the file. */
  checkpoints: number;
  lastCheckpointId: string;
}

/** The files that were modified or staged in a task's checkpoints, the latest checkpoint's first. */
export function changedFiles(project: Project, taskId: string): Map<string, Change> {
  const changes = new Map<string, Change>();
  for (const stored of dirtyCheckpoints(project, taskId)) {
    for (const file of modifiedOrStaged(project, stored)) {
      const change = changes.get(file) ?? { checkpoints: 0, lastCheckpointId: stored.capsule.capsule_id };
      change.checkpoints++;
      changes.set(file, change);
    }
  }
  return changes;
}

/** One at a time, as there may be thousands. The event log is the index, unless damage may have hidden a line. */
function* dirtyCheckpoints(project: Project, taskId: string): Generator<StoredCapsule> {
  const { store } = project;
  if (openLedger(store).skipped.damaged > 0) return yield* listCheckpoints(project, { taskId });
  for (const event of eventsNewestFirst(store, taskId)) {
    if (event?.type !== 'checkpoint.created' || event.task_id !== taskId || !event.dirty) continue;
    const stored = readIfThere(store, sessionFilesByHash(store, event.session_hash), event.generation);
    if (stored?.capsule.capsule_id === event.id) yield stored;
  }
}

function modifiedOrStaged(project: Project, stored: StoredCapsule): Set<string> {
  const lists = wholeLists(project, stored);
  // jj has no staging: every change is already part of the working-copy commit.
  if (stored.capsule.repo.vcs_backend === 'jj') return new Set(lists.changed_files);
  return new Set([...lists.modified_files, ...lists.staged_files, ...lists.conflicted_files].sort());
}

/** Where the capsule had to cut its lists, its manifest has them whole. */
function wholeLists(project: Project, stored: StoredCapsule): FileLists {
  const { repo, omitted } = stored.capsule;
  if (!Object.keys(omitted).some((field) => field in repo)) return repo;
  const snapshot = savedSnapshot(project, stored);
  return snapshot.state === 'known' ? fileLists(snapshot.files) : repo;
}
