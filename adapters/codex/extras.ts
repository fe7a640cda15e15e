import path from 'node:path';
import type { Extras } from '../extras.ts';
import { identifier } from '../payload.ts';
import { codexHome, threadOf } from './index.ts';

export const codexExtras: Extras = {
  skills: {
    folder: { project: '.agents/skills', user: (home) => path.join(home, '.agents', 'skills') },
    prefix: '$',
    companions: { 'agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false\n' },
  },
  mcp: {
    file: {
      project: '.codex/config.toml',
      user: (home, env) => path.join(codexHome(home, env), 'config.toml'),
    },
    format: 'toml',
    table: 'mcp_servers',
    // A server gets only a few variables, and those that are named here.
    entry: { env_vars: ['HARN_STREAM'] },
    caller: ({ sessionId, threadId }) => threadOf(identifier(sessionId) ?? threadId, threadId),
  },
  isSandboxed: (env) => Boolean(env.CODEX_SESSION_ID || env.CODEX_THREAD_ID || env.CODEX_SANDBOX),
};
