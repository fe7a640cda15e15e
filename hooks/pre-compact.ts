import { onCompacting } from '../src/runner/reactions/compacting.ts';
import { runHook } from '../src/runner/run.ts';

runHook('pre-compact', { compacting: onCompacting });
