import type { Project } from '../../base/project/project.ts';
import { clip } from '../../base/text/clip.ts';
import { codeSpan } from '../../base/text/quote.ts';
import { rankChecks } from '../../capsule/ranking.ts';
import { type StoredCapsule, savedSnapshot } from '../../capsule/read.ts';
import { type Capsule, workWithReport } from '../../capsule/schema.ts';
import { isHandoffDocument } from '../../checkout/own-files.ts';
import { type ChecklistItem, currentReport, makeReport } from '../../session/work.ts';
import { decisionsFor } from '../../tasks/details.ts';
import type { LedgerState } from '../../tasks/ledger/state.ts';
import { taskById } from '../../tasks/references.ts';
import { renderCheck } from '../briefing/work-sections.ts';
import { committable } from './committed-text.ts';
import type { Sections } from './sections.ts';

const MAX_EXCERPT_BYTES = 300;

/** What the work state says for each section. Of the conversation it takes three short excerpts and no more. */
export function sectionsFromWork(project: Project, stored: StoredCapsule, ledger: LedgerState): Sections {
  const { capsule } = stored;
  const { task } = capsule;
  const items = (type: string): string[] =>
    (task?.progress ?? []).filter((item) => item.type === type).map(({ text }) => text);
  const work = workWithReport(capsule);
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
  const decisions = decisionsFor(ledger, taskById(ledger, task?.id)).toReversed();
  return {
    goal: task ? [task.title] : excerpt(work.objective ?? message),
    state: [
      ...labelled('Task', task ? [`${task.display_id} (${task.status})`] : []),
      ...labelled('Done', [...report.done, ...checklist('completed')]),
      ...checkLines(capsule),
      ...labelled('Note', [...notes, ...items('note')]),
      ...labelled('Last reply', excerpt(work.turn_summary)),
    ],
    decisions: [
      ...labelled(
        'Pinned',
        work.pins.map(({ text }) => text),
      ),
      ...decisions.map(decisionLine),
    ],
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
    files: relevantFiles(project, stored).map(codeSpan),
  };
}

export function decisionLine({ text, why }: { text: string; why?: string | undefined }): string {
  return why ? `${text} (why: ${why})` : text;
}

/** Each check's latest outcome, without its output. */
export function checkLines({ work }: Capsule): string[] {
  return rankChecks(work.commands.filter(({ kind }) => kind === 'check')).map((check) =>
    renderCheck({ ...check, output: [] }).replace(/^- /, 'Check: '),
  );
}

export function labelled(label: string, entries: string[]): string[] {
  return entries.map((entry) => `${label}: ${entry}`);
}

/** The last edited first. The manifest has every uncommitted file, where the capsule may have had to cut its list. */
function relevantFiles({ store, privacy }: Project, stored: StoredCapsule): string[] {
  const saved = savedSnapshot(store, stored);
  const { work, repo } = stored.capsule;
  const uncommitted = saved.state === 'known' ? saved.files.map(({ path }) => path) : repo.changed_files;
  return [...work.touched_files.toReversed(), ...uncommitted].filter(
    (file) => !file.startsWith('/') && !isHandoffDocument(file) && !privacy.excludes(file),
  );
}
