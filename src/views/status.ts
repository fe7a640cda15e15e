import type { Project } from '#base/project/project';
import { rankChecks } from '#capsule/ranking';
import { takeSnapshot } from '#checkout/snapshot';
import { currentStream } from '#checkout/stream';
import type { AttributedDrift } from '#recovery/attribution';
import { type StreamView, viewStream } from '#recovery/stream-view';
import type { PieceOfWork } from '#recovery/work/piece';
import { latestFirst, mayStillWait } from '#recovery/work/rank';
import { isUnfinished } from '#recovery/work/summary';
import { isLive, listHeartbeats } from '#session/heartbeat';
import { openJournal } from '#session/journal/journal';
import type { Command } from '#session/work';
import { openItemsOf } from '#tasks/details';
import { taskDisplayId } from '#tasks/references';
import { checkoutLine } from './briefing/checkout-sections.ts';
import { checkpointTitle } from './describe-checkpoint.ts';
import { type NextStep, nextStep, type Recording } from './next-step.ts';
import { MAX_FILES, staleBecause } from './staleness.ts';
import { workJson } from './terminal/sessions.ts';

type WorkJson = ReturnType<typeof workJson>;

export interface ProjectStatus {
  /** The work that is meant here, and other unfinished work. */
  work: WorkJson | null;
  unfinished: WorkJson[];
  checks: Command[];
  /** Hosts whose latest work here was stopped by a limit. `resets` is in the host's words, as it said them `at`. */
  limits: { adapter: string; at: string; resets: string | null }[];
  hooks: Recording;
  next: NextStep;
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

export async function projectStatus(
  project: Project,
  hooks: Recording,
): Promise<{ status: ProjectStatus; view: StreamView }> {
  const view = await viewStream(project, { audience: 'next agent' });
  const { checkpoint: latest, drift, warnings, ledger, task, chosen, ranked } = view;
  const isHere = chosen?.project === project && chosen.worktree === project.worktree;
  const [stream, live] =
    isHere || !chosen
      ? [view.stream, view.live]
      : await Promise.all([currentStream(project), takeSnapshot(project)]);
  const limits = limitsIn(ranked);
  const staleness = verdict(drift);
  const limitedHosts = limits.map(({ adapter }) => adapter);
  const sessions = listHeartbeats(project.store).filter((beat) => isLive(project, beat));
  const status = {
    work: chosen ? workJson(chosen) : null,
    unfinished: othersUnfinished(view).map(workJson),
    checks: rankChecks(view.work.commands.filter(({ kind }) => kind === 'check')),
    limits,
    hooks,
    next: nextStep({ work: chosen, limitedHosts, recording: hooks, isStale: staleness.stale === true }),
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
    ...staleness,
    warnings: [...(project.settingsProblem ? [project.settingsProblem] : []), ...warnings],
  };
  return { status, view };
}

export function othersUnfinished({ ranked, chosen }: StreamView): PieceOfWork[] {
  return ranked.filter((work) => work !== chosen && !work.isLive && isUnfinished(work));
}

function limitsIn(pieces: PieceOfWork[]): ProjectStatus['limits'] {
  const latest = latestFirst(pieces).filter(({ fromRepository }) => !fromRepository);
  return latest.flatMap((work) => {
    const { project, sessionId, adapterId, ending } = work;
    const isHostsLatest = latest.find((other) => other.adapterId === adapterId) === work;
    if (!adapterId || ending !== 'limit' || !isHostsLatest || !mayStillWait(work)) return [];
    const { failure, last_active_at } = openJournal(project.store, sessionId).state.main;
    return { adapter: adapterId, at: last_active_at ?? work.workedAt, resets: failure?.resets ?? null };
  });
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
