import type { LinkKind } from './ledger/events.ts';
import type { Decision, LedgerState, ProgressItem, Task } from './ledger/state.ts';
import { taskById } from './references.ts';

export interface LinkedTask {
  /** How the task in hand stands to this one. */
  relation: LinkKind | 'blocked_by';
  task: Task;
}

/** The task's items that were not removed, oldest first. */
export function itemsOf({ items }: LedgerState, task: Task): ProgressItem[] {
  return items.filter((item) => item.task_id === task.id && item.status !== 'removed');
}

export function openItemsOf(ledger: LedgerState, task: Task | undefined): ProgressItem[] {
  return task ? itemsOf(ledger, task).filter((item) => item.status === 'open') : [];
}

/** The task's decisions and the whole project's, oldest first. */
export function decisionsFor(
  { decisions }: Pick<LedgerState, 'decisions'>,
  task: Task | undefined,
): Decision[] {
  return decisions.filter(({ task_id }) => task_id === undefined || task_id === task?.id);
}

export function linkedTasks(ledger: LedgerState, { id }: Task): LinkedTask[] {
  return ledger.links.flatMap(({ task_id, kind, other_id }): LinkedTask[] => {
    if (task_id !== id && other_id !== id) return [];
    const task = taskById(ledger, task_id === id ? other_id : task_id);
    return task ? [{ relation: kind === 'blocks' && other_id === id ? 'blocked_by' : kind, task }] : [];
  });
}

/** The unfinished tasks that block it. */
export function blockingTasks(ledger: LedgerState, task: Task): Task[] {
  return linkedTasks(ledger, task).flatMap(({ relation, task: other }) =>
    relation === 'blocked_by' && other.status !== 'done' ? [other] : [],
  );
}
