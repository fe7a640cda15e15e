import type { Project } from '#base/project/project';
import type { AttributedDrift } from '#recovery/attribution';
import { viewStream } from '#recovery/stream-view';
import { isLive, listHeartbeats } from '#session/heartbeat';
import { openItemsOf } from '#tasks/details';
import { taskDisplayId } from '#tasks/references';
import { checkoutLine } from './briefing/checkout-sections.ts';
import { checkpointTitle } from './describe-checkpoint.ts';
import { MAX_FILES, staleBecause } from './staleness.ts';

export interface ProjectStatus {
  stream: string;
  checkout: string | null;
  task: { id: string; display_id: string; title: string; status: string; open_items: number } | null;
  /** The live ones, in every worktree. */
  sessions: { session_id: string; adapter: string; worktree: string; heard_at: string; stalled: boolean }[];
  checkpoint: {
    capsule_id: string;
    created_at: string;
    title: string | null;
    reason: string;
    adapter: string | null;
    from_repository: boolean;
  } | null;
  /** Null where it cannot be known; false before the first checkpoint and outside Git. */
  stale: boolean | null;
  stale_reason: string | null;
  /** With at most 50 of `files_total`. */
  drift: (AttributedDrift & { files_total?: number }) | null;
  warnings: string[];
}

export async function projectStatus(project: Project): Promise<ProjectStatus> {
  const view = await viewStream(project, { audience: 'next agent' });
  const { stream, live, checkpoint: latest, drift, warnings, ledger, task } = view;
  const sessions = listHeartbeats(project.store).filter((beat) => isLive(project, beat));
  return {
    stream,
    checkout: checkoutLine(live).replace(/^Checkout: /, '') || null,
    task: task
      ? {
          id: task.id,
          display_id: taskDisplayId(task),
          title: task.title,
          status: task.status,
          open_items: openItemsOf(ledger, task).length,
        }
      : null,
    sessions: sessions.map(({ session_id, adapter, worktree, heardAt, stalled }) => ({
      session_id,
      adapter,
      worktree,
      heard_at: new Date(heardAt).toISOString(),
      stalled,
    })),
    checkpoint: latest
      ? {
          capsule_id: latest.capsule.capsule_id,
          created_at: latest.capsule.created_at,
          title: checkpointTitle(latest.capsule) ?? null,
          reason: latest.capsule.reason,
          adapter: latest.capsule.session.adapter,
          from_repository: latest.fromRepository,
        }
      : null,
    ...verdict(drift),
    warnings: [...(project.settingsProblem ? [project.settingsProblem] : []), ...warnings],
  };
}

function verdict(
  drift: AttributedDrift | undefined,
): Pick<ProjectStatus, 'stale' | 'stale_reason' | 'drift'> {
  if (!drift) return { stale: false, stale_reason: null, drift: null };
  if (drift.outcome === 'unknown') return { stale: null, stale_reason: drift.reason, drift };
  const stale = drift.outcome === 'changed';
  return {
    stale,
    stale_reason: stale ? staleBecause(drift) : null,
    drift: { ...drift, files: drift.files.slice(0, MAX_FILES), files_total: drift.files.length },
  };
}
