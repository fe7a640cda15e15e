import path from 'node:path';
import type { Adapter } from '../adapter.ts';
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
    userFile: (home, env) => path.join(env.CODEX_HOME || path.join(home, '.codex'), 'hooks.json'),
    sharedByWorktrees: true,
    worktreeFolder: '.codex',
    entry: groupedEntry,
    processName: 'codex',
    notice:
      'Codex runs hooks only after you approve them: start `codex`, trust this folder, and approve the hooks on the "Hooks need review" screen or in /hooks. A worktree that you add later needs a .codex/ folder: commit one, or run `harn init` again.',
  },
  parse,
  reply: contextReply,
  sessionFromEnvironment(env) {
    const sessionId = identifier(env.CODEX_SESSION_ID);
    const threadId = identifier(env.CODEX_THREAD_ID);
    return sessionId ? { sessionId, agentId: threadId === sessionId ? undefined : threadId } : undefined;
  },
  briefs: 'first-chance',
  // The least that was observed is about 80 kB; this leaves a margin.
  retainedPromptBytes: 60_000,
  launch: (prompt) => ['codex', '--', prompt],
  readCounters,
};
