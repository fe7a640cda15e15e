import type { Project } from '#base/project/project';
import { clip } from '#base/text/clip';
import { codeSpan } from '#base/text/quote';
import { rankChecks } from '#capsule/ranking';
import { isHandoffDocument } from '#checkout/own-files';
import type { WorkView } from '#recovery/view';
import { type ChecklistItem, currentReport, makeReport, type Work } from '#session/work';
import { decisionsFor } from '#tasks/details';
import { taskStanding } from '#tasks/ledger/state';
import { snapshotTask } from '#tasks/snapshot';
import { renderCheck, renderEffect } from '../briefing/command-sections.ts';
import { committable } from './committed-text.ts';
import type { Sections } from './sections.ts';

const MAX_EXCERPT_BYTES = 300;

/** What the work state says for each section. Of the conversation it takes three short excerpts and no more. */
export function sectionsFromWork(project: Project, view: WorkView): Sections {
  const { work, ledger } = view;
  const task = view.task && snapshotTask(ledger, view.task);
  const items = (type: string): string[] =>
    (task?.progress ?? []).filter((item) => item.type === type).map(({ text }) => text);

  const carried = currentReport(work.earlier_reports);
  const report = carried?.report ?? makeReport(() => []);
  const excerpt = (text: string | null | undefined): string[] =>
    text ? [clip(committable(project, text), MAX_EXCERPT_BYTES)] : [];
  const checklist = (status: ChecklistItem['status']): string[] =>
    work.checklist.filter((item) => item.status === status).map(({ text }) => text);
  const latest = work.requests.at(-1);
  const isUnfinished = work.requests.length > 1 && latest?.status !== 'ended';
  const notes = work.earlier_reports.flatMap((earlier) => earlier.report.notes);
  const message = work.earlier_reports.findLast((earlier) => earlier.message)?.message;
  const decisions = decisionsFor(ledger, view.task).toReversed();
  return {
    goal: task ? [task.title] : excerpt(work.objective ?? message),
    state: [
      ...labelled('Task', task && view.task ? [`${task.display_id} (${taskStanding(view.task)})`] : []),
      ...labelled('Done', [...report.done, ...checklist('completed')]),
      ...checkLines(work),
      ...effectLines(work),
      ...labelled('Note', [...notes, ...items('note')]),
      ...labelled('Last reply', excerpt(work.turn_summary)),
    ],
    decisions: [...pinLines(work), ...decisions.map(decisionLine)],
    breaking: [],
    next: [
      ...labelled('Blocker', [...report.blockers, ...items('blocker')]),
      ...(task?.blocked_by ?? []).map(({ display_id, title }) => `Blocked by ${display_id}: ${title}`),
      ...labelled('Unfinished request', isUnfinished ? excerpt(latest?.text) : []),
      ...labelled('In progress', checklist('in_progress')),
      ...report.next,
      ...report.remaining,
      ...items('todo'),
      ...checklist('pending'),
      ...labelled('Risk', [...report.risks, ...items('risk')]),
    ],
    files: relevantFiles(view).map(codeSpan),
  };
}

export function decisionLine({ text, why }: { text: string; why?: string }): string {
  return why ? `${text} (why: ${why})` : text;
}

/** Each check's latest outcome, without its output. */
export function checkLines(work: Work): string[] {
  return rankChecks(work.commands.filter(({ kind }) => kind === 'check')).map((check) =>
    renderCheck({ ...check, output: [] }).replace(/^- /, 'Check: '),
  );
}

export function effectLines({ commands }: Work): string[] {
  const effects = commands.filter(({ kind }) => kind === 'effect');
  return effects.map((effect) => renderEffect({ ...effect, output: [] }).slice('- '.length));
}

export function pinLines({ pins }: Work): string[] {
  return pins.map(({ text }) => `Pinned: ${text}`);
}

function labelled(label: string, entries: string[]): string[] {
  return entries.map((entry) => `${label}: ${entry}`);
}

/** The last edited first. The manifest has every uncommitted file, where the capsule may have had to cut its list. */
function relevantFiles({ work, saved, checkpoint }: WorkView): string[] {
  const uncommitted =
    saved?.state === 'known' ? saved.files.map(({ path }) => path) : checkpoint?.capsule.repo.changed_files;
  return [...work.touched_files.toReversed(), ...(uncommitted ?? [])].filter(
    (file) => !isHandoffDocument(file),
  );
}
