import type { Project } from '#base/project/project';
import { ago } from '#base/text/format';
import { quoteData } from '#base/text/quote';
import { readCorrections } from '#capsule/corrections';
import { diffCaveat } from '#capsule/diff';
import type { StoredCapsule } from '#capsule/read';
import { readHeartbeat } from '#session/heartbeat';
import { currentReport } from '#session/work';
import { boundTask } from '#tasks/binding';
import { decisionsFor, itemsOf, openItemsOf } from '#tasks/details';
import { decisionJson, itemJson, taskJson } from '#tasks/json';
import { projectIdentity } from '#tasks/ledger/ledger';
import { itemDisplayId } from '#tasks/references';
import { describeCheckpoint } from '#views/describe-checkpoint';
import type { PickUp } from './pick-up.ts';

/** The briefing, followed by what only `resume` adds. */
export function pickUpText({ briefing, ledger, task, events, others, diff, request }: PickUp): string {
  const finished =
    task && request.detail === 'full' ? itemsOf(ledger, task).filter(({ status }) => status === 'done') : [];
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [[heading, ...lines].join('\n')] : [];
  return [
    briefing,
    ...section(
      'Finished items',
      finished.map((item) => quoteData(`${itemDisplayId(item)} ${item.type}: ${item.text}`)),
    ),
    ...section(
      'Recent events, newest first',
      events.map(({ at, eventType, summary }) => `- ${ago(at)}: ${eventType} ${summary}`),
    ),
    ...section(
      'Other recent checkpoints',
      others.map((other) => `- ${other.capsule.capsule_id} ${describeCheckpoint(other)}`),
    ),
    ...section(
      diff?.source === 'live'
        ? 'Uncommitted diff now (none is stored with a checkpoint)'
        : 'Diff stored with the checkpoint',
      diff ? [diff.text ? quoteData(diff.text.trimEnd()) : 'No changes.', ...diffCaveat(diff)] : [],
    ),
  ].join('\n\n');
}

export function pickUpJson(project: Project, picked: PickUp): Record<string, unknown> {
  const { ledger, task, checkpoint, reader, heir, live, request } = picked;
  const isCarriedOn = heir === reader && task && task.status !== 'done';
  const items = task && request.detail === 'full' ? itemsOf(ledger, task) : openItemsOf(ledger, task);
  return {
    projectId: projectIdentity(project, ledger).id,
    currentSession: reader
      ? {
          id: reader.sessionId,
          state: readHeartbeat(project.store, reader.sessionId)?.stalled ? 'Stalled' : 'Active',
          taskId: (isCarriedOn ? task : boundTask(project, ledger, reader))?.id ?? null,
        }
      : null,
    ...(heir && heir !== reader && { newSession: { id: heir.sessionId, state: 'Active', taskId: task?.id } }),
    currentTask: task ? taskJson(task) : null,
    latestCheckpoint: checkpoint ? checkpointJson(project, checkpoint, picked) : null,
    progress: items.map(itemJson),
    decisions: decisionsFor(ledger, task).map(decisionJson),
    recentEvents: picked.events,
    branch: live.state === 'known' ? live.branch : null,
    head: live.state === 'known' ? live.head : null,
    drift: picked.drift,
    otherCheckpoints: picked.others.map(({ capsule }) => capsule.capsule_id),
    diff: picked.diff,
    briefing: request.detail === 'compact' ? undefined : picked.briefing,
  };
}

function checkpointJson({ store }: Project, stored: StoredCapsule, { request, work }: PickUp): object {
  const { capsule } = stored;
  const standing = currentReport(work.earlier_reports);
  return {
    id: capsule.capsule_id,
    generation: capsule.generation,
    createdAt: capsule.created_at,
    message: capsule.message ?? null,
    reason: capsule.reason,
    stream: capsule.stream,
    sessionId: capsule.session.session_id,
    taskId: capsule.task?.id ?? null,
    ...capsule.report,
    corrections: readCorrections(store, stored).records.length,
    // A hook's checkpoint has no report, but the one written before it still stands.
    ...(standing &&
      standing.capsule_id !== capsule.capsule_id && {
        earlierReport: { id: standing.capsule_id, ...standing.report },
      }),
    branch: capsule.repo.branch,
    head: capsule.repo.head,
    dirty: capsule.repo.dirty,
    fromRepository: stored.fromRepository,
    ...(request.detail === 'full' && { capsule }),
  };
}
