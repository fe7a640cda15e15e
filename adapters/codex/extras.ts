import path from 'node:path';
import type { Extras } from '../extras.ts';
import { identifier } from '../payload.ts';

export const codexExtras: Extras = {
  skills: {
    folder: { project: '.agents/skills', user: (home) => path.join(home, '.agents', 'skills') },
    prefix: '$',
    companions: { 'agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false\n' },
  },
  mcp: {
    file: {
      project: '.codex/config.toml',
      user: (home, env) => path.join(env.CODEX_HOME || path.join(home, '.codex'), 'config.toml'),
    },
    format: 'toml',
    table: 'mcp_servers',
    // A server gets only a few variables, and those that are named here.
    entry: { env_vars: ['HARN_STREAM'] },
    caller(meta) {
      const threadId = identifier(meta.threadId);
      const sessionId = identifier(meta.sessionId) ?? threadId;
      return sessionId ? { sessionId, agentId: threadId === sessionId ? undefined : threadId } : undefined;
    },
  },
  isSandboxed: (env) => Boolean(env.CODEX_SESSION_ID || env.CODEX_THREAD_ID || env.CODEX_SANDBOX),
};
