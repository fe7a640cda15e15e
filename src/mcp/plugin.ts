import { findAdapter } from '#adapters/index';
import type { Fields } from '#adapters/payload';
import type { PluginConvention } from '#adapters/plugin';
import { HarnError } from '#base/errors';
import { ownCommand } from '#base/own-command';
import { homeDirectory } from '#base/settings/home';
import type { ServerOptions } from './call.ts';

/** How the host treats a server that its plugin started. Undefined for any other server. */
export async function pluginConvention({
  plugin,
  adapter,
}: ServerOptions): Promise<PluginConvention | undefined> {
  return plugin ? (await findAdapter(adapter)?.loadSetup())?.setup.plugin : undefined;
}

/** A host may start a plugin's server in the plugin's own folder, which must never be taken for the project. */
export async function withDirectory(options: ServerOptions, meta: Fields): Promise<ServerOptions> {
  const ask = (await pluginConvention(options))?.directoryOfCall;
  if (!ask || options.directory) return options;
  const directory = await ask(meta, { home: homeDirectory(), env: process.env });
  if (directory) return { ...options, directory };
  throw new HarnError(
    'no_project',
    `The host did not say which folder this session works in. Use the command line instead: ${ownCommand('--help')}.`,
  );
}
