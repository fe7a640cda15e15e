import path from 'node:path';
import type { Adapter } from '../adapter.ts';
import { identifier } from '../payload.ts';
import { parse } from './parse.ts';

/** Written from Cursor's documentation; never run against the real host. */
export const cursor: Omit<Adapter, 'id'> = {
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
  hookFile: {
    project: '.cursor/hooks.json',
    user: (home) => path.join(home, '.cursor', 'hooks.json'),
    sharedByWorktrees: false,
  },
  parse,
  reply: (eventName, { kind, text }) =>
    eventName === 'sessionStart' && kind === 'context'
      ? JSON.stringify({ additional_context: text })
      : undefined,
  sessionVariables: ['CURSOR_CONVERSATION_ID'],
  sessionFromEnvironment(env) {
    const sessionId = identifier(env.CURSOR_CONVERSATION_ID);
    return sessionId ? { sessionId } : undefined;
  },
  briefs: 'never',
  retainedPromptBytes: 0,
  loadSetup: () => import('./setup.ts'),
};
