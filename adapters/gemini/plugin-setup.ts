import { existsSync } from 'node:fs';
import path from 'node:path';
import { fields, list, text } from '../payload.ts';
import {
  PLUGIN_FOLDER,
  PLUGIN_NAME,
  type PluginConvention,
  type PluginSite,
  type PluginState,
  readJson,
} from '../plugin.ts';
import { SERVER_NAME } from '../served.ts';
import { geminiHome } from './home.ts';

const ROOT = `\${extensionPath}/${PLUGIN_FOLDER}`;
const UNINSTALL = ['extensions', 'uninstall', PLUGIN_NAME];

/** It calls a plugin an extension, and takes the root of the tree for it. */
export const plugin: PluginConvention = {
  hooks: { file: 'hooks/hooks.json', root: ROOT },
  skills: { folder: 'skills', root: ROOT },
  manifests: (about, server) => ({
    'gemini-extension.json': { ...about, mcpServers: { [SERVER_NAME]: server(ROOT) } },
  }),
  find,
  // Its command to update always asks a question, and so needs a terminal.
  install: (tree, { folder }) => [
    ...(folder ? [UNINSTALL] : []),
    ['extensions', 'install', tree, '--consent'],
  ],
  uninstall: () => [UNINSTALL],
  // It installs only from a trusted folder. This trusts the tree for the one command, and stores nothing.
  env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
};

function find({ home, env, checkouts }: PluginSite): PluginState {
  const extensions = path.join(geminiHome(home, env), 'extensions');
  const copy = path.join(extensions, PLUGIN_NAME);
  if (!existsSync(copy)) return {};
  const { source: given, type } = readJson(copy, '.gemini-extension-install.json');
  const source = text(given) ?? copy;
  const file = path.join(extensions, 'extension-enablement.json');
  const rules = list(fields(readJson(file)[PLUGIN_NAME]).overrides).flatMap((rule) => text(rule) ?? []);
  const deciding = rules.findLast((rule) => covers(rule.replace(/^!/, ''), `${checkouts.at(-1)}/`));
  return {
    source,
    folder: path.join(type === 'link' ? source : copy, PLUGIN_FOLDER),
    disabledIn: deciding?.startsWith('!') ? file : undefined,
  };
}

/** A rule names a folder, and with `*` all that is below it. */
function covers(rule: string, folder: string): boolean {
  return rule.endsWith('*') ? folder.startsWith(rule.slice(0, -1)) : folder === rule;
}
