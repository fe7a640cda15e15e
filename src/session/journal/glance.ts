import * as v from 'valibot';
import { Count } from '../../base/store/fields.ts';
import { sessionFiles } from '../../base/store/layout.ts';
import { parseRecord, readRecord } from '../../base/store/records.ts';
import type { Store } from '../../base/store/store.ts';
import { INITIAL_LIFECYCLE, type Lifecycle, LifecycleSchema } from './phase.ts';

const Figure = v.optional(v.number());
const SampleSchema = v.object({ used_tokens: Figure, window_tokens: Figure, used_percent: Figure });
const CacheSchema = v.object({
  offset: Count,
  state: v.object({ main: v.object({ lifecycle: LifecycleSchema, usage: v.nullable(SampleSchema) }) }),
});

export type Sample = v.InferOutput<typeof SampleSchema>;

export interface Glance {
  phase: Lifecycle['phase'];
  /** The status line's latest sample. */
  sample: Sample | undefined;
  isEmpty: boolean;
}

/** Quotes inside recorded text are escaped, so only an entry's own fields can match these. */
const CHANGES_PHASE = /"type":"(?:checkpoint|capture_failed|compacted|briefed)"/;
const SAMPLE_MARK = '"source":"statusline"';

/** The main agent's phase, from the cached state. It folds only in the rare case that the cache is behind on that. */
export async function glanceAtSession(store: Store, sessionId: string): Promise<Glance> {
  const files = sessionFiles(store, sessionId);
  const { offset = 0, state } = readRecord(store, files.state, CacheSchema).record ?? {};
  const size = store.stat(files.journal)?.size ?? 0;
  const unfolded = store.read(files.journal, { from: offset })?.toString() ?? '';
  const main = size < offset || CHANGES_PHASE.test(unfolded) ? await refold(store, sessionId) : state?.main;
  const line = unfolded.split('\n').findLast((each) => each.includes(SAMPLE_MARK));
  const latest = line ? parseRecord(line, v.object({ usage: SampleSchema })).record : main;
  return {
    phase: (main?.lifecycle ?? INITIAL_LIFECYCLE).phase,
    sample: latest?.usage ?? undefined,
    isEmpty: size === 0,
  };
}

async function refold(
  store: Store,
  sessionId: string,
): Promise<{ lifecycle: Lifecycle; usage: Sample | null }> {
  const journal = (await import('./journal.ts')).openJournal(store, sessionId);
  await journal.save();
  return journal.state.main;
}
