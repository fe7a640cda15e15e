import * as v from 'valibot';
import { Count } from '#base/store/fields';
import { sessionFiles } from '#base/store/layout';
import { parseRecord, readRecord } from '#base/store/records';
import type { Store } from '#base/store/store';
import { INITIAL_LIFECYCLE, type Lifecycle, LifecycleSchema } from './phase.ts';

const Figure = v.optional(v.number());
const SampleSchema = v.object({ used_tokens: Figure, window_tokens: Figure, used_percent: Figure });
const CacheSchema = v.object({
  offset: Count,
  state: v.object({ main: v.object({ lifecycle: LifecycleSchema, usage: v.nullable(SampleSchema) }) }),
});
/** Quotes inside recorded text are escaped, so only an entry's own fields can match these. */
const CHANGES_PHASE = /"type":"(?:checkpoint|capture_failed|compacted|briefed)"/;
const SAMPLE_MARK = '"source":"statusline"';

export type Sample = v.InferOutput<typeof SampleSchema>;

/**
 * The main agent's phase and the status line's latest sample. Folding would add a third to the status line's cost,
 * so that is done only when the phase may have changed since the state was cached.
 */
export async function glanceAtSession(
  store: Store,
  sessionId: string,
): Promise<{ phase: Lifecycle['phase']; sample: Sample | undefined; isEmpty: boolean }> {
  const files = sessionFiles(store, sessionId);
  const { offset = 0, state } = readRecord(store, files.state, CacheSchema).record ?? {};
  const size = store.stat(files.journal)?.size ?? 0;
  const unfolded = store.read(files.journal, { from: offset })?.toString() ?? '';
  const main = size < offset || CHANGES_PHASE.test(unfolded) ? await refold(store, sessionId) : state?.main;
  const line = unfolded.split('\n').findLast((each) => each.includes(SAMPLE_MARK));
  const latest = line ? parseRecord(line, v.object({ usage: SampleSchema })).record : main;
  const { phase } = main?.lifecycle ?? INITIAL_LIFECYCLE;
  return { phase, sample: latest?.usage ?? undefined, isEmpty: size === 0 };
}

async function refold(
  store: Store,
  sessionId: string,
): Promise<{ lifecycle: Lifecycle; usage: Sample | null }> {
  const journal = (await import('./journal.ts')).openJournal(store, sessionId);
  await journal.save();
  return journal.state.main;
}
