import { type Project, projectAt } from '#base/project/project';
import { listHeartbeats } from '#session/heartbeat';
import {
  ambiguousSession,
  findReader,
  operatorInstance,
  type ResolvedInstance,
  resolveInstance,
  type SessionChoice,
} from '#session/resolve';
import { chosenTask } from '#tasks/binding';
import { trustedLedger } from '#tasks/ledger/ledger';
import { type Search, workHere } from './list.ts';
import type { PieceOfWork } from './piece.ts';
import { rankWork } from './rank.ts';
import { isUnfinished } from './summary.ts';

export interface Question extends SessionChoice, Pick<Search, 'stream' | 'onUnreadable'> {
  /** A reference to the task that is meant; by default the bound one. */
  task?: string;
}

export interface Purpose {
  /** Among several live sessions, a write throws `ambiguous_session`. */
  isWrite?: boolean;
  /** It concerns an agent, as a pin does, so the only live session is meant however little it has done. */
  isAboutAgent?: boolean;
  /** A shared checkpoint will do, though it belongs to no session here. */
  takesShared?: boolean;
  /** Says who is calling, where the flags and the environment do not. */
  resolve?(): ResolvedInstance;
}

export interface Choice {
  /** Opened where the work is, which may be another worktree. */
  project: Project;
  instance: ResolvedInstance;
  /** Set if harn chose. */
  work?: PieceOfWork;
}

/**
 * The one answer to "which work?": the session that was named, else the calling agent's, else the work that a
 * person here most plausibly means.
 */
export async function chooseSession(
  project: Project,
  question: Question,
  purpose: Purpose = {},
): Promise<Choice> {
  const { isWrite, isAboutAgent, takesShared, resolve = () => resolveInstance(project, question) } = purpose;
  const caller = isWrite ? resolve() : findReader(resolve).reader;
  const isNamed = question.session !== undefined || question.instance !== undefined;
  if (isNamed || (caller && !isGuessed(caller))) return { project, instance: caller ?? resolve() };

  const ranked = (await rankedWork(project, question, caller)).filter(
    ({ fromRepository, checkpoint }) => !fromRepository || (!isWrite && (takesShared || checkpoint?.files)),
  );
  const own = ranked.find(({ sessionId }) => sessionId === caller?.sessionId);
  const work = isAboutAgent && caller?.source === 'heartbeat' ? own : meantWork(ranked, caller);
  if (!work || (work === own && caller?.source === 'heartbeat'))
    return { project, instance: caller ?? resolve(), work };
  // A session that has only just started is still a better home for a report than a stray question is.
  if (isWrite && caller?.source === 'heartbeat' && (work.isTrivial || work.adapterId === null))
    return { project, instance: caller };
  if (isWrite && work.isLive) refuseSeveralLive(project, ranked);
  return choiceOf(work);
}

/**
 * The caller's own work, or the only live session's, unless that is next to nothing or has gone on elsewhere.
 * Otherwise the best.
 */
export function meantWork(
  ranked: PieceOfWork[],
  caller: ResolvedInstance | undefined,
): PieceOfWork | undefined {
  if (!caller || caller.source === 'operator') return ranked[0];
  const own = ranked.find(({ sessionId }) => sessionId === caller.sessionId);
  const best = ranked.find((work) => work !== own);
  if (!own || !best) return own ?? best;
  // An agent that was only asked to run this command is in the middle of an instruction too.
  const isSlight = isGuessed(caller)
    ? own.isTrivial && isUnfinished(best)
    : !own.hasTraces && !best.isTrivial;
  return isSlight || (own.isContinued && !best.isContinued) ? best : own;
}

/** No session was named and no agent is calling, so a person is. */
export function isGuessed({ source }: ResolvedInstance): boolean {
  return source === 'heartbeat' || source === 'operator';
}

/** The work here, with what is most plausibly meant first. Another task's is left out, unless it is live. */
export async function rankedWork(
  project: Project,
  question: Question,
  caller?: ResolvedInstance,
): Promise<PieceOfWork[]> {
  const [pieces, ledger] = await Promise.all([workHere(project, question), trustedLedger(project)]);
  const task = chosenTask(project, ledger, caller ?? operatorInstance(project), question.task);
  return rankWork(pieces).filter(({ adapterId, checkpoint, isLive, sessionId }) => {
    const madeFor =
      isLive || adapterId === null || sessionId === caller?.sessionId ? undefined : checkpoint?.capsule.task;
    return (
      (!question.adapter || adapterId === question.adapter) && (!task || !madeFor || madeFor.id === task.id)
    );
  });
}

export async function choiceOf(work: PieceOfWork): Promise<Choice> {
  const { sessionId, adapterId } = work;
  const project = await projectAt(work.project, work.worktree);
  return { project, instance: { sessionId, adapterId, source: 'operator' }, work };
}

/** Sessions that started here and went to worktrees of their own are live, though not in this one. */
function refuseSeveralLive({ store }: Project, ranked: PieceOfWork[]): void {
  const live = listHeartbeats(store).filter((beat) =>
    ranked.some(({ isLive, sessionId }) => isLive && sessionId === beat.session_id),
  );
  if (live.length > 1) throw ambiguousSession(live);
}
