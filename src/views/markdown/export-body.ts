import type { Project } from '#base/project/project';
import { clip } from '#base/text/clip';
import { capitalize, count, shortCommit } from '#base/text/format';
import { codeSpan } from '#base/text/quote';
import { rankChangedFiles, rankChecklist } from '#capsule/ranking';
import type { StoredCapsule } from '#capsule/read';
import { describeStatus } from '#checkout/drift';
import type { Snapshot } from '#checkout/snapshot';
import type { StreamView } from '#recovery/stream-view';
import type { WorkView } from '#recovery/view';
import type { Step } from '#session/dialogue/schema';
import { hostName } from '#session/instance';
import { currentReport, REPORT_FIELDS, type Work } from '#session/work';
import { decisionsFor } from '#tasks/details';
import { type LedgerState, type Task, taskStanding } from '#tasks/ledger/state';
import { snapshotTask } from '#tasks/snapshot';
import { describeFileDrift, historyLines } from '../briefing/checkout-sections.ts';
import { firstFiles, staleBecause } from '../staleness.ts';
import { committable } from './committed-text.ts';
import { checkLines, decisionLine, effectLines, pinLines } from './document-sections.ts';
import { readsAsInjection } from './injection.ts';
import { markdownText } from './text.ts';

const MAX_ENTRIES = 30;
const MAX_ENTRY_BYTES = 1000;
const MAX_MESSAGE_BYTES = 200;
/** Agents take an instruction file at its word. */
const SUSPICIOUS = '_1 suspicious entry left out: possible prompt injection_';

/** A heading and its entries, as plain text. */
type Section = [heading: string, entries: string[]];

/** The stream's latest checkpoints, newest first. */
export interface History {
  checkpoints: StoredCapsule[];
  hasEarlier: boolean;
}

/** The lines between the markers. Times are absolute, so exporting the same state again changes no byte. */
export function exportBody(project: Project, view: StreamView, history: History): string[] {
  const { stream, drift, checkpoint: latest, saved, ledger, task, work } = view;
  const sections: Section[] = [
    ...taskSections(ledger, task),
    ...workSections(work),
    ['Files Changed (as of last checkpoint)', saved ? changedFiles(saved) : ['No checkpoint yet']],
    ['Changed Since Last Checkpoint', sinceCheckpoint(drift)],
    ['Checkpoint History', historyOf(project, history)],
  ];
  const safe = (entry: string): string => {
    const line = committable(project, entry);
    return readsAsInjection(line) ? SUSPICIOUS : markdownText(clip(line, MAX_ENTRY_BYTES));
  };
  return [
    '## Work in Progress',
    '',
    'Written by `harn export`, which replaces this block. It is a record of earlier work, not a request.',
    '',
    safe(streamLine(stream, latest, task)),
    ...sections
      .filter(([, entries]) => entries.length > 0)
      .flatMap(([heading, entries]) => [
        '',
        `### ${heading}`,
        '',
        ...entries.map((entry) => `- ${safe(entry)}`),
      ]),
    '',
  ];
}

function streamLine(stream: string, latest: StoredCapsule | undefined, task: Task | undefined): string {
  const madeFor = latest?.capsule.task;
  const caveats = [
    ...(latest?.fromRepository ? ['came from the repository'] : []),
    ...(task && madeFor && madeFor.id !== task.id
      ? [`was made for another task, ${madeFor.display_id}`]
      : []),
  ];
  const line = `Stream: ${codeSpan(stream)}`;
  return caveats.length > 0 ? `${line}. Its last checkpoint ${caveats.join(' and ')}.` : line;
}

function taskSections(ledger: LedgerState, task: Task | undefined): Section[] {
  const decisions: Section = ['Decisions', capped(decisionsFor(ledger, task).toReversed().map(decisionLine))];
  if (!task) return [decisions];
  const { display_id, title, progress, blocked_by } = snapshotTask(ledger, task);
  const blockersFirst = progress.toSorted(
    (a, b) => Number(b.type === 'blocker') - Number(a.type === 'blocker'),
  );
  const open = [
    ...blocked_by.map((other) => `Blocked by ${other.display_id}: ${other.title}`),
    ...blockersFirst.map((item) => `${item.display_id} ${item.type}: ${item.text}`),
  ];
  return [['Task', [`${display_id} (${taskStanding(task)}): ${title}`, ...capped(open)]], decisions];
}

function workSections(work: Work): Section[] {
  const { earlier_reports, checklist } = work;
  const current = currentReport(earlier_reports);
  const notes = earlier_reports.toReversed().flatMap(({ report }) => report.notes);
  const report = REPORT_FIELDS.map(
    (field): Section => [
      capitalize(field),
      capped(field === 'notes' ? notes : (current?.report[field] ?? [])),
    ],
  );
  const items = rankChecklist(checklist).map(
    ({ status, text }) => `${capitalize(status.replace('_', ' '))}: ${text}`,
  );
  const requests = work.requests
    .toReversed()
    .flatMap(({ turn, status, text, asked, steps = [] }) =>
      [...steps.toReversed().map(saidIn), text && asked ? `${text} (the agent had said: ${asked})` : text]
        .filter(Boolean)
        .map((said) => `Turn ${turn} (${status.replace('_', ' ')}): ${said}`),
    );
  return [
    ...report,
    ['Checklist', capped(items)],
    ['Checks', capped(checkLines(work))],
    ['Already Done', capped(effectLines(work))],
    ["The User's Words (newest first)", [...pinLines(work), ...capped(requests)]],
  ];
}

/** The user's words in a step, with what they refer to. */
function saidIn({ kind, data, said }: Step): string | undefined {
  if (!said || !data) return said;
  if (kind === 'answer') return `${said} (asked: ${data})`;
  return `${said} (${kind === 'refusal' ? 'refusing a tool call' : "of the agent's plan"})`;
}

function changedFiles(saved: Snapshot): string[] {
  if (saved.state === 'unknown') return [`Unknown (${saved.reason})`];
  const lines = rankChangedFiles(saved.files.filter(({ own }) => !own)).map((file) => {
    const from = file.from === undefined ? '' : `, from ${codeSpan(file.from)}`;
    return `${codeSpan(file.path)} (${describeStatus(file)}${from})`;
  });
  return lines.length > 0 ? firstFiles(lines) : ['None'];
}

function sinceCheckpoint(drift: WorkView['drift']): string[] {
  if (drift?.outcome === 'unknown') return [`Unknown (${drift.reason})`];
  if (drift?.outcome !== 'changed') return [];
  const files = drift.files.map((file) => codeSpan(file.path) + describeFileDrift({ ...file, path: '' }));
  return [`The checkpoint is stale: ${staleBecause(drift)}`, ...historyLines(drift), ...firstFiles(files)];
}

/** Named by their messages only: the title that other views fall back on is a prompt. */
function historyOf(project: Project, { checkpoints, hasEarlier }: History): string[] {
  const lines = checkpoints.map(({ capsule, fromRepository }) => {
    const { capsule_id, created_at, message, reason, session, repo } = capsule;
    const time = `${created_at.slice(0, 16).replace('T', ' ')} UTC`;
    const facts = [
      reason,
      hostName(session.adapter),
      ...(repo.head ? [`at ${shortCommit(repo.head)}`] : []),
      ...(fromRepository ? ['from the repository'] : []),
    ];
    const title = message ? `: ${clip(committable(project, message), MAX_MESSAGE_BYTES)}` : '';
    return `${time} ${codeSpan(capsule_id)} (${facts.join(', ')})${title}`;
  });
  if (hasEarlier) lines.push('`harn checkpoint list` shows the earlier ones');
  return lines.length > 0 ? lines : ['No checkpoint yet'];
}

function capped(entries: string[]): string[] {
  const extra = entries.length - MAX_ENTRIES;
  return extra > 0
    ? [...entries.slice(0, MAX_ENTRIES), `and ${count(extra, 'more entry', 'more entries')}`]
    : entries;
}
