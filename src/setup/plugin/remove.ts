import { rmSync } from 'node:fs';
import path from 'node:path';
import { type Host, loadHosts } from '#adapters/index';
import { removeIfEmpty } from '#base/edits/user-files';
import type { Project } from '#base/project/project';
import { dataDirectory } from '#base/settings/home';
import { quoteName } from '#base/text/quote';
import type { Setup } from '../setup.ts';
import { holdsTree, removeTree } from './folder.ts';
import { hostStep, programOf, shownCommand } from './host-commands.ts';
import { NODE_LINK } from './launcher.ts';
import { findPlugin, ownTreeFolder, pluginSite } from './state.ts';

/** Undoes `init --plugin` for these hosts. Gives those that it does so for. */
export async function planPluginRemoval(setup: Setup, project: Project, hosts: Host[]): Promise<Host[]> {
  const leaving = hosts.filter((host) => planForHost(setup, project, host));
  const all = await loadHosts();
  const users = (): Host[] => all.filter((host) => findPlugin(project, host).isFromInit);
  if (holdsTree(ownTreeFolder()) && users().every(({ id }) => leaving.some((host) => host.id === id)))
    setup.steps.push({
      summary: `delete ${dataDirectory()}`,
      details: ["the plugin's files and its code cache"],
      async run() {
        // A host whose command failed still runs hooks from here.
        if (users().length === 0) removeData();
      },
    });
  return leaving;
}

function planForHost({ plan, steps, warnings }: Setup, project: Project, host: Host): boolean {
  const { plugin, label } = host;
  const state = findPlugin(project, host);
  if (!plugin || !state.source) return false;
  const commands = plugin.uninstall(state);
  const byHand = commands.map((args) => `\`${shownCommand(host, args)}\``).join(' and ');
  if (!state.isFromInit) {
    const source = quoteName(project.privacy.redact(state.source));
    const remedy = byHand ? `To remove it, run ${byHand}.` : `Remove it from ${label}'s settings.`;
    if (state.folder) warnings.push(`${label} keeps the plugin that you installed from ${source}. ${remedy}`);
    return false;
  }
  if (commands.length > 0 && !programOf(host)) {
    warnings.push(
      `${label} keeps the plugin, since its program is not on PATH. To remove it, run ${byHand}.`,
    );
    return false;
  }
  plugin.planRemoval?.(plan, pluginSite(project));
  if (commands.length > 0)
    steps.push(hostStep(host, `remove the plugin from ${label}, for every project`, commands));
  return true;
}

function removeData(): void {
  removeTree(ownTreeFolder());
  rmSync(path.join(dataDirectory(), NODE_LINK), { force: true });
  rmSync(path.join(dataDirectory(), 'cache'), { recursive: true, force: true });
  removeIfEmpty(dataDirectory());
}
