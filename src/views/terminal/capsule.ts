import { ago, capitalize, count, shortCommit } from '#base/text/format';
import { block, fieldLines, proseBlock, table } from '#base/text/layout';
import { codeSpan, oneLine, printable, quoteData, quoteName, quoteUser } from '#base/text/quote';
import type { Correction } from '#capsule/corrections';
import type { Capsule, Repo } from '#capsule/schema';
import { hostName } from '#session/instance';
import { REPORT_FIELDS, type Report } from '#session/work';
import { renderCheck, renderEffect } from '../briefing/command-sections.ts';
import { renderExchange, replyOutsideDialogue } from '../briefing/exchange.ts';
import { renderMcpCall } from '../briefing/file-sections.ts';
import { describeTaskEntry } from '../briefing/task-section.ts';
import { describeUsage } from './usage.ts';

const CHECKBOX = { pending: '[ ]', in_progress: '[~]', completed: '[x]' };

/** A capsule laid out for a person. */
export function capsuleLines(capsule: Capsule): string[] {
  const { work, repo, omitted, task } = capsule;
  const taskEntries = task ? [...task.blocked_by, ...task.progress, ...task.decisions] : [];
  const commands = work.commands.map((command) => {
    if (command.kind === 'other') return `- ${command.outcome}: ${codeSpan(command.command)}`;
    return command.kind === 'check' ? renderCheck(command) : renderEffect(command);
  });
  return [
    ...headerLines(capsule),
    ...reportLines(capsule.report),
    ...proseBlock(
      'The task then',
      taskEntries.map((entry) => bullet(describeTaskEntry(entry))),
    ),
    ...proseBlock(
      'Pins',
      work.pins.map(({ text }) => quoteUser(text)),
    ),
    ...proseBlock(
      'Requests',
      work.requests.map((request) =>
        renderExchange(request, `turn ${request.turn} (${request.status.replace('_', ' ')})`),
      ),
    ),
    ...proseBlock(
      'Last reply',
      [replyOutsideDialogue(work) ?? []].flat().map((reply) => quoteData(reply)),
    ),
    ...proseBlock(
      'Earlier notes',
      work.earlier_reports.flatMap(({ report }) => report.notes.map((note) => quoteData(note))),
    ),
    ...proseBlock(
      'Checklist',
      work.checklist.map(({ status, text }) => `${CHECKBOX[status]} ${oneLine(text)}`),
    ),
    ...proseBlock('Commands', commands),
    ...proseBlock('MCP calls', (work.mcp_calls ?? []).map(renderMcpCall)),
    ...block('Touched files', work.touched_files.map(quoteName)),
    ...block('Files read most', (work.read_files ?? []).map(quoteName)),
    ...block(
      'Changed files',
      table(repo.changed_files.map((file) => [fileKinds(repo, file), quoteName(file)])),
    ),
    ...block(
      'Did not fit',
      Object.entries(omitted).map(([field, amount]) => `${amount} in ${oneLine(field)}`),
    ),
  ];
}

function reportLines(report: Partial<Report>): string[] {
  return REPORT_FIELDS.flatMap((field) => proseBlock(capitalize(field), report[field]?.map(bullet) ?? []));
}

export function correctionLines({ at, author, report }: Correction, index: number): string[] {
  const lists = REPORT_FIELDS.flatMap((field) => {
    const entries = report[field]?.map((entry) => `  ${bullet(entry).replaceAll('\n', '\n  ')}`);
    return entries ? [`${capitalize(field)}${entries.length === 0 ? ': none' : ''}`, ...entries] : [];
  });
  return proseBlock(`Correction ${index + 1}, by ${author}, ${ago(at)} (${at})`, lists);
}

function bullet(entry: string): string {
  return `- ${printable(entry).replaceAll('\n', '\n  ')}`;
}

function headerLines(capsule: Capsule): string[] {
  const { session, repo, task } = capsule;
  const rows: [string, string | null | undefined][] = [
    ['Checkpoint', `${capsule.generation}, ${capsule.capsule_id}`],
    ['Message', capsule.message],
    ['Task', task && `${task.display_id}: ${task.title} (${task.status})`],
    ['Created', `${ago(capsule.created_at)} (${capsule.created_at})`],
    [
      'Reason',
      [capsule.reason, capsule.work.failure, `by ${capsule.author}`, capsule.review_status]
        .filter(Boolean)
        .join(', '),
    ],
    ['Session', `${session.session_id} (${hostName(session.adapter)})`],
    ['Instance', session.instance_id === session.session_id ? undefined : session.instance_id],
    ['Stream', capsule.stream],
    ['Supersedes', capsule.supersedes],
    ['Context', capsule.context && describeUsage(capsule.context)],
    ['Last tool', capsule.work.last_tool],
    ['Checkout', describeRepo(repo)],
  ];
  return fieldLines(rows);
}

function describeRepo(repo: Repo): string {
  if (repo.dirty === null) return `unknown (${repo.unknown_reason})`;
  const place = `${repo.branch ?? 'detached HEAD'} ${repo.head ? `at ${shortCommit(repo.head)}` : 'with no commits'}`;
  const totals = repo.diff_files
    ? `${count(repo.diff_files, 'file')} +${repo.diff_insertions} -${repo.diff_deletions}${repo.diff_too_large ? `, ${repo.diff_too_large} too large to count` : ''}`
    : undefined;
  return [place, repo.operation && `${repo.operation} in progress`, repo.dirty ? 'dirty' : 'clean', totals]
    .filter(Boolean)
    .join(', ');
}

function fileKinds(repo: Repo, file: string): string {
  const kinds = (['conflicted', 'untracked', 'added', 'deleted', 'modified', 'staged'] as const).filter(
    (kind) => repo[`${kind}_files`].includes(file),
  );
  const from = repo.renamed_files.find(({ to }) => to === file)?.from;
  return (
    [...(from === undefined ? [] : [`renamed from ${quoteName(from)}`]), ...kinds].join(', ') || 'modified'
  );
}
