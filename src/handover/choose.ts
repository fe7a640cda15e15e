import type { Project } from '../base/project/project.ts';
import { allVetted, findCapsule, vetted } from '../capsule/find.ts';
import { type CheckpointFilters, listCheckpoints, localCheckpoints } from '../capsule/list.ts';
import type { OnUnreadable, StoredCapsule } from '../capsule/read.ts';
import { isOfSubagent, workedAt } from '../capsule/schema.ts';
import { recentCheckpoints } from '../capsule/stream-index.ts';
import { currentStream } from '../checkout/stream.ts';
import type { Instance } from '../session/instance.ts';
import { boundTask } from '../tasks/binding.ts';
import type { LedgerState, Task } from '../tasks/ledger/state.ts';
import { taskToContinue } from './resume.ts';

const MAX_OTHERS = 3;

export interface Wanted {
  /** A checkpoint's id or a prefix of it, or one that the caller has found already. */
  id?: string | StoredCapsule | undefined;
  task?: Task | undefined;
  stream?: string | undefined;
  /** Without an id, looks only at the copies in `.harnery/shared/`. */
  sharedOnly?: boolean | undefined;
  onUnreadable?: OnUnreadable | undefined;
}

export interface Chosen {
  task: Task | undefined;
  /** Vetted, but not corrected. */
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
  const { id, sharedOnly, onUnreadable } = wanted;
  if (id !== undefined) {
    const checkpoint = await vetted(project, typeof id === 'string' ? await findCapsule(project, id) : id);
    return {
      task: wanted.task ?? taskToContinue(project, ledger, checkpoint, reader),
      checkpoint,
      others: [],
    };
  }
  const stream = await currentStream(project, wanted.stream);
  // A stream that was asked for by name outranks a task that merely is bound.
  const task = wanted.task ?? (wanted.stream ? undefined : boundTask(project, ledger, reader));
  const ofTask =
    task && !sharedOnly
      ? latestOf(project, { taskId: task.id, stream: wanted.stream ? stream : undefined, onUnreadable })
      : undefined;
  const recent = sharedOnly
    ? listCheckpoints(project, { stream, sharedOnly, limit: MAX_OTHERS + 1 })
    : await recentCheckpoints(project, stream, { limit: MAX_OTHERS + 1, onUnreadable });
  const found = [...(ofTask ? [ofTask] : []), ...recent.filter((other) => other.path !== ofTask?.path)];
  const [checkpoint, ...others] = await allVetted(project, found.slice(0, MAX_OTHERS + 1));
  return {
    task:
      task ??
      (checkpoint ? taskToContinue(project, ledger, checkpoint, reader) : boundTask(project, ledger, reader)),
    checkpoint,
    others,
  };
}

/** A checkpoint made after its session stopped may hold older work than the ones before it. */
function latestOf({ store }: Project, filters: CheckpointFilters): StoredCapsule | undefined {
  let latest: StoredCapsule | undefined;
  for (const stored of localCheckpoints(store, filters)) {
    if (isOfSubagent(stored.capsule)) continue;
    if (!latest || workedAt(stored.capsule) > workedAt(latest.capsule)) latest = stored;
    if (!stored.capsule.late) break;
  }
  return latest;
}
