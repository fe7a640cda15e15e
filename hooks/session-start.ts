import { onSessionStart } from '#runner/reactions/session-start';
import { runHook } from '#runner/run';

runHook('session-start', { session_start: onSessionStart });
