import type { Project } from '#base/project/project';
import { correctedReports } from '#capsule/corrections';
import { type CheckpointFilters, listCheckpoints } from '#capsule/list';
import { isOfSubagent, ownReport } from '#capsule/schema';
import { type CarriedReport, currentReport, type Report } from '#session/work';
import { settleAll } from './settle.ts';

export interface LatestReport extends Report {
  checkpointId: string;
  at: string;
}

type Subject = Pick<CheckpointFilters, 'taskId' | 'stream'>;

/** A checkpoint carries its session's earlier reports, so the last few are enough. */
const MAX_READ = 10;

export async function latestReport(project: Project, of: Subject): Promise<LatestReport | null> {
  const current = await standingReport(project, of);
  return current ? { checkpointId: current.capsule_id, at: current.at, ...current.report } : null;
}

/** The report that stands for a task or a stream, corrected. One that came with the repository does not count. */
export async function standingReport(project: Project, of: Subject): Promise<CarriedReport | undefined> {
  const checkpoints = await settleAll(project, listCheckpoints(project, { ...of, limit: MAX_READ }));
  const reports = checkpoints
    .filter(({ capsule, fromRepository }) => !fromRepository && !isOfSubagent(capsule))
    // A capsule's own report is listed even if it is empty, since a correction may have filled it.
    .flatMap(({ capsule }) => [...capsule.work.earlier_reports, ownReport(capsule)]);
  return currentReport(correctedReports(project.store, reports, of.taskId));
}
