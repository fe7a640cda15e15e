import * as v from 'valibot';
import { Count } from '#base/store/fields';
import type { SessionFiles } from '#base/store/layout';
import { readRecord, serialize } from '#base/store/records';
import type { Store } from '#base/store/store';

const NoteSchema = v.object({
  /** The transcript that the session's hooks last named, with `transcript: full`. */
  file: v.optional(v.string()),
  bookmark: v.optional(
    v.object({ file: v.string(), offset: Count, memory: v.record(v.string(), v.unknown()) }),
  ),
  /** The journal's size when the bookmark was at the transcript's end. */
  journal_bytes: v.optional(Count),
  /** When the transcript had last changed at the latest import, in epoch milliseconds. */
  imported: v.optional(v.number()),
});

export type TranscriptNote = v.InferOutput<typeof NoteSchema>;

export function readNote(store: Store, files: SessionFiles): TranscriptNote {
  return readRecord(store, files.transcript, NoteSchema).record ?? {};
}

/** Losing it costs only a reading from the top. */
export function updateNote(store: Store, files: SessionFiles, change: TranscriptNote): Promise<void> {
  return store.write(files.transcript, serialize({ ...readNote(store, files), ...change }), {
    durable: false,
  });
}
