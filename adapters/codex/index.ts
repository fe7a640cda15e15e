import path from 'node:path';
import type { Adapter, Caller, Environment } from '../adapter.ts';
import { contextReply, groupedEntry } from '../grouped-hooks.ts';
import { identifier } from '../payload.ts';
import { parse } from './parse.ts';
import { readCounters } from './transcript.ts';

export const codex: Adapter = {
  id: 'codex',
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
  ],
  wiring: {
    programs: ['codex'],
    projectFile: '.codex/hooks.json',
    userFile: (home, env) => path.join(codexHome(home, env), 'hooks.json'),
    sharedByWorktrees: true,
    worktreeFolder: '.codex',
    entry: groupedEntry,
    processName: 'codex',
    notice:
      'Codex runs hooks only after you approve them: start `codex`, trust this folder, and approve the hooks on the "Hooks need review" screen or in /hooks.',
  },
  parse,
  reply: contextReply,
  sessionFromEnvironment: (env) => threadOf(env.CODEX_SESSION_ID, env.CODEX_THREAD_ID),
  briefs: 'first-chance',
  // The least that was observed is about 80 kB; this leaves a margin.
  retainedPromptBytes: 60_000,
  launch: (prompt) => ['codex', '--', prompt],
  readCounters,
};

export function codexHome(home: string, env: Environment): string {
  return env.CODEX_HOME || path.join(home, '.codex');
}

/** The main agent's thread has the session's id; any other thread is a subagent. */
export function threadOf(session: unknown, thread: unknown): Caller | undefined {
  const [sessionId, threadId] = [identifier(session), identifier(thread)];
  return sessionId ? { sessionId, agentId: threadId === sessionId ? undefined : threadId } : undefined;
}
