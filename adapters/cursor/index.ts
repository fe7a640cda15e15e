import path from 'node:path';
import type { Adapter } from '../adapter.ts';
import { identifier } from '../payload.ts';
import { parse } from './parse.ts';

/** Written from Cursor's documentation; never run against the real host. */
export const cursor: Adapter = {
  id: 'cursor',
  label: 'Cursor',
  // preCompact stays unwired: nothing verified tells when compaction has ended, so no briefing could follow.
  events: [
    { name: 'sessionStart', hook: 'session-start' },
    { name: 'beforeSubmitPrompt', hook: 'user-prompt-submit' },
    { name: 'postToolUse', hook: 'post-tool-use', matcher: 'Shell' },
    { name: 'postToolUseFailure', hook: 'post-tool-use', matcher: 'Shell' },
    { name: 'afterFileEdit', hook: 'post-tool-use' },
    { name: 'stop', hook: 'stop' },
    { name: 'sessionEnd', hook: 'session-end' },
  ],
  wiring: {
    programs: ['cursor', 'cursor-agent'],
    projectFile: '.cursor/hooks.json',
    userFile: (home) => path.join(home, '.cursor', 'hooks.json'),
    sharedByWorktrees: false,
    requiredKeys: { version: 1 },
    entry: ({ matcher }, command, timeout) => ({ command, ...(matcher && { matcher }), timeout }),
    notice:
      'Cursor gets the journal and manual checkpoints, in a trusted workspace. It is not briefed after compaction.',
  },
  parse,
  reply: (eventName, { kind, text }) =>
    eventName === 'sessionStart' && kind === 'context'
      ? JSON.stringify({ additional_context: text })
      : undefined,
  sessionFromEnvironment(env) {
    const sessionId = identifier(env.CURSOR_CONVERSATION_ID);
    return sessionId ? { sessionId } : undefined;
  },
  briefs: 'never',
  retainedPromptBytes: 0,
};
