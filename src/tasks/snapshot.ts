import * as v from 'valibot';
import { Ulid } from '#base/store/fields';
import { urgentFirst } from '#base/text/fit';
import { blockingTasks, decisionsFor, itemsOf } from './details.ts';
import { ITEM_TYPES } from './ledger/events.ts';
import { type LedgerState, TASK_STATUSES, type Task } from './ledger/state.ts';
import { itemDisplayId, taskDisplayId } from './references.ts';

const TaskDisplayId = v.pipe(v.string(), v.regex(/^CTX-\d{4,16}$/));

const ItemsSchema = v.array(
  v.object({
    display_id: v.pipe(v.string(), v.regex(/^PX-\d{4,16}$/)),
    type: v.picklist(ITEM_TYPES),
    text: v.string(),
  }),
);

/** A task as it stood at one moment, in the shape that capsules and briefings take. */
export const TaskSnapshotSchema = v.object({
  id: Ulid,
  display_id: TaskDisplayId,
  title: v.string(),
  status: v.picklist(TASK_STATUSES),
  /** The open items. */
  progress: ItemsSchema,
  /** The items that are done. Absent from capsules of release 0.1.0. */
  finished: v.optional(ItemsSchema),
  decisions: v.array(v.object({ text: v.string(), why: v.optional(v.string()) })),
  /** The unfinished tasks that block it. */
  blocked_by: v.array(v.object({ display_id: TaskDisplayId, title: v.string() })),
});

export type TaskSnapshot = v.InferOutput<typeof TaskSnapshotSchema>;
export type TaskLists = Pick<TaskSnapshot, 'progress' | 'decisions' | 'blocked_by'>;
export type TaskEntry = TaskLists[keyof TaskLists][number];

export function snapshotTask(ledger: LedgerState, task: Task): TaskSnapshot {
  const itemsThatAre = (status: 'open' | 'done'): TaskSnapshot['progress'] =>
    itemsOf(ledger, task)
      .filter((item) => item.status === status)
      .map((item) => ({ display_id: itemDisplayId(item), type: item.type, text: item.text }));
  return {
    id: task.id,
    display_id: taskDisplayId(task),
    title: task.title,
    status: task.status,
    progress: itemsThatAre('open'),
    finished: itemsThatAre('done'),
    decisions: decisionsFor(ledger, task).map(({ text, why }) => ({ text, ...(why && { why }) })),
    blocked_by: blockingTasks(ledger, task).map((other) => ({
      display_id: taskDisplayId(other),
      title: other.title,
    })),
  };
}

/** What is kept first when not all fits: blockers, then open items and decisions by turns, then notes. */
export function rankTaskEntries({ progress, decisions, blocked_by }: TaskLists): TaskEntry[] {
  const ofType = (...types: string[]): TaskLists['progress'] =>
    progress.filter(({ type }) => types.includes(type));
  const items = urgentFirst(ofType('risk', 'todo'), ({ type }) => type === 'risk');
  const byTurns = [items, decisions.toReversed()]
    .flatMap((list) => list.map((entry, place) => ({ entry, place })))
    .sort((a, b) => a.place - b.place)
    .map(({ entry }) => entry);
  return [...ofType('blocker').reverse(), ...blocked_by, ...byTurns, ...ofType('note').reverse()];
}
