import { ago, count } from '#base/text/format';
import { wrap, wrappedTable } from '#base/text/layout';
import { oneLine, quoteName } from '#base/text/quote';
import { hostName } from '#session/instance';
import { describeFileDrift, historyLines } from '../briefing/checkout-sections.ts';
import { HOW_TO_UPDATE, moreFiles } from '../staleness.ts';
import type { ProjectStatus } from '../status.ts';

const MAX_SESSIONS = 10;

export function statusLines(status: ProjectStatus, here: string): string[] {
  return [...overview(status, here), ...stalenessLines(status)];
}

function overview({ stream, checkout, task, sessions, checkpoint }: ProjectStatus, here: string): string[] {
  const live = sessions.slice(0, MAX_SESSIONS).map(({ session_id, adapter, heard_at, worktree, stalled }) => {
    const facts = [
      hostName(adapter),
      ago(heard_at),
      stalled && 'stalled',
      worktree !== here && 'another worktree',
    ];
    return `${quoteName(session_id)} (${facts.filter(Boolean).join(', ')})`;
  });
  if (sessions.length > MAX_SESSIONS) live.push(`and ${sessions.length - MAX_SESSIONS} more`);
  const rows: [string, string[]][] = [
    ['Stream', [stream]],
    ['Checkout', [checkout ?? 'not a Git repository']],
    [
      'Task',
      task
        ? [`${task.display_id} ${task.title}`, `${task.status}, ${count(task.open_items, 'open item')}`]
        : ['none'],
    ],
    ['Sessions', live.length > 0 ? live : ['none live']],
    [
      'Checkpoint',
      checkpoint ? checkpointLines(checkpoint) : ['none yet. `harn checkpoint create` makes one.'],
    ],
  ];
  return wrappedTable(rows.map(([label, lines]) => [label, lines.map(oneLine).join('\n')]));
}

function checkpointLines(checkpoint: NonNullable<ProjectStatus['checkpoint']>): string[] {
  const { capsule_id, created_at, title, reason, adapter, from_repository } = checkpoint;
  const facts = [
    ago(created_at),
    hostName(adapter),
    reason,
    ...(from_repository ? ['from the repository'] : []),
  ];
  return [capsule_id, ...(title ? [title] : []), facts.join(', ')];
}

function stalenessLines({ drift, stale_reason }: ProjectStatus): string[] {
  if (!drift) return [];
  if (drift.outcome === 'unknown')
    return ['', wrap(`Whether it is up to date is unknown: ${oneLine(drift.reason)}.`)];
  const uncompared =
    drift.unfingerprinted > 0
      ? [`${count(drift.unfingerprinted, 'file')} had no fingerprint: compared by path and status only.`]
      : [];
  if (drift.outcome === 'same') return ['', 'The checkpoint is up to date.', ...uncompared];
  const changes = [
    ...historyLines(drift),
    ...drift.files.map(describeFileDrift),
    ...moreFiles(drift.files_total ?? 0),
  ];
  return [
    '',
    `The checkpoint is stale: ${stale_reason}.`,
    ...changes.map((change) => wrap(change, '  ')),
    ...uncompared,
    HOW_TO_UPDATE,
  ];
}
