import type { Project } from '#base/project/project';
import { clip } from '#base/text/clip';
import { quoteInline } from '#base/text/quote';
import { type EventName, eventName, type ProjectEvent } from './ledger/events.ts';
import { eventsNewestFirst, isLedgerTracked } from './ledger/ledger.ts';
import type { LedgerState } from './ledger/state.ts';
import { decisionDisplayId, itemDisplayId, taskById, taskDisplayId } from './references.ts';

export const DEFAULT_MAX_EVENTS = 10;
const MAX_QUOTED_BYTES = 100;

interface EventFilters {
  /** Without it, the whole project's events. */
  taskId?: string;
  /** Milliseconds since the epoch. */
  since?: number;
  limit?: number;
}

export interface RecentEvent {
  eventType: EventName;
  at: string;
  taskId: string | null;
  /** One line, with its text quoted. */
  summary: string;
  /** The event's other fields, as logged. */
  data: Record<string, unknown>;
}

/** Newest first. */
export async function recentEvents(
  project: Project,
  ledger: LedgerState,
  { taskId, since = Number.NEGATIVE_INFINITY, limit = DEFAULT_MAX_EVENTS }: EventFilters,
): Promise<RecentEvent[]> {
  if (await isLedgerTracked(project)) return [];
  const found: RecentEvent[] = [];
  for (const event of eventsNewestFirst(project.store, taskId)) {
    if (found.length >= limit) break;
    if (!event || Date.parse(event.at) < since || isLostClaim(ledger, event)) continue;
    const eventType = eventName(event);
    if (!eventType) continue;
    const { type: _, at, task_id, ...data } = { task_id: undefined, ...event };
    if (taskId && task_id !== taskId && !('other_id' in event && event.other_id === taskId)) continue;
    found.push({ eventType, at, taskId: task_id ?? null, summary: summarize(ledger, event), data });
  }
  return found;
}

function isLostClaim(ledger: LedgerState, event: ProjectEvent): boolean {
  if (event.type === 'task.created') return taskById(ledger, event.task_id)?.number !== event.number;
  return (
    event.type === 'progress.added' && ledger.items.find(({ id }) => id === event.id)?.number !== event.number
  );
}

function summarize(ledger: LedgerState, event: ProjectEvent): string {
  const quoted = (text: string): string => quoteInline(clip(text, MAX_QUOTED_BYTES));
  const taskName = (id: string): string => {
    const task = taskById(ledger, id);
    return task ? taskDisplayId(task) : id;
  };
  switch (event.type) {
    case 'checkpoint.created':
      return `${event.id}, ${event.done} done, ${event.remaining} remaining`;
    case 'checkpoint.corrected':
      return `${event.id}: ${event.fields.join(', ')}`;
    case 'task.created': {
      const was = event.renamed_from === undefined ? '' : `, was ${quoted(event.renamed_from)}`;
      return `${taskName(event.task_id)} ${quoted(event.title)}${was}`;
    }
    case 'task.started':
    case 'task.completed':
      return taskName(event.task_id);
    case 'task.linked':
    case 'task.unlinked':
      return `${taskName(event.task_id)} ${event.kind} ${taskName(event.other_id)}`;
    case 'progress.added':
    case 'progress.completed':
    case 'progress.removed': {
      const item = ledger.items.find(({ id }) => id === event.id);
      if (!item) return event.id;
      return `${itemDisplayId(item)} ${item.type}${item.status === 'removed' ? '' : ` ${quoted(item.text)}`}`;
    }
    case 'decision.added': {
      // An agent that reads the events must not take a withdrawn decision for one that stands.
      const withdrawn = ledger.withdrawn_decisions.find(({ id }) => id === (event.withdraws ?? event.id));
      if (!withdrawn) return quoted(event.text);
      if (!event.withdraws) return `${decisionDisplayId(withdrawn)}, since withdrawn`;
      return decisionDisplayId(withdrawn) + (event.why ? ` (why: ${quoted(event.why)})` : '');
    }
    case 'pin.added':
    case 'pin.removed':
      return event.id;
  }
}
