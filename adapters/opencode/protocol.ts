import type { WiredEvent } from '../events.ts';

/** What the plugin sends to the hooks, each named after the host's own hook or event that it comes from. */
export const EVENTS = [
  { name: 'session.created', hook: 'session-start' },
  { name: 'chat.message', hook: 'user-prompt-submit' },
  { name: 'tool.execute.after', hook: 'post-tool-use' },
  { name: 'message.removed', hook: 'dialogue' },
  { name: 'experimental.session.compacting', hook: 'pre-compact' },
  { name: 'session.compacted', hook: 'post-compact' },
  { name: 'experimental.chat.messages.transform', hook: 'model-request' },
  { name: 'session.idle', hook: 'stop' },
  { name: 'session.error', hook: 'stop-failure' },
  { name: 'dispose', hook: 'session-end' },
] as const satisfies readonly WiredEvent[];

export type EventName = (typeof EVENTS)[number]['name'];

/** The host names no session to its agent's shell, so the plugin does. */
export const SESSION_VARIABLE = 'HARN_OPENCODE_SESSION';
export const SUBAGENT_VARIABLE = 'HARN_OPENCODE_SUBAGENT';
