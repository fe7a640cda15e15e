import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { handoffBytes } from '#base/settings/settings';
import { newId } from '#base/store/ids';
import { type Diff, readDiff } from '#capsule/diff';
import { openSession } from '#capsule/session';
import { takeSnapshot } from '#checkout/snapshot';
import type { AttributedDrift } from '#recovery/attribution';
import { standingReport } from '#recovery/reports';
import { viewWork, type WorkView } from '#recovery/view';
import { summarize } from '#recovery/work/summary';
import type { Instance } from '#session/instance';
import { appendToJournal } from '#session/journal/append';
import { currentWork } from '#session/journal/current-work';
import { openJournal } from '#session/journal/journal';
import { rememberOpened } from '#session/opened';
import type { ResolvedInstance } from '#session/resolve';
import { currentReport } from '#session/work';
import { bindTask, carryOnTask, requireTask } from '#tasks/binding';
import { trustedLedger } from '#tasks/ledger/ledger';
import type { Task } from '#tasks/ledger/state';
import { DEFAULT_MAX_EVENTS, type RecentEvent, recentEvents } from '#tasks/recent-events';
import { findTask, taskDisplayId } from '#tasks/references';
import { renderBriefing } from '#views/briefing/briefing';
import { checkpointAbandonedSessions } from './abandoned.ts';
import { type Chosen, chooseCheckpoint, type Wanted } from './choose.ts';
import { inheritWork } from './inherit.ts';

const COMPACT_BYTES = 2000;
const COMPACT_EVENTS = 3;
/** More than a capsule and a task can fill. */
const FULL_BYTES = 16 * 1024 * 1024;

export interface PickUpRequest extends Omit<Wanted, 'task' | 'onUnreadable'> {
  /** A reference to a task; by default the bound one. */
  task?: string;
  detail?: 'compact' | 'full';
  maxEvents?: number;
  includeDiff?: boolean;
  /** A new session takes the work over, in place of the reader. */
  startSession?: boolean;
}

export interface PickUp extends WorkView, Pick<Chosen, 'others'> {
  /** Who `takeOver` gives the work to. */
  heir: Instance | undefined;
  request: PickUpRequest;
  briefing: string;
  drift: AttributedDrift;
  events: RecentEvent[];
  /** With `includeDiff`: the one stored with the checkpoint, else the checkout's now. */
  diff?: Diff & { source: 'checkpoint' | 'live' };
  warnings: string[];
  /** Does the writing, so call it once the text is out: a sandbox may deny it. */
  takeOver(): Promise<void>;
}

/** All that `resume` tells. With no reader, as when several sessions are live, nobody inherits. */
export async function pickUp(
  project: Project,
  reader: ResolvedInstance | undefined,
  request: PickUpRequest,
): Promise<PickUp> {
  const [live, ledger] = await Promise.all([takeSnapshot(project), trustedLedger(project)]);
  const named = request.task === undefined ? undefined : findTask(ledger, request.task);
  const warnings: string[] = [];
  if (request.id === undefined) {
    // A caller that was only guessed from the one heartbeat may be the very session that died, so it is not skipped.
    const caller = reader?.source === 'heartbeat' ? undefined : reader?.sessionId;
    await checkpointAbandonedSessions(project, caller, { onRequest: true }).catch(() =>
      warnings.push('a session that stopped could not be checkpointed, so its latest work may be missing.'),
    );
  }
  const chosen = await chooseCheckpoint(project, ledger, reader, {
    ...request,
    task: named,
    onUnreadable: (problem) => warnings.push(problem),
  });
  const viewing = { reader, task: chosen.task, ledger, live: chosen.project === project ? live : undefined };
  const view = await viewWork(chosen.project, chosen, { ...viewing, audience: 'next agent' });
  const { task, checkpoint } = view;
  // The task's latest session may have worked without resuming it, and so without its report.
  const lacksReport =
    task && checkpoint && request.id === undefined && !currentReport(view.work.earlier_reports);
  const report = lacksReport ? await standingReport(project, { taskId: task.id }) : undefined;
  if (report) view.work.earlier_reports = [report, ...view.work.earlier_reports];
  const opened = request.startSession ? sessionFor(requireTask(task)) : undefined;
  const heir = opened ?? (reader && !isBusy(project, reader) ? reader : undefined);

  const max_bytes = handoffBytes(project.settings);
  const maxBytes = { compact: Math.min(COMPACT_BYTES, max_bytes), full: FULL_BYTES, usual: max_bytes }[
    request.detail ?? 'usual'
  ];
  const limit = request.maxEvents ?? (request.detail === 'compact' ? COMPACT_EVENTS : DEFAULT_MAX_EVENTS);
  const events = await recentEvents(project, ledger, { taskId: task?.id, limit });
  const diff = request.includeDiff && (await diffToShow(project, view, warnings));
  return {
    ...{ ...view, others: chosen.others, heir, request },
    briefing: renderBriefing(view, maxBytes),
    drift: view.drift ?? { outcome: 'unknown', reason: 'there is no checkpoint to compare with' },
    events,
    ...(diff && { diff }),
    warnings: [...new Set(warnings)],
    async takeOver() {
      if (!heir) return;
      if (opened) await openSession(project, opened);
      if (opened) rememberOpened(project, opened.sessionId);
      // A person who reads the briefing has not continued the work, so the next agent is still offered it.
      const isOnlyRead = heir === reader && reader.source === 'operator' && !checkpoint?.fromRepository;
      if (checkpoint && !isOnlyRead)
        await inheritWork(project, { project: chosen.project, checkpoint }, heir);
      if (report && !isOnlyRead)
        await appendToJournal(project.store, heir, [{ type: 'report', written: report }]);
      if (opened && task) bindTask(project, task, opened, { worktree: true });
      else carryOnTask(project, ledger, task, heir);
    },
  };
}

/** The only live session is taken for the heir, but not if it has work of its own: its agent sees none of this. */
function isBusy({ store }: Project, { source, sessionId }: ResolvedInstance): boolean {
  if (source !== 'heartbeat') return false;
  const { main } = openJournal(store, sessionId).state;
  return summarize(currentWork(main, [])).hasTraces || main.failure !== null;
}

function sessionFor(task: Task): Instance {
  if (task.status !== 'done') return { sessionId: `session-${newId().toLowerCase()}`, adapterId: null };
  const name = taskDisplayId(task);
  throw new HarnError('task_done', `${name} is done. Reopen it first: harn task start ${name}`);
}

async function diffToShow(
  project: Project,
  { checkpoint, live }: WorkView,
  warnings: string[],
): Promise<PickUp['diff']> {
  const stored = checkpoint && readDiff(project.store, checkpoint);
  if (typeof stored === 'object') return { ...stored, source: 'checkpoint' };
  if (stored) warnings.push(`the checkpoint's diff cannot be read (${stored}).`);
  const { diff, problem } = await (await import('../capsule/capture-diff.ts')).captureDiff(project, live);
  if (problem) warnings.push(`there is no diff to show: ${problem}.`);
  return diff && { ...diff, source: 'live' };
}
