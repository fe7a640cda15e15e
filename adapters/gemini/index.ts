import type { Adapter, Reply } from '../adapter.ts';
import { type Fields, fields, list } from '../payload.ts';
import { SETTINGS_FILE } from './home.ts';
import { infer } from './infer.ts';
import { isMainConversation } from './messages.ts';
import { parse } from './parse.ts';

export const gemini: Omit<Adapter, 'id'> = {
  label: 'Gemini CLI',
  events: [
    { name: 'SessionStart', hook: 'session-start' },
    { name: 'BeforeAgent', hook: 'user-prompt-submit' },
    // The only event that shows a compression, and the only one that comes before the next request.
    { name: 'BeforeModel', hook: 'model-request' },
    { name: 'AfterTool', hook: 'post-tool-use', matcher: '^(?!(glob|grep_search|list_directory)$)' },
    { name: 'Notification', hook: 'dialogue' },
    // With the trigger `auto` it fires before every request, whether or not a compression follows.
    { name: 'PreCompress', hook: 'pre-compact', matcher: 'manual' },
    { name: 'AfterAgent', hook: 'stop' },
    { name: 'SessionEnd', hook: 'session-end' },
  ],
  hookFile: { ...SETTINGS_FILE, sharedByWorktrees: false },
  processName: '',
  parse,
  infer,
  reply,
  tellUser: (eventName, text) =>
    eventName === 'BeforeAgent' ? JSON.stringify({ systemMessage: text }) : undefined,
  briefs: 'first-chance',
  fleetingEvent: 'BeforeModel',
  retainedPromptBytes: 0,
  sessionVariables: ['GEMINI_CLI', 'GEMINI_CLI_IN_SHELL'],
  sessionFromEnvironment: () => undefined,
  isOwnShell: (env) => Boolean(env.GEMINI_CLI),
  launch: (prompt) => ['gemini', `--prompt-interactive=${prompt}`],
  loadReader: () => import('./reader.ts'),
  loadSetup: () => import('./setup.ts'),
};

function reply(hookEventName: string, { kind, text }: Reply, payload: Fields): string | undefined {
  const output = (rest: Fields): string => JSON.stringify({ hookSpecificOutput: { hookEventName, ...rest } });
  if (kind !== 'context') return undefined;
  // The host drops what is added to a result that is an error.
  if (
    hookEventName === 'BeforeAgent' ||
    (hookEventName === 'AfterTool' && !fields(payload.tool_response).error)
  )
    return output({ additionalContext: text });
  if (hookEventName !== 'BeforeModel' || !isMainConversation(payload)) return undefined;
  const messages = [...list(fields(payload.llm_request).messages), { role: 'user', content: text }];
  return output({ llm_request: { messages } });
}
