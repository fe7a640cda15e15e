import * as v from 'valibot';
import { LAYOUT, type SessionFiles } from '#base/store/layout';
import { appendRecords, readLines } from '#base/store/records';
import type { Store } from '#base/store/store';

const TurnSchema = v.object({
  order: v.number(),
  host_pid: v.optional(v.number()),
  /** A prompt came, and no reply yet. */
  open: v.optional(v.boolean()),
});

type Turn = v.InferOutput<typeof TurnSchema>;

const TAIL_BYTES = 512;

/**
 * Puts the session after every other in the project's order of work. The order is the time, except that it never
 * goes back when the clock does: the highest so far is kept as the time of one file.
 */
export function noteTurn(store: Store, files: SessionFiles, facts?: Omit<Turn, 'order'>): void {
  const order = Math.max(Date.now(), Math.round(store.stat(LAYOUT.clock)?.mtimeMs ?? 0) + 1);
  appendRecords(store, files.turns, [{ ...facts, order }]);
  store.touch(LAYOUT.clock, new Date(order));
}

/** Unlike the heartbeat, this outlasts the session. */
export function lastTurn(store: Store, files: SessionFiles): Turn | undefined {
  return readLines(store, files.turns, TurnSchema, TAIL_BYTES).records.at(-1);
}
