import { onCompacted } from '#runner/reactions/compacted';
import { runHook } from '#runner/run';

runHook('post-compact', { compacted: onCompacted });
