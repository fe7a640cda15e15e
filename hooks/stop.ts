import { onReply } from '../src/runner/reactions/turn.ts';
import { runHook } from '../src/runner/run.ts';

runHook('stop', { reply: onReply });
