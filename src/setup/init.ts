import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Adapter } from '../../adapters/adapter.ts';
import { extrasOf } from '../../adapters/extras.ts';
import { ADAPTER_IDS, ADAPTERS } from '../../adapters/index.ts';
import { homeDirectory } from '../config/home.ts';
import { type Mode, SETTINGS_FILE, type Sensitivity } from '../config/schema.ts';
import { HarnError } from '../errors.ts';
import { hookSettingsFile, type Scope } from '../project/hook-settings.ts';
import { linkedWorktrees } from '../project/locate.ts';
import type { Project } from '../project/project.ts';
import { withHooks, withoutHooks } from './hook-entries.ts';
import { findOnPath } from './installation.ts';
import { planMcpServer, planMcpServerRemoval } from './mcp-server.ts';
import type { Plan } from './plan.ts';
import { emptySetup, type Setup } from './setup.ts';
import { planSkillRemoval, planSkills } from './skills.ts';
import { planStatusLine, planStatusLineRemoval } from './status-line.ts';

export interface InitOptions {
  /** Empty to detect the hosts. */
  adapterIds: string[];
  scope: Scope;
  mode?: Mode | undefined;
  checkpointOnStop?: boolean | undefined;
  sensitivity?: Sensitivity | undefined;
  /** Left out, these two are only brought up to date where they are installed. */
  statusLine?: boolean | undefined;
  mcp?: boolean | undefined;
  /** False leaves the skills alone. */
  skills?: boolean | undefined;
}

export async function planInit(project: Project, options: InitOptions): Promise<Setup> {
  if (options.mode === 'off') return planHooksOff(project, options);
  const setup = emptySetup();
  const { scope } = options;
  const adapters = namedOrDetected(project, options);
  if (options.statusLine) requireStatusLine(adapters);
  for (const adapter of adapters) {
    const file = hookSettingsFile(adapter, scope, project);
    const events = adapter.events.map(({ name }) => name).join(', ');
    setup.plan.edit(file, `${adapter.label} hooks: ${events}`, (text) =>
      withHooks(text, file, adapter, scope, project),
    );
    if (scope === 'project') planWorktreeFolders(setup.plan, project, adapter, true);
    if (adapter.wiring.notice) setup.notices.push(adapter.wiring.notice);
    planStatusLine(setup, project, adapter, scope, options.statusLine ?? false);
    await planMcpServer(setup, project, adapter, options);
    if (options.skills !== false) planSkills(setup, project, adapter, scope);
  }
  await planSettings(setup, project, options);
  if (!findOnPath('harn')) {
    setup.warnings.push(
      '`harn` is not on PATH. The hooks work without it, but agents are told to run `harn resume` and `harn recall`.',
    );
  }
  return setup;
}

/** Removes what `init` wrote for the hosts. Settings and recorded work stay. */
export async function planUninstall(
  project: Project,
  { adapterIds, scope }: Pick<InitOptions, 'adapterIds' | 'scope'>,
): Promise<Setup> {
  const setup = emptySetup();
  for (const adapter of chosenAdapters(adapterIds)) {
    unwireHooks(setup, project, adapter, scope);
    await planMcpServerRemoval(setup, project, adapter, scope);
    planSkillRemoval(setup, project, adapter, scope);
  }
  if (project.store.exists())
    setup.notices.push('Recorded work stays in .harnery/. `harn forget --all` erases it.');
  return setup;
}

export function detectHosts(project: Project): Adapter[] {
  const hasFolder = (adapter: Adapter, scope: Scope): boolean =>
    existsSync(path.dirname(hookSettingsFile(adapter, scope, project)));
  const found = ADAPTERS.filter(
    (adapter) =>
      adapter.wiring.programs.some(findOnPath) || hasFolder(adapter, 'project') || hasFolder(adapter, 'user'),
  );
  if (found.length > 0) return found;
  throw new HarnError(
    'no_host',
    `Found no coding agent on this machine. Name one with --adapter ${ADAPTER_IDS.join('|')}.`,
  );
}

function chosenAdapters(ids: string[]): Adapter[] {
  return ADAPTERS.filter((adapter) => ids.length === 0 || ids.includes(adapter.id));
}

function namedOrDetected(project: Project, { adapterIds }: InitOptions): Adapter[] {
  return adapterIds.length > 0 ? chosenAdapters(adapterIds) : detectHosts(project);
}

function requireStatusLine(adapters: Adapter[]): void {
  const capable = ADAPTERS.filter((adapter) => extrasOf(adapter).statusLine);
  if (adapters.some((adapter) => capable.includes(adapter))) return;
  throw new HarnError(
    'no_status_line',
    `Only ${capable.map(({ label }) => label).join(' and ')} can show harn's status line. Add --adapter ${capable[0]?.id}, or leave out --statusline.`,
  );
}

/** What runs only when it is asked to, the skills and the MCP server, stays. */
async function planHooksOff(project: Project, options: InitOptions): Promise<Setup> {
  if (options.statusLine) {
    throw new HarnError(
      'usage',
      'The status line writes checkpoints, so --checkpoints off removes it. Leave out one of the two.',
    );
  }
  const setup = emptySetup();
  for (const adapter of chosenAdapters(options.adapterIds))
    unwireHooks(setup, project, adapter, options.scope);
  for (const adapter of options.mcp ? namedOrDetected(project, options) : [])
    await planMcpServer(setup, project, adapter, options);
  await planSettings(setup, project, { ...options, mode: undefined });
  return setup;
}

function unwireHooks(setup: Setup, project: Project, adapter: Adapter, scope: Scope): void {
  const file = hookSettingsFile(adapter, scope, project);
  planStatusLineRemoval(setup, project, adapter, scope);
  setup.plan.edit(file, `remove harn's ${adapter.label} hooks`, (text) => withoutHooks(text, file, adapter));
  if (scope === 'project') planWorktreeFolders(setup.plan, project, adapter, false);
}

function planWorktreeFolders(plan: Plan, { root }: Project, { wiring }: Adapter, wanted: boolean): void {
  if (!wiring.worktreeFolder) return;
  for (const worktree of linkedWorktrees(root))
    plan.keepFolder(path.join(worktree, wiring.worktreeFolder), wanted);
}

/** Choices go in the settings, not the hook entries, so that changing one does not cost the host's trust. */
async function planSettings(
  { plan, warnings }: Setup,
  project: Project,
  options: InitOptions,
): Promise<void> {
  const asked = { mode: options.mode, on_stop: options.checkpointOnStop, sensitivity: options.sensitivity };
  const current: Record<string, unknown> = project.settings.checkpoints;
  const isNeeded = ([key, value]: [string, unknown]): boolean =>
    value !== undefined && (options.scope === 'user' || value !== current[key]);
  const changes = Object.entries(asked).filter(isNeeded);
  if (options.checkpointOnStop)
    warnings.push(
      '--checkpoint-stop is frequent: it writes a checkpoint after every reply that changed anything.',
    );
  if (!options.mode && current.mode === 'off')
    warnings.push('checkpoints.mode is off in the settings, so the hooks will do nothing.');
  if (changes.length === 0) return;

  const { withCheckpointSettings } = await import('./settings-edit.ts');
  const projectDirectory = existsSync(path.join(project.worktree, SETTINGS_FILE))
    ? project.worktree
    : project.root;
  const file = path.join(options.scope === 'user' ? homeDirectory() : projectDirectory, SETTINGS_FILE);
  const summary = changes.map(([key, value]) => `checkpoints.${key}: ${value}`).join(', ');
  plan.edit(file, summary, (text) => withCheckpointSettings(text, file, Object.fromEntries(changes)));
}
