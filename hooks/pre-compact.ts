import { onCompacting } from '#runner/reactions/compacting';
import { runHook } from '#runner/run';

runHook('pre-compact', { compacting: onCompacting });
