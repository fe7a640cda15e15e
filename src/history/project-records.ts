import { readEvents } from '../ledger/ledger.ts';
import type { Store } from '../store/store.ts';
import { fromPin, type PastRecord } from './records.ts';

/** What was written down for every session, oldest first. */
export function projectRecords(store: Store): PastRecord[] {
  const events = readEvents(store);
  const unpinned = new Set(events.flatMap((event) => (event.type === 'pin.removed' ? event.id : [])));
  return events
    .flatMap((event) => (event.type === 'pin.added' ? fromPin(event, unpinned) : []))
    .map((record) => ({ ...record, session_id: null }));
}
