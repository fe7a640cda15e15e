import { onSessionEnd } from '../src/runner/handlers/session-end.ts';
import { runHook } from '../src/runner/run.ts';

runHook('session-end', onSessionEnd);
