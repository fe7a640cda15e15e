import path from 'node:path';
import { ADAPTERS, type Host, loadHosts } from '#adapters/index';
import { isPortable } from '#base/edits/our-command';
import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { type Mode, SETTINGS_FILE, type Sensitivity, type Settings } from '#base/settings/settings';
import { quoteName } from '#base/text/quote';
import { gitVersionProblem } from '#checkout/git';
import { planExclusions, trackedWithMachinePaths } from './git-exclude.ts';
import { planHookRemoval, planHooks, wantedForm } from './hooks.ts';
import { HOW_TO_NAME_A_HOST, installedHosts } from './hosts.ts';
import { isHarnOnPath } from './installation.ts';
import { planMcpServer, planMcpServerRemoval } from './mcp-server.ts';
import { platformProblem } from './platform.ts';
import { findPlugin, isRunning } from './plugin/state.ts';
import { emptySetup, type Setup, type Target } from './setup.ts';
import { planSkills } from './skills.ts';
import { planStatusLine, planStatusLineRemoval } from './status-line.ts';

export interface InitOptions extends Target {
  mode?: Mode;
  checkpointOnStop?: boolean;
  sensitivity?: Sensitivity;
  transcript?: Settings['transcript'];
  /** Install through the hosts' own commands, for the user, in place of entries in their settings. */
  plugin?: boolean;
  /** Write only what can be committed. */
  team?: boolean;
  /** Left out, these two are only brought up to date where they are installed. */
  statusLine?: boolean;
  /** False removes the server. */
  mcp?: boolean;
  /** False leaves the skills alone. */
  skills?: boolean;
}

export async function planInit(project: Project, options: InitOptions): Promise<Setup> {
  if (options.plugin) return planAsPlugin(project, options);
  if (options.team && options.scope === 'user')
    throw new HarnError(
      'usage',
      '--team writes files to commit, and --global your own. Leave out one of the two.',
    );
  const fill = options.mode === 'off' ? planHooksOff : planWiring;
  let setup = await fill(emptySetup(options.team), project, options);
  if (options.scope === 'user') return setup;
  // Git cannot be told to ignore a file that it tracks, so those are planned again without this machine's paths.
  const tracked = await trackedWithMachinePaths(project, setup.plan);
  if (tracked.size > 0) {
    setup = await fill(emptySetup(options.team, tracked), project, options);
    const names = [...tracked].map((file) => quoteName(path.relative(project.worktree, file))).join(', ');
    setup.notices.push(`Git tracks ${names}, so the entries there find \`harn\` on PATH, as with --team.`);
  }
  planExclusions(setup.plan, project);
  return setup;
}

async function planAsPlugin(project: Project, options: InitOptions): Promise<Setup> {
  const { team, mcp, skills, mode, statusLine = false, adapterIds } = options;
  const given = {
    '--team': team,
    '--no-mcp': mcp === false,
    '--no-skills': skills === false,
    '--checkpoints off': mode === 'off',
  };
  const [clash] = Object.entries(given).find(([, isGiven]) => isGiven) ?? [];
  if (clash) {
    const what = '--plugin installs the hooks, the skills and the MCP server together, and only for you.';
    throw new HarnError('usage', `${what} Leave out that or ${clash}.`);
  }
  const setup = emptySetup();
  const hosts = await namedOrInstalledHosts(project, options);
  if (statusLine) requireStatusLine(hosts);
  await (await import('./plugin/install.ts')).planPlugin(setup, project, hosts, adapterIds.length > 0);
  // No plugin can set a status line.
  for (const host of hosts) planStatusLine(setup, project, host, 'user', statusLine);
  await planSettings(setup, project, options);
  return setup;
}

async function planWiring(setup: Setup, project: Project, options: InitOptions): Promise<Setup> {
  const { scope, mcp } = options;
  const unsupported = platformProblem();
  if (unsupported) throw new HarnError('unsupported_platform', unsupported);
  const hosts = await namedOrInstalledHosts(project, options);
  const oldGit = project.gitDirectory && (await gitVersionProblem(project));
  if (oldGit) setup.warnings.push(`${oldGit}, so checkpoints will not record the checkout.`);
  setup.warnings.push(...hosts.flatMap((host) => host.unfitShell?.() ?? []));
  if (options.statusLine) requireStatusLine(hosts);
  const isOnPath = isHarnOnPath(project);
  let needsPath = false;
  for (const host of hosts) {
    if (!options.team && isRunning(findPlugin(project, host)))
      setup.warnings.push(
        `${host.label} already records through harn's plugin. These hooks would run beside it.`,
      );
    const form = wantedForm(setup, project, host, options);
    // A teammate without the server would get an error at every tool call.
    const mayServe = host.served !== undefined && !form.isPortable && (mcp ?? form.isServed);
    if (mcp === false) await planMcpServerRemoval(setup, project, host, scope);
    const server =
      mcp === false
        ? undefined
        : await planMcpServer(setup, project, host, { ...options, everywhere: mayServe });
    const canStart = server !== undefined && (isOnPath || !isPortable(server));
    planHooks(setup, project, host, { ...form, isServed: mayServe && canStart });
    if (mcp && mayServe && canStart && scope === 'project')
      for (const other of await installedHosts(project)) {
        const warning = other.servedWarnings?.[host.id];
        if (warning) setup.warnings.push(warning);
      }
    planStatusLine(setup, project, host, scope, options.statusLine ?? false);
    if (options.skills !== false) planSkills(setup, project, host, scope);
    needsPath ||= form.isPortable || (server !== undefined && isPortable(server));
  }
  await planSettings(setup, project, options);
  if (options.team)
    setup.notices.push('Commit these files. They do nothing for a teammate who has no `harn` on PATH.');
  if (needsPath && !isOnPath)
    setup.warnings.push(
      '`harn` is not on PATH, where entries that are meant for Git look for it. They do nothing until it is.',
    );
  return setup;
}

async function namedOrInstalledHosts(project: Project, { adapterIds }: Target): Promise<Host[]> {
  const hosts = await (adapterIds.length > 0 ? loadHosts(adapterIds) : installedHosts(project));
  if (hosts.length > 0) return hosts;
  throw new HarnError('no_host', `Found no coding agent on this machine. ${HOW_TO_NAME_A_HOST}`);
}

function requireStatusLine(hosts: Host[]): void {
  if (hosts.some(({ parseStatus }) => parseStatus)) return;
  const capable = ADAPTERS.filter(({ parseStatus }) => parseStatus);
  throw new HarnError(
    'no_status_line',
    `Only ${capable.map(({ label }) => label).join(' and ')} can show harn's status line. Add --adapter ${capable[0]?.id}, or leave out --statusline.`,
  );
}

/** What runs only when it is asked to, the skills and the MCP server, stays. */
async function planHooksOff(setup: Setup, project: Project, options: InitOptions): Promise<Setup> {
  if (options.statusLine) {
    throw new HarnError(
      'usage',
      'The status line writes checkpoints, so --checkpoints off removes it. Leave out one of the two.',
    );
  }
  for (const host of await loadHosts(options.adapterIds)) {
    planStatusLineRemoval(setup, project, host, options.scope);
    planHookRemoval(setup, project, host, options.scope);
    if (isRunning(findPlugin(project, host)))
      setup.warnings.push(
        `${host.label} still records through harn's plugin. To stop that here, set checkpoints.mode to off in ${SETTINGS_FILE}; everywhere, run \`harn uninstall --plugin\`.`,
      );
    if (options.mcp === false) await planMcpServerRemoval(setup, project, host, options.scope);
  }
  for (const host of options.mcp ? await namedOrInstalledHosts(project, options) : [])
    await planMcpServer(setup, project, host, options);
  await planSettings(setup, project, { ...options, mode: undefined });
  return setup;
}

/** Choices go in the settings, not the hook entries, so that changing one does not cost the host's trust. */
async function planSettings(setup: Setup, project: Project, options: InitOptions): Promise<void> {
  const { plan, warnings } = setup;
  const { transcript } = options;
  if (transcript)
    (await import('./transcript-setting.ts')).planTranscript(setup, project, { ...options, transcript });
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

  const { settingsFile, withSettings } = await import('./settings-edit.ts');
  const file = settingsFile(project, options.scope);
  const summary = changes.map(([key, value]) => `checkpoints.${key}: ${value}`).join(', ');
  plan.edit(file, summary, (text) => withSettings(text, file, Object.fromEntries(changes), 'checkpoints'));
}
