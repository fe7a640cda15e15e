import { onSessionStart } from '../src/runner/reactions/session-start.ts';
import { runHook } from '../src/runner/run.ts';

runHook('session-start', { session_start: onSessionStart });
