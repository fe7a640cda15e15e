import type { Project } from '#base/project/project';
import { findReader, type ResolvedInstance, resolveInstance, type SessionChoice } from '#session/resolve';
import { workHere } from './list.ts';
import type { PieceOfWork } from './piece.ts';
import { rankWork } from './rank.ts';
import { isUnfinished } from './summary.ts';

export interface ChosenSession extends ResolvedInstance {
  /** Set if harn chose, since no session was named and no agent is calling. */
  work?: PieceOfWork;
}

/**
 * The one answer to "which work?": the session that was named, else the calling agent's, else the work that a
 * person here most plausibly means. A write among several live sessions throws `ambiguous_session`.
 * `resolve` says who is calling, where that is not told by the flags and the environment.
 */
export async function chooseSession(
  project: Project,
  choice: SessionChoice,
  purpose: 'read' | 'write',
  resolve = (): ResolvedInstance => resolveInstance(project, choice),
): Promise<ChosenSession> {
  const caller = purpose === 'write' ? resolve() : findReader(resolve).reader;
  if (caller && (choice.session !== undefined || isAgent(caller) || caller.agentId)) return caller;
  if (caller?.source === 'opened') return caller;
  const ranked = rankWork(await workHere(project)).filter(
    ({ fromRepository, adapterId, project: owner }) =>
      !fromRepository && owner === project && (!choice.adapter || adapterId === choice.adapter),
  );
  const [best] = ranked;
  if (caller?.source === 'heartbeat') {
    const own = ranked.find(({ sessionId }) => sessionId === caller.sessionId);
    // The only live session is meant, unless it has done next to nothing and other work is waiting.
    if ((own && !own.isTrivial) || !best || !isUnfinished(best)) return { ...caller, work: own };
  }
  if (!best) return caller ?? resolve();
  return { sessionId: best.sessionId, adapterId: best.adapterId, source: 'operator', work: best };
}

/** Whether the session is the very one that runs this command. */
export function isAgent({ source }: ResolvedInstance): boolean {
  return source === 'environment';
}
