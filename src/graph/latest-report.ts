import { correctedReports } from '../capsule/corrections.ts';
import { vetted } from '../capsule/find.ts';
import { type CheckpointFilters, listCheckpoints } from '../capsule/list.ts';
import { isOfSubagent } from '../capsule/schema.ts';
import type { Project } from '../project/project.ts';
import { currentReport, type Report } from '../work/schema.ts';

export interface LatestReport extends Report {
  checkpointId: string;
  at: string;
}

/** A checkpoint carries its session's earlier reports, so the last few are enough. */
const MAX_READ = 10;

/** The report that stands for a task or a stream, corrected. One that came with the repository does not count. */
export async function latestReport(
  project: Project,
  of: Pick<CheckpointFilters, 'taskId' | 'stream'>,
): Promise<LatestReport | null> {
  const checkpoints = await Promise.all(
    listCheckpoints(project, { ...of, limit: MAX_READ }).map((stored) => vetted(project, stored)),
  );
  const reports = checkpoints
    .filter(({ capsule, fromRepository }) => !fromRepository && !isOfSubagent(capsule))
    .flatMap(({ capsule }) => {
      const { capsule_id, session, generation, created_at: at, report, work } = capsule;
      // Its own counts even if it is empty, since a correction may have filled it.
      return [
        ...work.earlier_reports,
        { capsule_id, session_id: session.session_id, generation, at, report },
      ];
    });
  const current = currentReport(correctedReports(project.store, reports, of.taskId));
  return current ? { checkpointId: current.capsule_id, at: current.at, ...current.report } : null;
}
