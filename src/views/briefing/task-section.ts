import { clip, clipMiddle } from '#base/text/clip';
import type { Fitter } from '#base/text/fit';
import { quoteData, quoteInline } from '#base/text/quote';
import type { WorkView } from '#recovery/view';
import { decisionsFor } from '#tasks/details';
import { taskStanding } from '#tasks/ledger/state';
import {
  rankTaskEntries,
  snapshotTask,
  type TaskEntry,
  type TaskLists,
  type TaskSnapshot,
} from '#tasks/snapshot';
import { listSection, type Section, wholeOrShortened } from './section.ts';

const MAX_TITLE_BYTES = 120;
const MIN_ENTRY_BYTES = 160;

/** One line that every briefing of the task holds, and the entries that compete for room. */
interface TaskFacts extends TaskLists {
  heading: string;
  /** How many entries a capsule had already shed. */
  omitted: number;
}

/** The task as it is now, else as a teammate's checkpoint has it. With none, the project's decisions still hold. */
export function taskFacts({ ledger, task, checkpoint, audience }: WorkView): TaskFacts {
  if (task) {
    const snapshot = snapshotTask(ledger, task);
    return {
      ...snapshot,
      heading: heading(snapshot, task.status === 'done' ? ` (${taskStanding(task)})` : ''),
      omitted: 0,
    };
  }
  if (audience === 'same agent' || !checkpoint?.capsule.task)
    return { heading: '', progress: [], decisions: decisionsFor(ledger, task), blocked_by: [], omitted: 0 };
  const { task: saved, omitted } = checkpoint.capsule;
  return {
    ...saved,
    heading: heading(saved, ' (as at the checkpoint; it is not one of the tasks here)'),
    omitted: (omitted.task_progress ?? 0) + (omitted.task_decisions ?? 0) + (omitted.task_blocked_by ?? 0),
  };
}

export function taskSection(facts: TaskFacts): Fitter<Section> {
  const { progress, decisions, blocked_by, omitted } = facts;
  const items = [...blocked_by, ...progress, ...decisions];
  return wholeOrShortened(MIN_ENTRY_BYTES, (maxEntryBytes) =>
    listSection<TaskEntry>({
      heading: facts.heading ? 'Its open items and decisions' : "The project's decisions",
      items,
      ranked: rankTaskEntries({ progress, decisions, blocked_by }),
      render: (entry) => quoteData(clipMiddle(describeTaskEntry(entry), maxEntryBytes)),
      noun: 'task item',
      alreadyOmitted: omitted,
    }),
  );
}

export function describeTaskEntry(entry: TaskEntry): string {
  if ('title' in entry) return `blocked by ${entry.display_id}: ${entry.title}`;
  if ('type' in entry) return `${entry.display_id} ${entry.type}: ${entry.text}`;
  return `decision: ${entry.text}${entry.why ? ` (why: ${entry.why})` : ''}`;
}

function heading({ display_id, title }: TaskSnapshot, remark: string): string {
  return `Task ${display_id}: ${quoteInline(clip(title, MAX_TITLE_BYTES))}${remark}`;
}
