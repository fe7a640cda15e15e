import { ago, count } from '#base/text/format';
import { wrap, wrappedTable } from '#base/text/layout';
import { oneLine, quoteName } from '#base/text/quote';
import type { StreamView } from '#recovery/stream-view';
import { hostName } from '#session/instance';
import { describeFileDrift, historyLines } from '../briefing/checkout-sections.ts';
import { renderCheck } from '../briefing/command-sections.ts';
import { describeWork, titleOf } from '../describe-work.ts';
import type { Recording } from '../next-step.ts';
import { HOW_TO_UPDATE, moreFiles } from '../staleness.ts';
import { othersUnfinished, type ProjectStatus } from '../status.ts';
import { fileNames, workFacts } from './sessions.ts';

const MAX_SESSIONS = 10;
const MAX_CHECKS = 5;
const MAX_UNFINISHED = 3;
const HOOK_STATES: Record<Recording['state'], string> = {
  recording: 'recording',
  not_seen: 'wired, but not seen recording yet',
  problem: 'may not be recording: run `harn doctor`',
  not_wired: 'not recording: no host is wired',
  off: 'not recording',
};

export function statusLines(status: ProjectStatus, view: StreamView, here: string): string[] {
  const { command, why } = status.next;
  return [
    ...overview(status, view, here),
    ...stalenessLines(status),
    '',
    wrap(`Next: \`${command}\` ${why}.`),
  ];
}

function overview(status: ProjectStatus, view: StreamView, here: string): string[] {
  const { stream, checkout, task, sessions, checkpoint, checks, limits, hooks } = status;
  const { chosen } = view;
  const live = sessions.map(({ session_id, adapter, heard_at, worktree, stalled }) => {
    const facts = [
      hostName(adapter),
      ago(heard_at),
      stalled && 'stalled',
      worktree !== here && 'another worktree',
    ];
    return `${quoteName(session_id)} (${facts.filter(Boolean).join(', ')})`;
  });
  const rows: [string, string[]][] = [
    [
      'Work',
      chosen ? [titleOf(chosen), workFacts(chosen, here), ...fileNames(chosen)] : ['none recorded here'],
    ],
    ['Limit', limits.map(limitLine)],
    [
      'Checks',
      atMost(
        MAX_CHECKS,
        checks.map((check) => renderCheck(check).split('\n')[0]?.replace(/^- /, '') ?? ''),
      ),
    ],
    ['Unfinished', atMost(MAX_UNFINISHED, othersUnfinished(view).map(describeWork))],
    ['Stream', [stream]],
    ['Checkout', [checkout ?? 'not a Git repository']],
    [
      'Task',
      task
        ? [`${task.display_id} ${task.title}`, `${task.status}, ${count(task.open_items, 'open item')}`]
        : ['none'],
    ],
    ['Sessions', live.length > 0 ? atMost(MAX_SESSIONS, live) : ['none live']],
    ['Hooks', [HOOK_STATES[hooks.state], ...hooks.details]],
    [
      'Checkpoint',
      checkpoint ? checkpointLines(checkpoint) : ['none yet. `harn checkpoint create` makes one.'],
    ],
  ];
  return wrappedTable(
    rows.flatMap(([label, lines]) => (lines.length > 0 ? [[label, lines.map(oneLine).join('\n')]] : [])),
  );
}

function limitLine({ adapter, at, resets }: ProjectStatus['limits'][number]): string {
  const host = hostName(adapter);
  return resets
    ? `resets ${resets}, as ${host} said ${ago(at)}`
    : `${host} hit one ${ago(at)}, and did not say when it resets`;
}

function atMost(limit: number, lines: string[]): string[] {
  return lines.length > limit ? [...lines.slice(0, limit), `and ${lines.length - limit} more`] : lines;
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
  const uncompared = [
    ...(drift.unfingerprinted > 0
      ? [`${count(drift.unfingerprinted, 'file')} had no fingerprint: compared by path and status only.`]
      : []),
    ...(drift.unlisted
      ? [
          wrap(
            `Not compared: the untracked files in ${count(drift.unlisted.length, 'folder')}, which are too many.`,
          ),
        ]
      : []),
  ];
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
