import * as v from 'valibot';
import { unless } from '#base/errors';
import { Count, Hashed } from '#base/store/fields';
import { sessionFilesByHash } from '#base/store/layout';
import { readLines, serialize } from '#base/store/records';
import type { Store } from '#base/store/store';

const LineSchema = v.union([
  v.looseObject({
    capsule_id: v.string(),
    session_hash: Hashed,
    generation: Count,
  }),
  v.looseObject({ resumed: v.string() }),
]);

/** Four times what any reader of an index looks at. */
const KEPT_TAIL_BYTES = 64 * 1024;

/** Drops the lines of checkpoints that are gone, and the index itself once it names none. */
export async function trimStreamIndex(store: Store, name: string): Promise<void> {
  const size = store.stat(name)?.size;
  const kept = trimmedLines(store, name);
  // A line that came meanwhile would be lost, so the next sweep does the job.
  if (!kept || store.stat(name)?.size !== size) return;
  if (kept.length === 0) store.remove(name);
  else await store.write(name, `${kept.map(serialize).join('\n')}\n`, { durable: false });
}

/** What is left of an index once it is trimmed; undefined if it needs no trimming. */
export function trimmedLines(store: Store, name: string): object[] | undefined {
  const size = store.stat(name)?.size ?? 0;
  const { records, damaged, newer } = readLines(store, name, LineSchema, KEPT_TAIL_BYTES);
  if (newer > 0) return undefined;
  const present = new Set(
    records.flatMap(({ capsule_id, session_hash, generation }): unknown[] => {
      if (capsule_id === undefined) return [];
      const capsule = sessionFilesByHash(store, String(session_hash)).capsule(Number(generation));
      return unless(['unsafe_store'], () => store.stat(capsule)) ? [capsule_id] : [];
    }),
  );
  const kept = records.filter((line) => present.has(line.capsule_id ?? line.resumed));
  // A damaged index that names nothing is the sign for its readers to rebuild it.
  const isTidy =
    kept.length === records.length && (damaged === 0 || kept.length === 0) && size <= KEPT_TAIL_BYTES;
  return isTidy ? undefined : kept;
}
