import type { Project } from '#base/project/project';
import { allWork } from '#recovery/work/list';
import type { PieceOfWork } from '#recovery/work/piece';

const USUAL_LIMIT = 20;

export interface Sessions {
  /** Latest first. */
  pieces: PieceOfWork[];
  /** How many older sessions were not looked at. */
  omitted: number;
}

/** What `harn sessions` lists, and what `harn resume WORDS` searches. */
export function listSessions(project: Project, { all = false } = {}): Promise<Sessions> {
  return allWork(project, all ? undefined : USUAL_LIMIT);
}
