import { ago } from '#base/text/format';
import { BLOCK_INDENT, block, hanging, table, wrap, wrappedTable } from '#base/text/layout';
import { oneLine } from '#base/text/quote';
import type { StoredCapsule } from '#capsule/read';
import { decisionsFor, itemsOf, linkedTasks, openItemsOf } from '#tasks/details';
import {
  type Decision,
  type LedgerState,
  type ProgressItem,
  type Task,
  taskStanding,
} from '#tasks/ledger/state';
import { decisionDisplayId, itemDisplayId, taskById, taskDisplayId } from '#tasks/references';
import { describeCheckpoint } from '../describe-checkpoint.ts';

export const NO_TASKS = 'No tasks. Create one with: harn task create "TITLE"';

/** What was done to an item that now has this status. */
export const ITEM_VERBS = { open: 'Reopened', done: 'Finished', removed: 'Removed' } as const;

export function taskName(task: Task): string {
  return `${taskDisplayId(task)}: ${oneLine(task.title)}`;
}

export function taskListLines(ledger: LedgerState, tasks: Task[], bound: Task | undefined): string[] {
  const rows = tasks.map((task) => [
    taskDisplayId(task) + (task === bound ? ' *' : ''),
    taskStanding(task),
    String(openItemsOf(ledger, task).length),
    ago(task.updated_at),
    task.title,
  ]);
  const legend = bound && tasks.includes(bound) ? ['', '* bound here'] : [];
  return [...table([['TASK', 'STATUS', 'OPEN', 'UPDATED', 'TITLE'], ...rows], 4), ...legend];
}

export function taskLines(
  ledger: LedgerState,
  task: Task,
  isBound: boolean,
  checkpoints: StoredCapsule[],
): string[] {
  const links = linkedTasks(ledger, task).map(({ relation, task: other }) => [
    relation.replace('_', ' '),
    taskDisplayId(other),
    taskStanding(other),
    other.title,
  ]);
  return [
    wrap(taskName(task)),
    ...table([
      ['Id', task.id],
      ['Status', taskStanding(task) + (isBound ? ', bound here' : '')],
      ['Created', ago(task.created_at)],
      ['Updated', ago(task.updated_at)],
    ]),
    ...block('Progress', itemLines(itemsOf(ledger, task), BLOCK_INDENT)),
    ...block('Decisions', decisionLines(ledger, decisionsFor(ledger, task), BLOCK_INDENT)),
    ...block('Links', wrappedTable(links, BLOCK_INDENT)),
    ...block(
      'Latest checkpoints',
      checkpoints.flatMap((stored) => [
        stored.capsule.capsule_id,
        hanging('  ', describeCheckpoint(stored), BLOCK_INDENT),
      ]),
    ),
  ];
}

export function itemLines(items: ProgressItem[], margin = 0): string[] {
  return wrappedTable(
    items.map((item) => [itemDisplayId(item), item.type, item.status, item.text]),
    margin,
  );
}

export function decisionLines(ledger: LedgerState, decisions: Decision[], margin = 0): string[] {
  const rows = decisions.map(({ number, task_id, at, text, why }) => {
    const task = taskById(ledger, task_id);
    const owner = task ? taskDisplayId(task) : task_id ? 'lost task' : 'project';
    return [decisionDisplayId({ number }), owner, ago(at), why ? `${text}\nWhy: ${why}` : text];
  });
  return wrappedTable(rows, margin);
}
