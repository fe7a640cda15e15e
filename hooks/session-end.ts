import { onSessionEnd } from '#runner/reactions/session-end';
import { runHook } from '#runner/run';

runHook('session-end', { session_end: onSessionEnd });
