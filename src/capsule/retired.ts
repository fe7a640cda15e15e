import * as v from 'valibot';
import { Count } from '#base/store/fields';
import { LAYOUT, type SessionFiles } from '#base/store/layout';
import { appendRecords, parseLines } from '#base/store/records';
import type { Store } from '#base/store/store';

const RetiredSchema = v.object({ session: v.string(), generation: Count });

/** Call before a session's highest generation is removed, so that its number is never given out again. */
export function retireGeneration(store: Store, files: SessionFiles, generation: number): void {
  if (generation > lastRetiredGeneration(store, files))
    appendRecords(store, LAYOUT.retired, [{ session: files.directory, generation }]);
}

/** Searches the bytes and parses one line, since every checkpoint asks. */
export function lastRetiredGeneration(store: Store, files: SessionFiles): number {
  const bytes = store.read(LAYOUT.retired) ?? Buffer.alloc(0);
  for (let end = bytes.length; end > 0; ) {
    const found = bytes.lastIndexOf(files.directory, end);
    if (found < 0) break;
    end = bytes.lastIndexOf('\n', found);
    const line = bytes.toString('utf8', end + 1, Math.max(found, bytes.indexOf('\n', found)));
    const [retired] = parseLines(line, RetiredSchema).records;
    if (retired) return retired.generation;
  }
  return 0;
}
