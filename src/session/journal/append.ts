import { sessionFiles } from '#base/store/layout';
import { appendRecords } from '#base/store/records';
import type { Store } from '#base/store/store';
import { now } from '#base/text/format';
import type { Instance } from '../instance.ts';
import type { Entry, EntryBody } from './entries.ts';

const FOLD_EVERY_BYTES = 64 * 1024;

export function stamped({ agentId }: Pick<Instance, 'agentId'>, body: EntryBody, at = now()): Entry {
  return { at, ...(agentId && { agent: agentId }), ...body };
}

/** Appends without reading. The rare append that crosses a boundary folds, so that no checkpoint meets a backlog. */
export async function appendToJournal(store: Store, instance: Instance, bodies: EntryBody[]): Promise<void> {
  if (bodies.length === 0) return;
  const entries = bodies.map((body) => stamped(instance, body));
  const { before, after } = appendRecords(store, sessionFiles(store, instance.sessionId).journal, entries);
  if (Math.floor(before / FOLD_EVERY_BYTES) === Math.floor(after / FOLD_EVERY_BYTES)) return;
  const { openJournal } = await import('./journal.ts');
  await openJournal(store, instance.sessionId).save();
}
