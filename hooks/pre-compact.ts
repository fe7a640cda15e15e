import { onCompacting } from '../src/runner/handlers/compacting.ts';
import { runHook } from '../src/runner/run.ts';

runHook('pre-compact', onCompacting);
