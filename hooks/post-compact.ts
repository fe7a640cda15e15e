import { onCompacted } from '../src/runner/reactions/compacted.ts';
import { runHook } from '../src/runner/run.ts';

runHook('post-compact', { compacted: onCompacted });
