import type { Store } from '#base/store/store';
import { openLedger, readEvents } from '#tasks/ledger/ledger';
import { itemDisplayId, taskDisplayId } from '#tasks/references';
import { data, fromPin, type PastRecord } from './records.ts';

/** What was written down for every session: the project's pins, tasks, progress items and decisions. */
export function projectRecords(store: Store): PastRecord[] {
  const events = readEvents(store);
  const unpinned = new Set(events.flatMap((event) => (event.type === 'pin.removed' ? event.id : [])));
  const { tasks, items, decisions } = openLedger(store).state;
  return [
    ...events.flatMap((event) => (event.type === 'pin.added' ? fromPin(event, unpinned) : [])),
    ...tasks.flatMap((task) =>
      data('note', task.created_at, `task ${taskDisplayId(task)}, ${task.status}`, task.title),
    ),
    ...items
      .filter(({ status }) => status !== 'removed')
      .flatMap((item) =>
        data('note', item.at, `${item.type} ${itemDisplayId(item)}, ${item.status}`, item.text),
      ),
    ...decisions.flatMap(({ at, text, why }) =>
      data('note', at, 'decision', why ? `${text}\nWhy: ${why}` : text),
    ),
  ].map((record) => ({ ...record, session_id: null }));
}
