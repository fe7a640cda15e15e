import { ago } from '#base/text/format';
import { BLOCK_INDENT, block, hanging, table, wrap, wrappedTable } from '#base/text/layout';
import { oneLine } from '#base/text/quote';
import type { StoredCapsule } from '#capsule/read';
import { decisionsFor, itemsOf, linkedTasks, openItemsOf } from '#tasks/details';
import type { Decision, LedgerState, ProgressItem, Task } from '#tasks/ledger/state';
import { itemDisplayId, taskById, taskDisplayId } from '#tasks/references';
import { describeCheckpoint } from '../describe-checkpoint.ts';

export const NO_TASKS = 'No tasks. Create one with: harn task create "TITLE"';

export function taskName(task: Task): string {
  return `${taskDisplayId(task)}: ${oneLine(task.title)}`;
}

export function taskListLines(ledger: LedgerState, tasks: Task[], bound: Task | undefined): string[] {
  const rows = tasks.map((task) => [
    taskDisplayId(task) + (task === bound ? ' *' : ''),
    task.status,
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
    other.status,
    other.title,
  ]);
  return [
    wrap(taskName(task)),
    ...table([
      ['Id', task.id],
      ['Status', task.status + (isBound ? ', bound here' : '')],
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
  const rows = decisions.map(({ task_id, at, text, why }) => {
    const task = taskById(ledger, task_id);
    const owner = task ? taskDisplayId(task) : task_id ? 'lost task' : 'project';
    return [owner, ago(at), why ? `${text}\nWhy: ${why}` : text];
  });
  return wrappedTable(rows, margin);
}
