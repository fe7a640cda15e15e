import { capitalize } from '#base/text/format';
import { decisionsFor, itemsOf, type LinkedTask, linkedTasks } from './details.ts';
import type { Decision, LedgerState, ProgressItem, Task } from './ledger/state.ts';
import { decisionDisplayId, itemDisplayId, taskDisplayId } from './references.ts';

/** Tasks as every command's JSON gives them. */
export interface TaskJson {
  id: string;
  displayId: string;
  title: string;
  status: Capitalize<Task['status']>;
  dropped?: true;
  createdAt: string;
  updatedAt: string;
}

export interface ItemJson {
  id: string;
  displayId: string;
  taskId: string;
  itemType: Capitalize<ProgressItem['type']>;
  status: Capitalize<ProgressItem['status']>;
  text: string;
  createdAt: string;
}

export interface DecisionJson {
  id: string;
  displayId: string;
  taskId: string | null;
  text: string;
  why: string | null;
  createdAt: string;
}

export type LinkedTaskJson = TaskJson & Pick<LinkedTask, 'relation'>;

interface TaskDetailsJson extends TaskJson {
  progress: ItemJson[];
  decisions: DecisionJson[];
  links: LinkedTaskJson[];
}

export function taskDetailsJson(ledger: LedgerState, task: Task): TaskDetailsJson {
  return {
    ...taskJson(task),
    progress: itemsOf(ledger, task).map(itemJson),
    decisions: decisionsFor(ledger, task).map(decisionJson),
    links: linkedTasks(ledger, task).map(linkedTaskJson),
  };
}

export function taskJson(task: Task): TaskJson {
  const { id, title, status, dropped, created_at: createdAt, updated_at: updatedAt } = task;
  return {
    id,
    displayId: taskDisplayId(task),
    title,
    status: capitalize(status),
    dropped,
    createdAt,
    updatedAt,
  };
}

export function linkedTaskJson({ relation, task }: LinkedTask): LinkedTaskJson {
  return { relation, ...taskJson(task) };
}

export function itemJson(item: ProgressItem): ItemJson {
  return {
    id: item.id,
    displayId: itemDisplayId(item),
    taskId: item.task_id,
    itemType: capitalize(item.type),
    status: capitalize(item.status),
    text: item.text,
    createdAt: item.at,
  };
}

export function decisionJson({ id, number, task_id, text, why, at }: Decision): DecisionJson {
  return {
    id,
    displayId: decisionDisplayId({ number }),
    taskId: task_id ?? null,
    text,
    why: why ?? null,
    createdAt: at,
  };
}
