import type { HookName } from '#adapters/events';

export interface Limits {
  /** The timeout that `init` gives the host. Everything else ends well inside it. */
  timeoutSeconds: number;
  stdinMs: number;
  /** No subprocess runs past this time from the hook's start. */
  subprocessUntilMs: number;
}

const USUAL: Limits = { timeoutSeconds: 15, stdinMs: 3000, subprocessUntilMs: 8000 };
/** One host allows no more than 3 s at an interrupt and at the end of a session. */
const BRIEF: Limits = { timeoutSeconds: 3, stdinMs: 2000, subprocessUntilMs: 2200 };
/** Through the MCP server. One that hangs costs every tool call this timeout, so it is short. */
export const SERVED_LIMITS: Limits = { timeoutSeconds: 5, stdinMs: 0, subprocessUntilMs: 4000 };
/** A host must wait even for a served event that it would not wait for as a command. The server records it regardless. */
export const UNAWAITED_TIMEOUT_SECONDS = 1;
const MAX_SUBPROCESS_MS = 4000;
const MIN_SUBPROCESS_MS = 100;

export function limitsOf(hook: HookName | 'statusline'): Limits {
  return hook === 'session-end' || hook === 'interrupt' ? BRIEF : USUAL;
}

export function subprocessMs({ subprocessUntilMs }: Limits, startedAt = 0): number {
  return Math.min(
    MAX_SUBPROCESS_MS,
    Math.max(MIN_SUBPROCESS_MS, subprocessUntilMs - (process.uptime() - startedAt) * 1000),
  );
}
