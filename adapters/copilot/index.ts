import path from 'node:path';
import type { Adapter } from '../adapter.ts';
import { identifier } from '../payload.ts';
import { copilotHome } from './home.ts';
import { EVENTS, infer, parse } from './parse.ts';

const TAKE_CONTEXT = ['sessionStart', 'userPromptSubmitted', 'postToolUse', 'postToolUseFailure'];

export const copilot: Omit<Adapter, 'id'> = {
  label: 'Copilot CLI',
  events: EVENTS,
  hookFile: {
    project: '.github/hooks/harn.json',
    user: (home, env) => path.join(copilotHome(home, env), 'hooks', 'harn.json'),
    sharedByWorktrees: false,
  },
  processName: '',
  parse,
  infer,
  reply: (eventName, { kind, text }) =>
    kind === 'context' && TAKE_CONTEXT.includes(eventName)
      ? JSON.stringify({ additionalContext: text })
      : undefined,
  briefs: 'first-chance',
  // It keeps prompts through compaction, but how many is not known.
  retainedPromptBytes: 0,
  sessionVariables: ['COPILOT_AGENT_SESSION_ID', 'COPILOT_CLI'],
  sessionFromEnvironment(env) {
    const sessionId = identifier(env.COPILOT_AGENT_SESSION_ID);
    return sessionId ? { sessionId } : undefined;
  },
  launch: (prompt) => ['copilot', `--interactive=${prompt}`],
  loadReader: () => import('./reader.ts'),
  loadSetup: () => import('./setup.ts'),
};
