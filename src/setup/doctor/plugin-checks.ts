import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Site } from '#adapters/host-setup';
import { type Host, loadHosts } from '#adapters/index';
import { LAUNCHER, PLUGIN_FOLDER } from '#adapters/plugin';
import { readUserText } from '#base/edits/user-files';
import { hookScript } from '#base/installation';
import { isInsideProject } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { dataDirectory, homeDirectory } from '#base/settings/home';
import { count } from '#base/text/format';
import { quoteName, shellQuote } from '#base/text/quote';
import { pluginHooks } from '../hook-command.ts';
import type { FoundPlugin } from '../plugin/state.ts';
import { filesBelow, pluginTree, type Tree, versionIn } from '../plugin/tree.ts';
import { type Check, ok, problem, someOf, warning } from './check.ts';
import type { HookFile } from './hook-files.ts';
import { probeHooks } from './probe.ts';

/** Whether an installed plugin is switched on and whole, and what else is wired beside it. */
export function pluginChecks(project: Project, host: Host, plugin: FoundPlugin, wired: HookFile[]): Check[] {
  const { folder, disabledIn, source = '' } = plugin;
  if (!folder) return [];
  if (disabledIn) {
    const message = `The plugin is installed, but switched off in ${quoteName(disabledIn)}.`;
    return wired.length > 0 ? [] : [warning('plugin', message, `To record, switch it on in ${host.label}.`)];
  }
  if (!existsSync(path.join(folder, LAUNCHER))) {
    const message = `The plugin is installed, but its files are not in ${quoteName(folder)}.`;
    return [problem('plugin', message, reinstall(host, plugin))];
  }
  const from = plugin.isFromInit ? '' : ` from ${quoteName(project.privacy.redact(source))}`;
  const installed = ok('plugin', `Installed as a plugin${from}, version ${versionIn(folder)}.`);
  // A team's file is not this user's to empty.
  const own = wired.filter(({ wanted }) => !wanted?.form.isPortable);
  return [installed, ...own.map((hookFile) => alsoWired(host, hookFile))];
}

/** The slower checks: whether it is this harn's, and whether its hooks record. */
export async function pluginRunChecks(project: Project, host: Host, plugin: FoundPlugin): Promise<Check[]> {
  const { folder, isFromInit } = plugin;
  if (!folder || !existsSync(path.join(folder, LAUNCHER))) return [];
  const checks: Check[] = [];
  const tree = pluginTree(await loadHosts());
  if (versionIn(folder) === tree.version) checks.push(...alteredChecks(host, plugin, folder, tree));
  else if (isFromInit)
    checks.push(
      warning('out_of_date', 'The plugin was built by another release of harn.', reinstall(host, plugin)),
    );
  // A clone can bring a plugin of its own under this name.
  if (project.worktree !== homeDirectory() && isInsideProject(project, folder)) return checks;

  // The probe has a HOME of its own, for the cache, but must find the pinned Node.
  const variables = `XDG_DATA_HOME=${shellQuote(path.dirname(dataDirectory()))} PLUGIN_DATA="$HOME"`;
  const hooks = pluginHooks(host, shellQuote(folder))
    .filter(({ hook }) => existsSync(hookScript(hook, path.join(folder, 'dist'))))
    .map(({ name, command }) => ({ event: name, command: `${variables} ${command(undefined)}` }));
  const failures = await probeHooks(project, host, hooks);
  const [first] = failures;
  if (!first) {
    const events = count(new Set(hooks.map(({ event }) => event)).size, 'event');
    return [
      ...checks,
      ok('command', `Ran the plugin on ${events} in a temporary repository, and it recorded each.`),
    ];
  }
  const message = `The plugin fails for ${someOf(failures.map(({ event }) => event))}: ${first.reason}`;
  return [...checks, problem('command', message, `It needs Node 20.17 or later. ${reinstall(host, plugin)}`)];
}

/** The plugin's hooks as the host has them, for its own checks. */
export function pluginHookFiles(host: Host, { folder, disabledIn }: FoundPlugin): Site['files'] {
  const inTree = host.plugin?.hooks?.file;
  const file = !disabledIn && folder && inTree && path.join(folder, path.relative(PLUGIN_FOLDER, inTree));
  const text = file && readUserText(file);
  return text ? [{ file, scope: 'plugin', ...host.wiring.read(text, file) }] : [];
}

function alteredChecks(host: Host, plugin: FoundPlugin, folder: string, { files }: Tree): Check[] {
  if (!host.plugin?.trustsWholeFolder) return [];
  const altered = filesBelow(folder).filter(
    (file) => !files.get(`${PLUGIN_FOLDER}/${file}`)?.equals(readFileSync(path.join(folder, file))),
  );
  if (altered.length === 0) return [];
  const message = `Added or changed in ${quoteName(folder)}: ${someOf(altered)}. Unless you have approved the hooks since, ${host.label} runs none of them.`;
  return [warning('plugin', message, `Remove that folder. ${reinstall(host, plugin)}`)];
}

function reinstall({ id, label }: Host, { isFromInit }: FoundPlugin): string {
  return isFromInit ? `Run \`harn init --plugin --adapter ${id}\`.` : `Install the plugin again in ${label}.`;
}

function alsoWired({ id }: Host, { file, scope }: HookFile): Check {
  return warning(
    'wired_twice',
    `Also wired in ${quoteName(file)}. Nothing is recorded twice, but each event runs two hooks.`,
    `To keep only the plugin, run \`harn uninstall --no-plugin --adapter ${id}${scope === 'user' ? ' --global' : ''}\`.`,
  );
}
