import path from 'node:path';
import type { Adapter } from '../adapter.ts';
import { identifier } from '../payload.ts';
import { openCodeHome } from './home.ts';
import { infer, parse } from './parse.ts';
import { EVENTS, type EventName, SESSION_VARIABLE, SUBAGENT_VARIABLE } from './protocol.ts';

const BEFORE_REQUEST: EventName = 'experimental.chat.messages.transform';
const TAKE_CONTEXT: string[] = ['session.created', 'chat.message', BEFORE_REQUEST] satisfies EventName[];

export const opencode: Omit<Adapter, 'id'> = {
  label: 'OpenCode',
  events: EVENTS,
  hookFile: {
    project: '.opencode/plugins/harn.js',
    user: (home, env) => path.join(openCodeHome(home, env), 'plugins', 'harn.js'),
    sharedByWorktrees: false,
  },
  parse,
  infer,
  reply(eventName, { kind, text }) {
    const isTaken =
      kind === 'context' ? TAKE_CONTEXT.includes(eventName) : eventName === 'experimental.session.compacting';
    return isTaken ? JSON.stringify({ context: text }) : undefined;
  },
  briefs: 'first-chance',
  fleetingEvent: BEFORE_REQUEST,
  retainedPromptBytes: 0,
  sessionVariables: [SESSION_VARIABLE, SUBAGENT_VARIABLE, 'OPENCODE', 'OPENCODE_PID'],
  sessionFromEnvironment(env) {
    const sessionId = identifier(env[SESSION_VARIABLE]);
    return sessionId ? { sessionId, agentId: identifier(env[SUBAGENT_VARIABLE]) } : undefined;
  },
  // Without the plugin, its shell is not told the session.
  isOwnShell: (env) => Boolean(env.OPENCODE) && !env[SESSION_VARIABLE],
  launch: (prompt) => ['opencode', `--prompt=${prompt}`],
  loadReader: () => import('./reader.ts'),
  loadSetup: () => import('./setup.ts'),
};
