// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the host fills these in
import { existsSync } from 'node:fs';
import path from 'node:path';
import { fields } from '../payload.ts';
import {
  marketplace,
  marketplaceSource,
  PLUGIN_FOLDER,
  PLUGIN_ID,
  PLUGIN_NAME,
  type PluginConvention,
  type PluginSite,
  type PluginState,
  readJson,
} from '../plugin.ts';
import { SERVER_NAME } from '../served.ts';
import { copilotHome } from './home.ts';

const ROOT = '${CLAUDE_PLUGIN_ROOT}';
const HOOKS = 'hooks/copilot.json';
const SERVERS = 'mcp/copilot.json';
export const SERVER_ENTRY = { type: 'local', tools: ['*'] };

export const plugin: PluginConvention = {
  hooks: { file: `${PLUGIN_FOLDER}/${HOOKS}`, root: ROOT },
  skills: { folder: `${PLUGIN_FOLDER}/skills` },
  manifests: (about, server) => ({
    ...marketplace(about),
    [`${PLUGIN_FOLDER}/.github/plugin/plugin.json`]: {
      ...about,
      hooks: `./${HOOKS}`,
      mcpServers: `./${SERVERS}`,
    },
    [`${PLUGIN_FOLDER}/${SERVERS}`]: { mcpServers: { [SERVER_NAME]: { ...SERVER_ENTRY, ...server(ROOT) } } },
  }),
  find,
  install: (tree, { source }) => [
    ...(source ? [] : [['plugin', 'marketplace', 'add', tree]]),
    ['plugin', 'install', PLUGIN_ID],
  ],
  uninstall: ({ folder, disabledIn }) => [
    ...(folder && !disabledIn ? [['plugin', 'uninstall', PLUGIN_ID]] : []),
    ['plugin', 'marketplace', 'remove', PLUGIN_NAME],
  ],
  directoryOfCall: async (_meta, site) => (await import('./session-directory.ts')).sessionDirectory(site),
};

function find({ home, env }: PluginSite): PluginState {
  const config = copilotHome(home, env);
  const file = path.join(config, 'settings.json');
  const { extraKnownMarketplaces, enabledPlugins } = readJson(file);
  const { source, isLocal } = marketplaceSource(fields(extraKnownMarketplaces)[PLUGIN_NAME]);
  const isEnabled = fields(enabledPlugins)[PLUGIN_ID];
  const copy = path.join(config, 'installed-plugins', PLUGIN_NAME, PLUGIN_NAME);
  // It runs a local plugin where it is, and uninstalls one by switching it off.
  const local = source && isLocal && isEnabled !== undefined ? path.join(source, PLUGIN_FOLDER) : undefined;
  const folder = local ?? (existsSync(copy) ? copy : undefined);
  return { source, folder, disabledIn: folder && isEnabled === false ? file : undefined };
}
