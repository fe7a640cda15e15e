import * as v from 'valibot';
import type { Entry } from './entries.ts';

export const LifecycleSchema = v.object({
  phase: v.picklist(['observing', 'checkpointed', 'recovered', 'degraded']),
  degraded_reason: v.nullable(v.string()),
  /** `begun` at the warning, `saved` once a capsule followed it, `briefed` until work goes on. */
  compaction: v.picklist(['none', 'begun', 'saved', 'briefed']),
});

export type Lifecycle = v.InferOutput<typeof LifecycleSchema>;

export const INITIAL_LIFECYCLE: Lifecycle = { phase: 'observing', degraded_reason: null, compaction: 'none' };
export const NO_CHECKPOINT = 'no checkpoint was saved before this compaction';

export function nextLifecycle(current: Lifecycle, entry: Entry): Lifecycle {
  const degraded = (reason: string): Lifecycle => ({
    ...current,
    phase: 'degraded',
    degraded_reason: reason,
  });
  switch (entry.type) {
    case 'compacting':
      return { ...current, compaction: 'begun' };
    case 'checkpoint': {
      // One made after the compaction does not undo its having come without one.
      if (entry.reason === 'post_compact') return current;
      const compaction = entry.reason === 'pre_compact' ? 'saved' : current.compaction;
      return { phase: 'checkpointed', degraded_reason: null, compaction };
    }
    case 'capture_failed':
      return degraded(`the checkpoint failed: ${entry.problem}`);
    case 'compacted':
      if (current.phase === 'checkpointed' || ['saved', 'briefed'].includes(current.compaction))
        return current;
      return degraded(current.degraded_reason ?? NO_CHECKPOINT);
    case 'briefed':
      if (entry.problem) return { ...degraded(entry.problem), compaction: 'briefed' };
      return { phase: 'recovered', degraded_reason: null, compaction: 'briefed' };
    case 'prompt':
    case 'edit':
    case 'command':
      return current.compaction === 'briefed' ? { ...current, compaction: 'none' } : current;
    default:
      return current;
  }
}
