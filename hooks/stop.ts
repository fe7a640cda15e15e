import { onReply } from '../src/runner/handlers/reply.ts';
import { runHook } from '../src/runner/run.ts';

runHook('stop', onReply);
