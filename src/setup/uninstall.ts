import { loadHosts } from '#adapters/index';
import type { Project } from '#base/project/project';
import { planExclusions } from './git-exclude.ts';
import { planHookRemoval } from './hooks.ts';
import { planMcpServerRemoval } from './mcp-server.ts';
import { emptySetup, type Setup, type Target } from './setup.ts';
import { planSkillRemoval } from './skills.ts';
import { planStatusLineRemoval } from './status-line.ts';

/** Removes what `init` wrote for the hosts. Settings and recorded work stay. */
export async function planUninstall(project: Project, { adapterIds, scope }: Target): Promise<Setup> {
  const setup = emptySetup();
  for (const host of await loadHosts(adapterIds)) {
    planStatusLineRemoval(setup, project, host, scope);
    planHookRemoval(setup, project, host, scope);
    await planMcpServerRemoval(setup, project, host, scope);
    planSkillRemoval(setup, project, host, scope);
  }
  if (scope === 'project') planExclusions(setup.plan, project);
  if (project.store.exists())
    setup.notices.push('Recorded work stays in .harnery/. `harn forget --all` erases it.');
  return setup;
}
