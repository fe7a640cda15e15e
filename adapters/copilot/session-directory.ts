import path from 'node:path';
import { parse } from 'yaml';
import { readUserText } from '#base/edits/user-files';
import { type Environment, fields, identifier, text } from '../payload.ts';
import { copilotHome } from './home.ts';

/** Where the session that started this process works, by the host's own note of it. */
export function sessionDirectory({ home, env }: { home: string; env: Environment }): string | undefined {
  const sessionId = identifier(env.COPILOT_AGENT_SESSION_ID);
  if (!sessionId) return undefined;
  const file = path.join(copilotHome(home, env), 'session-state', sessionId, 'workspace.yaml');
  return text(fields(parse(readUserText(file) ?? '')).cwd);
}
