import path from 'node:path';
import type { Adapter } from '../adapter.ts';
import { contextReply, userNotice } from '../grouped-hooks.ts';
import { fields, identifier } from '../payload.ts';
import { DIALOGUE_TOOLS } from './dialogue.ts';
import { claudeHome } from './home.ts';
import { parse } from './parse.ts';
import { parseStatus } from './status-line.ts';
import { WRITING_TOOLS } from './tools.ts';
import { readCounters } from './transcript.ts';

/** The host waits for none of these. */
const LATER = { hook: 'dialogue', async: true } as const;

export const claudeCode: Omit<Adapter, 'id'> = {
  label: 'Claude Code',
  events: [
    { name: 'SessionStart', hook: 'session-start' },
    { name: 'UserPromptSubmit', hook: 'user-prompt-submit' },
    { name: 'PostToolUse', hook: 'post-tool-use', matcher: WRITING_TOOLS.join('|') },
    { name: 'PostToolUseFailure', hook: 'post-tool-use', matcher: WRITING_TOOLS.join('|') },
    { name: 'TaskCreated', hook: 'task-created' },
    { name: 'TaskCompleted', hook: 'task-completed' },
    { name: 'PreCompact', hook: 'pre-compact' },
    { name: 'PostCompact', hook: 'post-compact' },
    { name: 'Stop', hook: 'stop' },
    { name: 'StopFailure', hook: 'stop-failure' },
    { name: 'SessionEnd', hook: 'session-end' },
    { name: 'Interrupt', hook: 'interrupt', brings: 'interrupted and blocked prompts' },
    { name: 'PostToolUse', ...LATER, matcher: DIALOGUE_TOOLS, brings: 'answers, plans and MCP calls' },
    // The only event that tells of a refusal. It has no matcher.
    { name: 'PostToolBatch', ...LATER, brings: 'refusals and the files that were read' },
    { name: 'PermissionRequest', ...LATER, brings: 'plans whose approval clears the context' },
    { name: 'SubagentStop', ...LATER, brings: "subagents' reports" },
    { name: 'MessageDisplay', ...LATER, brings: 'what the agent says during a turn' },
  ],
  hookFile: {
    // Unlike settings.json, this file also loads in a subdirectory and in a linked worktree.
    project: '.claude/settings.local.json',
    user: (home, env) => path.join(claudeHome(home, env), 'settings.json'),
    sharedByWorktrees: true,
    team: '.claude/settings.json',
  },
  parse,
  reply: (eventName, reply) =>
    // PreCompact's plain stdout is appended to the summariser's instructions, after the user's own.
    eventName === 'PreCompact' && reply.kind === 'summary_request'
      ? reply.text
      : contextReply(eventName, reply),
  tellUser: userNotice,
  sessionVariables: [
    'AI_AGENT',
    'CLAUDECODE',
    'CLAUDE_CODE_ENTRYPOINT',
    'CLAUDE_CODE_SESSION_ID',
    'CLAUDE_PID',
    'CLAUDE_PROJECT_DIR',
  ],
  sessionFromEnvironment(env) {
    const sessionId = identifier(env.CLAUDE_CODE_SESSION_ID);
    return sessionId ? { sessionId } : undefined;
  },
  isSandboxed: (env) => Boolean(env.SANDBOX_RUNTIME),
  briefs: 'at-session-start',
  retainedPromptBytes: 0,
  launch: (prompt) => ['claude', '--', prompt],
  readCounters,
  forkedFrom: (record) => identifier(fields(record.forkedFrom).sessionId),
  parseStatus,
  loadReader: () => import('./reader.ts'),
  loadSetup: () => import('./setup.ts'),
};
