import { onSessionStart } from '../src/runner/handlers/session-start.ts';
import { runHook } from '../src/runner/run.ts';

runHook('session-start', onSessionStart);
