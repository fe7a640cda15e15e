import { onCompacted } from '../src/runner/handlers/compacted.ts';
import { runHook } from '../src/runner/run.ts';

runHook('post-compact', onCompacted);
