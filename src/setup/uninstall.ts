import { hookSettingsFile, type Scope } from '#adapters/hook-file';
import { type Host, loadHosts } from '#adapters/index';
import { readUserText } from '#base/edits/user-files';
import type { Project } from '#base/project/project';
import { planExclusions } from './git-exclude.ts';
import { mayBeWired, planHookRemoval } from './hooks.ts';
import { planMcpServerRemoval } from './mcp-server.ts';
import { emptySetup, type Setup, type Target } from './setup.ts';
import { planSkillRemoval } from './skills.ts';
import { planStatusLineRemoval } from './status-line.ts';

export interface UninstallOptions extends Target {
  /** True removes only the plugin, and false all but the plugin. */
  plugin?: boolean;
}

/** Removes what `init` wrote for the hosts. Settings and recorded work stay. */
export async function planUninstall(
  project: Project,
  { adapterIds, scope, plugin }: UninstallOptions,
): Promise<Setup> {
  const setup = emptySetup();
  const hosts = await loadHosts(adapterIds);
  if (plugin !== true) await planUnwiring(setup, project, hosts, scope);
  if (plugin !== false) {
    const { planPluginRemoval } = await import('./plugin/remove.ts');
    // The status line that came with the plugin stands in the user's settings, and stays only for hooks there.
    for (const host of await planPluginRemoval(setup, project, hosts))
      if (!hasUserHooks(project, host)) planStatusLineRemoval(setup, project, host, 'user');
  }
  if (project.store.exists())
    setup.notices.push('Recorded work stays in .harnery/. `harn forget --all` erases it.');
  return setup;
}

function hasUserHooks(project: Project, host: Host): boolean {
  const file = hookSettingsFile(host, 'user', project);
  return mayBeWired(file) && host.wiring.read(readUserText(file) ?? '', file).hooks.length > 0;
}

async function planUnwiring(setup: Setup, project: Project, hosts: Host[], scope: Scope): Promise<void> {
  const staying = (await loadHosts()).filter(
    (other) =>
      !hosts.some(({ id }) => id === other.id) && mayBeWired(hookSettingsFile(other, scope, project)),
  );
  for (const host of hosts) {
    planStatusLineRemoval(setup, project, host, scope);
    planHookRemoval(setup, project, host, scope);
    await planMcpServerRemoval(setup, project, host, scope);
    // Several hosts read one folder of skills.
    if (!staying.some(({ skills }) => skills.folder.project === host.skills.folder.project))
      planSkillRemoval(setup, project, host, scope);
  }
  if (scope === 'project') planExclusions(setup.plan, project);
}
