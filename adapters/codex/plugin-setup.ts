// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the host fills these in
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { fields, text } from '../payload.ts';
import {
  marketplace,
  PLUGIN_FOLDER,
  PLUGIN_ID,
  PLUGIN_NAME,
  type PluginConvention,
  type PluginSite,
  type PluginState,
} from '../plugin.ts';
import { SERVER_NAME } from '../served.ts';
import { namesIn } from '../transcripts/support.ts';
import { readConfig, userConfigFile } from './config.ts';
import { codexHome } from './home.ts';

export const PLUGIN_HOOKS = 'hooks/codex.json';
/** A server gets only a few variables, and those that its entry names. */
export const SERVER_VARIABLES = ['HARN_STREAM', 'HARN_DISABLE', 'HARN_LOG'];
const SERVERS = 'mcp/codex.json';
const SANDBOX_STATE = 'codex/sandbox-state-meta';

export const plugin: PluginConvention = {
  hooks: { file: `${PLUGIN_FOLDER}/${PLUGIN_HOOKS}`, root: '${PLUGIN_ROOT}' },
  skills: { folder: `${PLUGIN_FOLDER}/skills` },
  manifests: (about, server) => ({
    ...marketplace(about),
    [`${PLUGIN_FOLDER}/.codex-plugin/plugin.json`]: {
      ...about,
      hooks: `./${PLUGIN_HOOKS}`,
      mcpServers: `./${SERVERS}`,
    },
    // It fills in no variable here, so the server has to start in the plugin's folder.
    [`${PLUGIN_FOLDER}/${SERVERS}`]: {
      mcpServers: {
        [SERVER_NAME]: { ...server('.'), cwd: '.', env_vars: [...SERVER_VARIABLES, 'XDG_DATA_HOME'] },
      },
    },
  }),
  find,
  install: (tree, { source }) => [
    ...(source ? [] : [['plugin', 'marketplace', 'add', tree]]),
    ['plugin', 'add', PLUGIN_ID],
  ],
  uninstall: () => [
    ['plugin', 'remove', PLUGIN_ID],
    ['plugin', 'marketplace', 'remove', PLUGIN_NAME],
  ],
  trustsWholeFolder: true,
  notice:
    'Codex runs the plugin\'s hooks only after you approve them, now and after each upgrade: start `codex`, and approve them on the "Hooks need review" screen or in /hooks.',
  serverCapabilities: { [SANDBOX_STATE]: {} },
  async directoryOfCall(meta) {
    const url = text(fields(meta[SANDBOX_STATE]).sandboxCwd);
    if (url) return url.startsWith('file:') ? fileURLToPath(url) : url;
    return Object.keys(fields(fields(meta['x-codex-turn-metadata']).workspaces))[0];
  },
};

function find({ home, env }: PluginSite): PluginState {
  const file = userConfigFile(home, env);
  const config = readConfig(file) ?? {};
  const source = text(fields(fields(config.marketplaces)[PLUGIN_NAME]).source);
  const entry = fields(config.plugins)[PLUGIN_ID];
  if (!entry) return { source };
  // It keeps one version, in a folder of that name.
  const versions = path.join(codexHome(home, env), 'plugins/cache', PLUGIN_NAME, PLUGIN_NAME);
  const isOff = fields(entry).enabled === false || fields(config.features).plugins === false;
  return {
    source,
    folder: path.join(versions, namesIn(versions).sort().at(-1) ?? ''),
    disabledIn: isOff ? file : undefined,
  };
}
