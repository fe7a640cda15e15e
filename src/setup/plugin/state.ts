import path from 'node:path';
import type { Host } from '#adapters/index';
import type { PluginSite, PluginState } from '#adapters/plugin';
import { resolveLinks } from '#base/edits/user-files';
import type { Location } from '#base/project/locate';
import { dataDirectory, homeDirectory } from '#base/settings/home';

export interface FoundPlugin extends PluginState {
  /** It comes from the tree that `init --plugin` builds, and not from one that the user gave the host. */
  isFromInit: boolean;
}

export function ownTreeFolder(): string {
  return path.join(dataDirectory(), 'marketplace');
}

export function pluginSite({ root, worktree }: Location): PluginSite {
  return { home: homeDirectory(), env: process.env, checkouts: [root, worktree], tree: ownTreeFolder() };
}

export function findPlugin(location: Location, { plugin }: Host): FoundPlugin {
  const state = plugin?.find(pluginSite(location)) ?? {};
  const { source = '' } = state;
  return {
    ...state,
    isFromInit: path.isAbsolute(source) && resolveLinks(source) === resolveLinks(ownTreeFolder()),
  };
}

export function isRunning({ folder, disabledIn }: PluginState): boolean {
  return folder !== undefined && !disabledIn;
}
