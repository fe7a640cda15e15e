import path from 'node:path';
import { JsonText } from '#base/edits/json-edit';
import { readUserText } from '#base/edits/user-files';
import { name as PACKAGE } from '../../package.json';
import { list, text } from '../payload.ts';
import {
  PLUGIN_FOLDER,
  type PluginConvention,
  type PluginSite,
  type PluginState,
  readJson,
} from '../plugin.ts';
import { openCodeHome } from './home.ts';

const DIALECT = { comments: true };
const SETTINGS = ['opencode.jsonc', 'opencode.json'];

/** Its plugins are npm packages. harn's own package is one, and so is the plugin's folder in the tree. */
export const plugin: PluginConvention = {
  manifests: () => ({}),
  find,
  install: (tree, { folder }) => (folder ? [] : [['plugin', path.join(tree, PLUGIN_FOLDER), '--global']]),
  uninstall: () => [],
  planRemoval(plan, site) {
    const ours = path.join(site.tree, PLUGIN_FOLDER);
    for (const file of userFiles(site).filter((each) => entriesIn(each).includes(ours)))
      plan.edit(file, "remove harn from OpenCode's plugins", (before = '') => {
        const json = new JsonText(before, file, DIALECT);
        json.remove(['plugin', entriesIn(file).indexOf(ours)]);
        if (list(json.get(['plugin'])).length === 0) json.remove(['plugin']);
        return json.text;
      });
  },
};

function find(site: PluginSite): PluginState {
  const { home, env, checkouts, tree } = site;
  const inProject = checkouts
    .flatMap((checkout) => [checkout, path.join(checkout, '.opencode')])
    .flatMap((folder) => SETTINGS.map((name) => path.join(folder, name)));
  for (const entry of [...userFiles(site), ...inProject].flatMap(entriesIn)) {
    if (entry === path.join(tree, PLUGIN_FOLDER)) return { source: tree, folder: entry };
    if (path.isAbsolute(entry) && readJson(entry, 'package.json').name === PACKAGE)
      return { source: entry, folder: entry };
    if (entry.split('@')[0] !== PACKAGE) continue;
    const cache = path.join(env.XDG_CACHE_HOME || path.join(home, '.cache'), 'opencode/packages');
    const fetched = entry === PACKAGE ? `${entry}@latest` : entry;
    return { source: entry, folder: path.join(cache, fetched, 'node_modules', PACKAGE) };
  }
  return {};
}

function userFiles({ home, env }: PluginSite): string[] {
  return SETTINGS.map((name) => path.join(openCodeHome(home, env), name));
}

/** An entry is a package, or a list of a package and its options. */
function entriesIn(file: string): string[] {
  try {
    const entries = list(new JsonText(readUserText(file) ?? '', file, DIALECT).get(['plugin']));
    return entries.map((entry) => text(list(entry)[0] ?? entry) ?? '');
  } catch {
    // Settings that cannot be read name no plugin.
    return [];
  }
}
