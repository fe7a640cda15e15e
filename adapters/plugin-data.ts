import type { Environment } from './payload.ts';

/** The folder that a host gives one of its plugins to write in. It may not exist yet. */
export function pluginDataFolder(env: Environment): string | undefined {
  return [env.PLUGIN_DATA, env.CLAUDE_PLUGIN_DATA].find((folder) => folder?.startsWith('/'));
}
