// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the host fills these in
import path from 'node:path';
import { fields, list, text } from '../payload.ts';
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
import { claudeHome } from './home.ts';

const ROOT = '${CLAUDE_PLUGIN_ROOT}';
/** Not hooks/hooks.json, which the other hosts would read too. */
const HOOKS = 'hooks/claude.json';

export const plugin: PluginConvention = {
  hooks: { file: `${PLUGIN_FOLDER}/${HOOKS}`, root: ROOT },
  skills: { folder: `${PLUGIN_FOLDER}/skills`, root: ROOT },
  serverName: `plugin:${PLUGIN_NAME}:${SERVER_NAME}`,
  manifests: (about, server) => ({
    ...marketplace(about),
    [`${PLUGIN_FOLDER}/.claude-plugin/plugin.json`]: {
      ...about,
      author: { name: about.name },
      hooks: `./${HOOKS}`,
      mcpServers: { [SERVER_NAME]: server(ROOT) },
    },
  }),
  find,
  install: (tree, { source, folder, disabledIn }) => [
    ...(source ? [] : [['plugin', 'marketplace', 'add', tree]]),
    ['plugin', folder ? 'update' : 'install', PLUGIN_ID],
    ...(folder && disabledIn ? [['plugin', 'enable', PLUGIN_ID]] : []),
  ],
  // Removing a marketplace also removes its plugins from the projects that installed them for themselves.
  uninstall: ({ folder }) => [
    ...(folder ? [['plugin', 'uninstall', PLUGIN_ID]] : []),
    ['plugin', 'marketplace', 'remove', PLUGIN_NAME],
  ],
};

function find({ home, env, checkouts }: PluginSite): PluginState {
  const config = claudeHome(home, env);
  const { source, isLocal } = marketplaceSource(
    readJson(config, 'plugins/known_marketplaces.json')[PLUGIN_NAME],
  );
  const installed = list(fields(readJson(config, 'plugins/installed_plugins.json').plugins)[PLUGIN_ID])
    .map(fields)
    .find(({ scope, projectPath }) => scope === 'user' || checkouts.includes(text(projectPath) ?? ''));
  if (!installed) return { source };
  const inProject = ['settings.local.json', 'settings.json'].flatMap((name) =>
    checkouts.map((checkout) => path.join(checkout, '.claude', name)),
  );
  const deciding = [...inProject, path.join(config, 'settings.json')]
    .map((file) => ({ file, isEnabled: fields(readJson(file).enabledPlugins)[PLUGIN_ID] }))
    .find(({ isEnabled }) => isEnabled !== undefined);
  return {
    source,
    // It copies a local plugin, but runs the original.
    folder: source && isLocal ? path.join(source, PLUGIN_FOLDER) : text(installed.installPath),
    disabledIn: deciding?.isEnabled ? undefined : (deciding?.file ?? path.join(config, 'settings.json')),
  };
}
