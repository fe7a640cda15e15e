import path from 'node:path';
import type { Adapter, Caller } from '../adapter.ts';
import { contextReply, userNotice } from '../grouped-hooks.ts';
import { fields, identifier } from '../payload.ts';
import { codexHome } from './home.ts';
import { parse } from './parse.ts';
import { readCounters } from './transcript.ts';

export const codex: Omit<Adapter, 'id'> = {
  label: 'Codex',
  events: [
    { name: 'SessionStart', hook: 'session-start' },
    { name: 'UserPromptSubmit', hook: 'user-prompt-submit' },
    // No matcher: any tool call may be a subagent's first chance to be briefed.
    { name: 'PostToolUse', hook: 'post-tool-use' },
    { name: 'PreCompact', hook: 'pre-compact' },
    { name: 'PostCompact', hook: 'post-compact' },
    { name: 'Stop', hook: 'stop' },
    // The only event that tells of a failed turn, and the only one with token counts.
    { name: 'PostModelRequest', hook: 'stop-failure' },
    { name: 'SessionEnd', hook: 'session-end' },
    { name: 'Interrupt', hook: 'interrupt', brings: 'interrupted and blocked prompts' },
    { name: 'PermissionRequest', hook: 'dialogue', async: true, brings: 'refusals' },
    { name: 'SubagentStop', hook: 'dialogue', async: true, brings: "subagents' reports" },
  ],
  hookFile: {
    project: '.codex/hooks.json',
    user: (home, env) => path.join(codexHome(home, env), 'hooks.json'),
    sharedByWorktrees: true,
  },
  processName: 'codex',
  parse,
  reply: contextReply,
  tellUser: userNotice,
  sessionVariables: ['CODEX_SESSION_ID', 'CODEX_THREAD_ID'],
  sessionFromEnvironment: (env) => threadOf(env.CODEX_SESSION_ID, env.CODEX_THREAD_ID),
  sessionFromCall: ({ sessionId, threadId }) => threadOf(identifier(sessionId) ?? threadId, threadId),
  isSandboxed: (env) => Boolean(env.CODEX_SESSION_ID || env.CODEX_THREAD_ID || env.CODEX_SANDBOX),
  briefs: 'first-chance',
  // The least that was observed is about 80 kB; this leaves a margin.
  retainedPromptBytes: 60_000,
  launch: (prompt) => ['codex', '--', prompt],
  readCounters,
  forkedFrom: (record) => identifier(fields(record.payload).forked_from_id),
  loadReader: () => import('./reader.ts'),
  loadSetup: () => import('./setup.ts'),
};

/** The main agent's thread has the session's id; any other thread is a subagent. */
function threadOf(session: unknown, thread: unknown): Caller | undefined {
  const [sessionId, threadId] = [identifier(session), identifier(thread)];
  return sessionId ? { sessionId, agentId: threadId === sessionId ? undefined : threadId } : undefined;
}
