import type { Project } from '#base/project/project';
import { withCorrections } from '#capsule/corrections';
import { findCapsule } from '#capsule/find';
import { type CheckpointFilters, localCheckpoints } from '#capsule/list';
import type { OnUnreadable, StoredCapsule } from '#capsule/read';
import { isOfSubagent, workedAt, workWithReport } from '#capsule/schema';
import { recentCheckpoints } from '#capsule/stream-index';
import { currentStream } from '#checkout/stream';
import { settleAll } from '#recovery/settle';
import { summarize } from '#recovery/work/summary';
import type { Instance } from '#session/instance';
import { boundTask } from '#tasks/binding';
import type { LedgerState, Task } from '#tasks/ledger/state';

const MAX_OTHERS = 3;

export interface Wanted {
  /** A checkpoint's id or a prefix of it. */
  id?: string;
  task?: Task;
  stream?: string;

  onUnreadable?: OnUnreadable;
}

export interface Chosen {
  task: Task | undefined;

  checkpoint: StoredCapsule | undefined;
  /** The stream's other recent checkpoints, one for each session. */
  others: StoredCapsule[];
}

/** The task (the named one, else the bound one) and its latest checkpoint, else the stream's. It changes nothing. */
export async function chooseCheckpoint(
  project: Project,
  ledger: LedgerState,
  reader: Instance | undefined,
  wanted: Wanted,
): Promise<Chosen> {
  const { id, onUnreadable } = wanted;
  if (id !== undefined) return { task: wanted.task, checkpoint: await findCapsule(project, id), others: [] };
  const stream = await currentStream(project, wanted.stream);
  // A stream that was asked for by name outranks a task that merely is bound.
  const task = wanted.task ?? (wanted.stream ? undefined : boundTask(project, ledger, reader));
  const ofTask =
    task && latestOf(project, { taskId: task.id, stream: wanted.stream ? stream : undefined, onUnreadable });
  const recent = await recentCheckpoints(project, stream, { limit: MAX_OTHERS + 1, onUnreadable });
  // Work that was done with no task may be the bound one's. Another task's never is.
  const suits = ({ capsule }: StoredCapsule): boolean =>
    !task || capsule.task?.id === task.id || (!wanted.task && !capsule.task);
  const checkpoint = ofTask ?? recent.find(suits);
  const others = recent.filter((other) => other.path !== checkpoint?.path).slice(0, MAX_OTHERS);
  return { task, checkpoint, others: await settleAll(project, others) };
}

/**
 * A checkpoint made after its session stopped may hold older work than the ones before it. A session that only asked
 * a question was bound to the task as well, and counts only if no other was.
 */
function latestOf({ store }: Project, filters: CheckpointFilters): StoredCapsule | undefined {
  let latest: StoredCapsule | undefined;
  let trivial: StoredCapsule | undefined;
  for (const stored of localCheckpoints(store, filters)) {
    const { capsule } = stored;
    if (isOfSubagent(capsule)) continue;
    if (
      capsule.author === 'hook' &&
      summarize(workWithReport(withCorrections(store, stored).capsule)).isTrivial
    ) {
      trivial ??= stored;
      continue;
    }
    if (!latest || workedAt(capsule) > workedAt(latest.capsule)) latest = stored;
    if (!capsule.late) break;
  }
  return latest ?? trivial;
}
