import type { Project } from '#base/project/project';
import { newId } from '#base/store/ids';
import { now } from '#base/text/format';
import { entryText } from './entry-text.ts';
import type { ItemType } from './ledger/events.ts';
import type { Ledger } from './ledger/ledger.ts';
import type { Decision, ProgressItem, Task } from './ledger/state.ts';
import { appendNumbered } from './numbering.ts';
import { findItem } from './references.ts';

export function addItem(
  project: Project,
  ledger: Ledger,
  task: Task,
  item_type: ItemType,
  given: string,
): ProgressItem {
  const text = entryText(project, item_type, given);
  const id = newId();
  return appendNumbered(ledger, 'items', id, (number) => ({
    type: 'progress.added',
    at: now(),
    id,
    task_id: task.id,
    number,
    item_type,
    text,
  }));
}

/** All of them, or none if one is unknown. */
export function closeItems(ledger: Ledger, references: string[], status: 'done' | 'removed'): ProgressItem[] {
  const items = [...new Set(references.map((reference) => findItem(ledger.state, reference)))];
  const type = status === 'done' ? 'progress.completed' : 'progress.removed';
  const events = items
    .filter((item) => item.status !== status)
    .map(({ id, task_id }) => ({ type, at: now(), id, task_id }) as const);
  if (events.length > 0) ledger.append(...events);
  return items.map((item) => ({ ...item, status }));
}

/** With no task, it is the whole project's. */
export function addDecision(
  project: Project,
  ledger: Ledger,
  task: Task | undefined,
  { text, why }: { text: string; why?: string },
): Decision {
  const decision: Decision = {
    id: newId(),
    at: now(),
    ...(task && { task_id: task.id }),
    text: entryText(project, 'decision', text),
    ...(why !== undefined && { why: entryText(project, 'reason', why) }),
  };
  ledger.append({ type: 'decision.added', ...decision });
  return decision;
}
