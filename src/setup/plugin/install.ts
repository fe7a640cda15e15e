import { mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { hookSettingsFile, SOURCES } from '#adapters/hook-file';
import { type Host, loadHosts } from '#adapters/index';
import { HarnError, MISSING, unless } from '#base/errors';
import type { Project } from '#base/project/project';
import { dataDirectory } from '#base/settings/home';
import { quoteName } from '#base/text/quote';
import { mayBeWired } from '../hooks.ts';
import type { Setup } from '../setup.ts';
import { planFolder, writeFolder } from './folder.ts';
import { hostStep, programOf } from './host-commands.ts';
import { NODE_LINK } from './launcher.ts';
import { findPlugin, isRunning, ownTreeFolder } from './state.ts';
import { pluginTree, versionIn } from './tree.ts';

const PRIVATE_NOTICE =
  "The plugin records in every Git repository. Where checkpoints are private, as they are by default, an agent that calls its MCP tools can read the prompts, commands and checkpoints of every session in that project, and so can the agent's model provider.";

/** Builds the tree in the user's data folder, and has each host install it. `areNamed` hosts must all be able to. */
export async function planPlugin(
  setup: Setup,
  project: Project,
  hosts: Host[],
  areNamed: boolean,
): Promise<void> {
  const obstacles = hosts.flatMap((host) => obstacleFor(host) ?? []);
  if (obstacles.length === hosts.length || (areNamed && obstacles.length > 0))
    throw new HarnError('no_plugin_host', `${obstacles.join(' ')} Nothing was changed.`);
  setup.warnings.push(...obstacles);

  const takers = hosts.filter((host) => {
    const { source, isFromInit } = findPlugin(project, host);
    if (!source || isFromInit) return !obstacleFor(host);
    const named = quoteName(project.privacy.redact(source));
    setup.warnings.push(`${host.label} already takes harn's plugin from ${named}, so it was left as it is.`);
    return false;
  });
  if (takers.length === 0) return;
  const version = await planTree(setup);
  for (const host of takers) planHost(setup, project, host, version);
}

function obstacleFor(host: Host): string | undefined {
  const instead = `\`harn init --global --adapter ${host.id}\` wires it through its settings.`;
  if (!host.plugin) return `harn has no plugin for ${host.label}: ${instead}`;
  if (programOf(host)) return undefined;
  return `${host.label} installs its plugins itself, and \`${host.programs[0]}\` is not on PATH: ${instead}`;
}

async function planTree({ steps }: Setup): Promise<string> {
  const tree = pluginTree(await loadHosts());
  const change = planFolder(ownTreeFolder(), tree);
  const link = path.join(dataDirectory(), NODE_LINK);
  if (change.toWrite.length + change.toRemove.length > 0)
    steps.push({
      summary: `build ${ownTreeFolder()}`,
      details: [`harn's plugin ${tree.version}: hooks, skills and the MCP server`],
      isEssential: true,
      run: async () => writeFolder(change),
    });
  // Outside the tree, since a host's trust is a hash of that.
  if (unless(MISSING, () => realpathSync(link)) !== realpathSync(process.execPath))
    steps.push({
      summary: `link ${link}`,
      details: [`to ${process.execPath}, so that the plugin runs whatever the host's PATH is`],
      async run() {
        mkdirSync(path.dirname(link), { recursive: true });
        rmSync(link, { force: true });
        symlinkSync(process.execPath, link);
      },
    });
  return tree.version;
}

function planHost({ steps, notices }: Setup, project: Project, host: Host, version: string): void {
  const state = findPlugin(project, host);
  if (state.folder && isRunning(state) && versionIn(state.folder) === version) return;
  const commands = host.plugin?.install(ownTreeFolder(), state) ?? [];
  if (commands.length > 0)
    steps.push(
      hostStep(host, `${state.folder ? 'update' : 'install'} the plugin in ${host.label}`, commands),
    );
  if (!state.folder) notices.push(PRIVATE_NOTICE);
  if (host.plugin?.notice) notices.push(host.plugin.notice);
  if (SOURCES.some((source) => source !== 'team' && mayBeWired(hookSettingsFile(host, source, project))))
    notices.push(
      `${host.label} also has harn's hooks in its settings. Nothing is recorded twice, but both run: \`harn doctor\` says how to keep one.`,
    );
}
