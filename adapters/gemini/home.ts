import path from 'node:path';
import type { Places } from '../host-setup.ts';
import type { Environment } from '../payload.ts';

/** The variable stands for the home directory, not for the folder in it. */
export function geminiHome(home: string, env: Environment): string {
  return path.join(env.GEMINI_CLI_HOME || home, '.gemini');
}

/** It holds both the hooks and the MCP servers. */
export const SETTINGS_FILE: Places = {
  project: '.gemini/settings.json',
  user: (home, env) => path.join(geminiHome(home, env), 'settings.json'),
};
