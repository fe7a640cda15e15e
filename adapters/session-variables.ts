import type { Environment } from './adapter.ts';

/** What hosts set for their agent's shell. A host that inherits these takes itself for part of that session. */
const SESSION_VARIABLES = new Set([
  'AI_AGENT',
  'CLAUDECODE',
  'CLAUDE_CODE_ENTRYPOINT',
  'CLAUDE_CODE_SESSION_ID',
  'CLAUDE_PID',
  'CLAUDE_PROJECT_DIR',
  'CODEX_SESSION_ID',
  'CODEX_THREAD_ID',
  'CURSOR_CONVERSATION_ID',
]);

export function withoutSessionVariables(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !SESSION_VARIABLES.has(name)));
}
