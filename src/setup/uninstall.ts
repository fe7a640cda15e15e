import { hookSettingsFile } from '#adapters/hook-file';
import { loadHosts } from '#adapters/index';
import type { Project } from '#base/project/project';
import { planExclusions } from './git-exclude.ts';
import { mayBeWired, planHookRemoval } from './hooks.ts';
import { planMcpServerRemoval } from './mcp-server.ts';
import { emptySetup, type Setup, type Target } from './setup.ts';
import { planSkillRemoval } from './skills.ts';
import { planStatusLineRemoval } from './status-line.ts';

/** Removes what `init` wrote for the hosts. Settings and recorded work stay. */
export async function planUninstall(project: Project, { adapterIds, scope }: Target): Promise<Setup> {
  const setup = emptySetup();
  const hosts = await loadHosts(adapterIds);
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
  if (project.store.exists())
    setup.notices.push('Recorded work stays in .harnery/. `harn forget --all` erases it.');
  return setup;
}
