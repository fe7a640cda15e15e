import path from 'node:path';
import type { Plan } from '#base/edits/plan';
import { readUserText } from '#base/edits/user-files';
import { type Environment, type Fields, fields, parseFields, text } from './payload.ts';

/** The name of both the plugin and its marketplace. */
export const PLUGIN_NAME = 'harn';
export const PLUGIN_ID = `${PLUGIN_NAME}@${PLUGIN_NAME}`;
/** The plugin's folder in the tree. At the root, a host's copy would take in `.git`, and lose its trust. */
export const PLUGIN_FOLDER = 'plugin';
/** The script that starts harn, relative to that folder. */
export const LAUNCHER = 'dist/harn.sh';

/** How harn is one of a host's plugins. Paths are relative to the tree that `harn plugin build` writes. */
export interface PluginConvention {
  /** Where its hooks stand, and what the host turns into the plugin's folder in their commands. */
  hooks?: { file: string; root: string };
  /** Where it finds skills. Hosts that name the same folder share it, and one may say what it fills in there. */
  skills?: { folder: string; root?: string };
  /** The name by which a hook calls the plugin's MCP server, if not the server's own. */
  serverName?: string;
  /** Its JSON files, by path. `server` gives the entry that starts the MCP server in the plugin's folder. */
  manifests(about: About, server: (root: string) => Fields): Record<string, Fields>;
  /** Reads the host's records of what is installed, and starts no process. */
  find(site: PluginSite): PluginState;
  /** Arguments for the host's program, in order, that install the tree or bring it up to date. */
  install(tree: string, state: PluginState): string[][];
  uninstall(state: PluginState): string[][];
  /** Variables that those commands need. */
  env?: Environment;
  /** For a host that has no command to uninstall with. */
  planRemoval?(plan: Plan, site: PluginSite): void;
  /** The host turns the hooks off if anything in the plugin's folder changes. */
  trustsWholeFolder?: boolean;
  /** What the user must do before it runs. */
  notice?: string;
  /** For a host that starts the MCP server in the plugin's folder: the directory of the session that is calling. */
  directoryOfCall?(meta: Fields, site: Pick<PluginSite, 'home' | 'env'>): Promise<string | undefined>;
  /** What the server must declare to be told that. */
  serverCapabilities?: Record<string, object>;
}

export type About = { name: string; version: string; description: string };

export interface PluginSite {
  home: string;
  env: Environment;
  /** The main checkout, then this worktree. */
  checkouts: string[];
  /** Where `init --plugin` builds the tree. */
  tree: string;
}

export interface PluginState {
  /** The folder or URL that the host has been told to take it from. */
  source?: string | undefined;
  /** The plugin's folder, as the host runs it. Set if it is installed, even where the files have gone. */
  folder?: string | undefined;
  /** The settings file that switches it off. */
  disabledIn?: string | undefined;
}

/** Three hosts read this one file. */
export function marketplace({ name, description }: About): Record<string, Fields> {
  const plugins = [{ name, description, source: `./${PLUGIN_FOLDER}` }];
  return { '.claude-plugin/marketplace.json': { name, owner: { name }, description, plugins } };
}

/** A host's own record. One that it could not load itself says nothing. */
export function readJson(...parts: string[]): Fields {
  try {
    return parseFields(readUserText(path.join(...parts)) ?? '');
  } catch {
    return {};
  }
}

/** Where a marketplace comes from, as Claude Code and Copilot CLI both record it. */
export function marketplaceSource(entry: unknown): { source: string | undefined; isLocal: boolean } {
  const { source: kind, path: folder, url, repo } = fields(fields(entry).source);
  return { source: text(url) ?? text(repo) ?? text(folder), isLocal: kind === 'directory' };
}
