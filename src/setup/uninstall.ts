import type { Project } from '../base/project/project.ts';
import { planHookRemoval } from './hooks.ts';
import { namedOrAllHosts } from './hosts.ts';
import { planMcpServerRemoval } from './mcp-server.ts';
import { emptySetup, type Setup, type Target } from './setup.ts';
import { planSkillRemoval } from './skills.ts';
import { planStatusLineRemoval } from './status-line.ts';

/** Removes what `init` wrote for the hosts. Settings and recorded work stay. */
export async function planUninstall(project: Project, { adapterIds, scope }: Target): Promise<Setup> {
  const setup = emptySetup();
  for (const adapter of namedOrAllHosts(adapterIds)) {
    planStatusLineRemoval(setup, project, adapter, scope);
    planHookRemoval(setup, project, adapter, scope);
    await planMcpServerRemoval(setup, project, adapter, scope);
    planSkillRemoval(setup, project, adapter, scope);
  }
  if (project.store.exists())
    setup.notices.push('Recorded work stays in .harnery/. `harn forget --all` erases it.');
  return setup;
}
