import { onSessionEnd } from '../src/runner/reactions/session-end.ts';
import { runHook } from '../src/runner/run.ts';

runHook('session-end', { session_end: onSessionEnd });
