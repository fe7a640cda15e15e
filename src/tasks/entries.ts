import type { Project } from '#base/project/project';
import { newId } from '#base/store/ids';
import { now } from '#base/text/format';
import { entryText } from './entry-text.ts';
import type { ItemType, ProjectEvent } from './ledger/events.ts';
import type { Ledger } from './ledger/ledger.ts';
import type { Decision, ProgressItem, Task } from './ledger/state.ts';
import { appendNumbered } from './numbering.ts';
import { findDecision, findItem } from './references.ts';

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

/** All of them, or none if one is unknown. A removed item can only be reopened. */
export function setItemStatus(
  ledger: Ledger,
  references: string[],
  status: ProgressItem['status'],
): ProgressItem[] {
  const orRemoved = status === 'open';
  const items = [...new Set(references.map((reference) => findItem(ledger.state, reference, { orRemoved })))];
  const events = items.filter((item) => item.status !== status).map((item) => statusEvent(item, status));
  if (events.length > 0) ledger.append(...events);
  return items.map((item) => ({ ...item, status }));
}

function statusEvent(
  { id, task_id, number, type, text }: ProgressItem,
  status: ProgressItem['status'],
): ProjectEvent {
  const about = { at: now(), id, task_id };
  if (status === 'open')
    return { type: 'progress.added', ...about, number, item_type: type, text, reopened: true };
  return { type: status === 'done' ? 'progress.completed' : 'progress.removed', ...about };
}

/** With no task, it is the whole project's. */
export function addDecision(
  project: Project,
  ledger: Ledger,
  task: Task | undefined,
  { text, why }: { text: string; why?: string },
): Decision {
  const id = newId();
  ledger.append({
    type: 'decision.added',
    at: now(),
    id,
    task_id: task?.id,
    text: entryText(project, 'decision', text),
    why: reasonText(project, why),
  });
  return findDecision(ledger.state, id);
}

/** All of them, or none if one is unknown. Withdrawing one again changes nothing. */
export function withdrawDecisions(
  project: Project,
  ledger: Ledger,
  references: string[],
  why?: string,
): Decision[] {
  const decisions = [...new Set(references.map((reference) => findDecision(ledger.state, reference)))];
  const reason = reasonText(project, why);
  const events = decisions
    .filter((decision) => ledger.state.decisions.includes(decision))
    .map(
      ({ id, task_id, text }): ProjectEvent => ({
        type: 'decision.added',
        at: now(),
        id: newId(),
        task_id,
        text: `Withdrawn: ${text}`,
        why: reason,
        withdraws: id,
      }),
    );
  if (events.length > 0) ledger.append(...events);
  return decisions;
}

function reasonText(project: Project, why: string | undefined): string | undefined {
  return why === undefined ? undefined : entryText(project, 'reason', why);
}
