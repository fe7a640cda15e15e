import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { withCorrections } from '#capsule/corrections';
import { type CheckpointFilters, localCheckpoints } from '#capsule/list';
import type { OnUnreadable, StoredCapsule } from '#capsule/read';
import { isOfSubagent, workedAt, workWithReport } from '#capsule/schema';
import { currentStream } from '#checkout/stream';
import { settleAll } from '#recovery/settle';
import { isGuessed } from '#recovery/work/choose';
import { workHere } from '#recovery/work/list';
import type { PieceOfWork } from '#recovery/work/piece';
import { rankForTakeOver } from '#recovery/work/rank';
import { summarize } from '#recovery/work/summary';
import { openJournal } from '#session/journal/journal';
import type { ResolvedInstance } from '#session/resolve';
import { boundTask } from '#tasks/binding';
import type { LedgerState, Task } from '#tasks/ledger/state';
import { checkpointOf } from './abandoned.ts';
import { findNamed } from './named-work.ts';

const MAX_OTHERS = 3;

export interface Wanted {
  /** The id of a checkpoint or a session, the start of one, or words from the work. */
  id?: string;
  task?: Task;
  stream?: string;
  /** Lets a person choose where there is more than one candidate. They come best first. */
  pick?(candidates: PieceOfWork[]): Promise<PieceOfWork>;
  onUnreadable?: OnUnreadable;
}

export interface Chosen {
  task: Task | undefined;
  checkpoint: StoredCapsule | undefined;
  /** Whose store holds the checkpoint. */
  project: Project;
  /** The latest checkpoints of the next best candidates. */
  others: StoredCapsule[];
}

/** What `resume` takes: what was named, else the bound task's work, else the best here that is not the reader's own. */
export async function chooseCheckpoint(
  project: Project,
  ledger: LedgerState,
  reader: ResolvedInstance | undefined,
  wanted: Wanted,
): Promise<Chosen> {
  const { id, onUnreadable } = wanted;
  const caller = reader && !isGuessed(reader) ? reader : undefined;
  if (id !== undefined) {
    const named = await findNamed(project, id, onUnreadable);
    if (!Array.isArray(named)) return { ...named, task: wanted.task, others: [] };
    const stream = wanted.stream && (await currentStream(project, wanted.stream));
    // The caller's session is left out of a search by words, since the prompt that asked for the work has them too.
    const matches = named.filter(
      (work) =>
        work.sessionId.startsWith(id) ||
        (work.sessionId !== caller?.sessionId && (!stream || work.stream === stream)),
    );
    if (matches.length === 0)
      throw new HarnError(
        'unknown_checkpoint',
        `No other session's work matches${stream ? ' in that stream' : ''}. \`harn sessions\` lists it all.`,
      );
    return takeBest(project, matches, wanted, wanted.task);
  }

  const candidates = await candidatesHere(project, caller, wanted);
  // A stream that was asked for by name outranks a task that merely is bound.
  const task = wanted.task ?? (wanted.stream ? undefined : boundTask(project, ledger, reader));
  if (!task) return takeBest(project, candidates, wanted, task);
  const stream = wanted.stream && (await currentStream(project, wanted.stream));
  const skipped = !wanted.task && caller?.source === 'environment' ? caller.sessionId : undefined;
  const latest = latestOfTask(project, { taskId: task.id, stream, onUnreadable }, skipped);
  const saved = candidates.flatMap((work) => (work.project === project && work.checkpoint) || []);
  const best = saved.find(({ capsule }) => capsule.task?.id === task.id);
  const isRanked = !wanted.task && saved.some(({ path }) => path === latest?.path);
  // Work that was done with no task may be the bound one's. Another task's never is.
  const checkpoint =
    (isRanked ? best : latest) ?? best ?? saved.find(({ capsule }) => !capsule.task && !wanted.task);
  return { task, checkpoint, project, others: await othersThan(project, checkpoint, candidates) };
}

async function candidatesHere(
  project: Project,
  caller: ResolvedInstance | undefined,
  wanted: Wanted,
): Promise<PieceOfWork[]> {
  const inherited = caller ? openJournal(project.store, caller.sessionId).state.main.inherited : [];
  const recorded = await workHere(project, wanted);
  const { withNativeHere } = await import('./import/with-native.ts');
  const isOpenQuestion = !wanted.stream && !wanted.task;
  const warn = wanted.onUnreadable ?? ((): void => undefined);
  const all = (isOpenQuestion ? await withNativeHere(project, recorded, warn) : recorded).flatMap((work) => {
    if (!work.checkpoint && work.isLive) return [];
    // Work that the caller itself took over still counts as waiting, so that asking twice gives the same answer.
    return inherited.includes(work.checkpoint?.capsule.capsule_id ?? '')
      ? { ...work, isContinued: false }
      : work;
  });
  const others = all.filter(({ sessionId }) => sessionId !== caller?.sessionId);
  // With --session, or in a session that was opened by hand, a person is asking and not the session itself.
  return rankForTakeOver(others.length > 0 || caller?.source === 'environment' ? others : all);
}

async function takeBest(
  project: Project,
  candidates: PieceOfWork[],
  { pick, id, onUnreadable = () => undefined }: Wanted,
  task: Task | undefined,
): Promise<Chosen> {
  const serious = candidates.filter(({ isTrivial, isContinued }) => !isTrivial && !isContinued);
  const work =
    pick && serious.length > 1
      ? await pick(candidates.filter(({ isContinued }) => !isContinued))
      : candidates[0];
  const isAskedFor = id !== undefined || pick !== undefined;
  const checkpoint =
    work && (work.isLive && !isAskedFor ? work.checkpoint : await checkpointOf(work, onUnreadable));
  const others = await othersThan(
    project,
    checkpoint,
    candidates.filter((other) => other !== work),
  );
  return { task, checkpoint, project: work?.project ?? project, others };
}

function othersThan(
  project: Project,
  chosen: StoredCapsule | undefined,
  candidates: PieceOfWork[],
): Promise<StoredCapsule[]> {
  const others = candidates.flatMap(({ checkpoint }) =>
    checkpoint?.path === chosen?.path ? [] : (checkpoint ?? []),
  );
  return settleAll(project, others.slice(0, MAX_OTHERS));
}

/**
 * A checkpoint made after its session stopped may hold older work than the ones before it. A session that only asked
 * a question was bound to the task as well, and counts only if no other was.
 */
function latestOfTask(
  { store }: Project,
  filters: CheckpointFilters,
  skippedSessionId: string | undefined,
): StoredCapsule | undefined {
  let latest: StoredCapsule | undefined;
  let slight: StoredCapsule | undefined;
  for (const stored of localCheckpoints(store, filters)) {
    const { capsule } = stored;
    if (isOfSubagent(capsule) || capsule.session.session_id === skippedSessionId) continue;
    const isSlight = (): boolean =>
      summarize(workWithReport(withCorrections(store, stored).capsule)).isTrivial;
    if (capsule.author === 'hook' && isSlight()) {
      slight ??= stored;
      continue;
    }
    if (!latest || workedAt(capsule) > workedAt(latest.capsule)) latest = stored;
    if (!capsule.late) break;
  }
  return latest ?? slight;
}
