import type { Project } from '#base/project/project';
import { allWork } from '#recovery/work/list';
import type { PieceOfWork } from '#recovery/work/piece';
import { latestFirst } from '#recovery/work/rank';
import type { Warn } from './import/find.ts';

const USUAL_LIMIT = 20;

export interface Sessions {
  /** Latest first. */
  pieces: PieceOfWork[];
  /** How many older sessions were not looked at. */
  omitted: number;
}

/** What `harn sessions` lists. */
export async function listSessions(project: Project, warn: Warn, { all = false } = {}): Promise<Sessions> {
  const limit = all ? undefined : USUAL_LIMIT;
  return withNative(project, await allWork(project, limit), warn, limit);
}

/** Adds the sessions that only their hosts have a record of. */
export async function withNative(
  project: Project,
  recorded: Sessions,
  warn: Warn,
  limit?: number,
): Promise<Sessions> {
  const { nativeWork } = await import('./import/list.ts');
  const { pieces, omitted, problems } = await nativeWork(project, { limit });
  for (const { message } of problems) warn(message);
  const ids = new Set(pieces.map(({ sessionId }) => sessionId));
  const both = latestFirst([...recorded.pieces.filter(({ sessionId }) => !ids.has(sessionId)), ...pieces]);
  const shown = both.filter(({ importNow }, index) => !importNow || index < (limit ?? both.length));
  return { pieces: shown, omitted: recorded.omitted + omitted + both.length - shown.length };
}
