import { HarnError } from '#base/errors';
import { quoteName } from '#base/text/quote';
import type { Decision, LedgerState, ProgressItem, Task } from './ledger/state.ts';

export function taskDisplayId({ number }: Pick<Task, 'number'>): string {
  return displayId('CTX', number);
}

export function itemDisplayId({ number }: Pick<ProgressItem, 'number'>): string {
  return displayId('PX', number);
}

export function decisionDisplayId({ number }: Pick<Decision, 'number'>): string {
  return displayId('DX', number);
}

/** By `CTX-0001`, `ctx-1`, `1` or its ULID. */
export function findTask({ tasks }: LedgerState, reference: string): Task {
  const task = findNumbered(tasks, 'CTX', reference);
  if (task) return task;
  throw new HarnError('unknown_task', `There is no task ${typed(reference)}. \`harn task list\` shows them.`);
}

export function findItem(
  { items }: LedgerState,
  reference: string,
  { orRemoved = false } = {},
): ProgressItem {
  const item = findNumbered(items, 'PX', reference);
  if (item && (orRemoved || item.status !== 'removed')) return item;
  const cause = item ? `${itemDisplayId(item)} was removed` : `There is no progress item ${typed(reference)}`;
  throw new HarnError('unknown_item', `${cause}. \`harn progress list\` shows them.`);
}

/** A withdrawn one too. */
export function findDecision(ledger: LedgerState, reference: string): Decision {
  const decision = findNumbered([...ledger.decisions, ...ledger.withdrawn_decisions], 'DX', reference);
  if (decision) return decision;
  throw new HarnError(
    'unknown_decision',
    `There is no decision ${typed(reference)}. \`harn decision list --all\` shows them.`,
  );
}

export function taskById({ tasks }: LedgerState, id: string | undefined): Task | undefined {
  return tasks.find((task) => task.id === id);
}

function displayId(prefix: string, number: number): string {
  return `${prefix}-${String(number).padStart(4, '0')}`;
}

function findNumbered<Entry extends { id: string; number: number }>(
  entries: Entry[],
  prefix: string,
  reference: string,
): Entry | undefined {
  const wanted = reference.trim().toUpperCase();
  const digits = new RegExp(`^(?:${prefix}-?|#)?(\\d+)$`).exec(wanted)?.[1];
  return entries.find(({ id, number }) => id === wanted || number === Number(digits));
}

function typed(reference: string): string {
  return quoteName(reference) || '""';
}
