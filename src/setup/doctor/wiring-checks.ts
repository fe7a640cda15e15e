import { mkdirSync, statSync } from 'node:fs';
import type { InstalledHook } from '#adapters/host-setup';
import type { Host } from '#adapters/index';
import { pinnedNode } from '#base/edits/our-command';
import { findOnPath, isExecutable } from '#base/installation';
import { folderOfRepositories } from '#base/project/above';
import type { Project } from '#base/project/project';
import { count } from '#base/text/format';
import { quoteName } from '#base/text/quote';
import { visibleToGit } from '../git-exclude.ts';
import { worktreeFolders } from '../hooks.ts';
import { isHarnOnPath } from '../installation.ts';
import { planMcpServer } from '../mcp-server.ts';
import { emptySetup } from '../setup.ts';
import { planStatusLine } from '../status-line.ts';
import { type Check, ok, problem, RUN_FIX, someOf, warning } from './check.ts';
import { type HookFile, rewire } from './hook-files.ts';
import { probeHooks } from './probe.ts';

/** Whether a host's entries are there once, and as this harn would write them. */
export function wiringChecks(project: Project, host: Host, wired: HookFile[]): Check[] {
  // A team's file is not this user's to empty, and only one file's hooks handle a session.
  const own = wired.filter(({ wanted }) => !wanted?.form.isPortable);
  return [
    ...wired.map((hookFile) => entriesCheck(project, host, hookFile)),
    ...(own.length > 1 ? [wiredTwice(host, own)] : []),
    ...(wired.some(({ scope }) => scope === 'project')
      ? worktreeChecks(project, host)
      : outsideGit(project, host)),
  ];
}

/** A hook file can come with a clone, so only a command that this harn would itself install is ever run. */
export async function commandChecks(project: Project, host: Host, hookFile: HookFile): Promise<Check[]> {
  const runnable = hookFile.hooks.filter((hook) => !hook.isServed && isCurrent(hookFile, hook));
  if (runnable.length === 0) return [];
  if (hookFile.wanted?.form.isPortable && !isHarnOnPath(project)) {
    const message = `The hooks in ${quoteName(hookFile.file)} do nothing: there is no harn on PATH outside this project.`;
    return [
      problem(
        'command',
        message,
        'Install harn globally, in a folder on the PATH that the host starts with.',
      ),
    ];
  }
  const failures = await probeHooks(project, host, runnable);
  const [first] = failures;
  if (first) {
    const events = someOf(failures.map(({ event }) => event));
    const remedy = `Reinstall harn. If the fault is in that Node, run \`harn uninstall\` and \`harn init\`${hookFile.scope === 'user' ? ', both with --global,' : ''} under Node 20.17 or later.`;
    return [problem('command', `The installed command fails for ${events}: ${first.reason}`, remedy)];
  }
  const gone = missingNode(hookFile);
  const events = new Set(runnable.map(({ event }) => event));
  const message = `Ran ${count(events.size, 'installed command')} in a temporary repository, and each recorded its event.`;
  if (!gone) return [ok('command', message)];
  return [
    warning(
      'command',
      `${message} The pinned Node, ${quoteName(gone)}, is gone, so they use the one on PATH.`,
      "Keep Node on the host's PATH. `harn uninstall` and `harn init` pin a new one, which the host may ask you to approve.",
    ),
  ];
}

/** Left to `init`, which shows its changes first: a status line runs another command, which a clone may have chosen. */
export async function extrasChecks(project: Project, host: Host, { scope }: HookFile): Promise<Check[]> {
  const setup = emptySetup();
  planStatusLine(setup, project, host, scope, false);
  await planMcpServer(setup, project, host, { scope });
  const remedy = `Run \`harn init --adapter ${host.id}${scope === 'user' ? ' --global' : ''}\`.`;
  return setup.plan.changes.map(({ file }) =>
    warning('extras', `harn's status line or MCP server is out of date in ${quoteName(file)}.`, remedy),
  );
}

/** An earlier release left these files for Git to find. */
export async function machinePathChecks(project: Project, host: Host, wired: HookFile[]): Promise<Check[]> {
  const pinned = wired.filter(({ scope, wanted }) => scope === 'project' && !wanted?.form.isPortable);
  const visible = await visibleToGit(
    project,
    pinned.map(({ file }) => file),
  );
  if (visible.length === 0) return [];
  const message = `Git can commit ${someOf(visible)}, with this machine's paths, which fail on any other.`;
  const remedy = `Run \`harn init --adapter ${host.id}\`, with --team if your teammates are to get the hooks.`;
  return [warning('machine_paths', message, remedy)];
}

function entriesCheck(project: Project, host: Host, hookFile: HookFile): Check {
  const { hooks, wanted, scope } = hookFile;
  const file = quoteName(hookFile.file);
  const repair = wanted && ((): string => rewire(project, host, hookFile, wanted.form));
  if (wanted?.isSame)
    return ok('wiring', `Configured in ${file}${scope === 'user' ? ', for every repository' : ''}.`);

  const gone = missingNode(hookFile);
  if (gone && !findOnPath('node')) {
    const message = `The hooks in ${file} cannot start: their Node, ${quoteName(gone)}, is gone and there is no node on PATH. The host carries on, but nothing is recorded.`;
    return problem('node', message, `${RUN_FIX} It pins the Node that is running now.`, repair);
  }
  const events = hooks.map(({ event }) => event);
  const wantedEvents = host.events.map(({ name }) => name);
  const times = (names: string[], event: string): number => names.filter((name) => name === event).length;
  const repeated = events.filter((event) => times(events, event) > Math.max(1, times(wantedEvents, event)));
  if (repeated.length > 0) {
    const message = `Wired twice in ${file}, so ${someOf([...new Set(repeated)])} would be recorded twice.`;
    return problem('wired_twice', message, RUN_FIX, repair);
  }
  const missing = [...new Set(wantedEvents)].filter(
    (name) => times(events, name) < times(wantedEvents, name),
  );
  const differing = hooks.filter((hook) => !isCurrent(hookFile, hook)).map(({ event }) => event);
  const lacking = host.events.filter(
    (event, at) => times(wantedEvents.slice(0, at), event.name) >= times(events, event.name),
  );
  if (lacking.length > 0 && differing.length === 0 && lacking.every(({ brings }) => brings)) {
    const message = `The hooks in ${file} work, but lack ${missing.join(', ')}, so these go unrecorded: ${lacking.map(({ brings }) => brings).join('; ')}.`;
    return warning('out_of_date', message, 'Run `harn init` again, or `harn doctor --fix`.', repair);
  }
  const details = [
    ...(missing.length > 0 ? [`no entry for ${someOf(missing)}`] : []),
    ...(differing.length > 0
      ? [`the command for ${someOf(differing)} is not what this harn installs, and was not run`]
      : []),
  ];
  const detail =
    details.join('; ') || 'a timeout, a matcher or another key differs from what this harn installs';
  return problem('out_of_date', `Out of date in ${file}: ${detail}.`, RUN_FIX, repair);
}

function isCurrent({ wanted }: HookFile, { event, command }: InstalledHook): boolean {
  return wanted?.hooks.some((hook) => hook.event === event && hook.command === command) ?? false;
}

function missingNode({ hooks }: HookFile): string | undefined {
  return hooks.map(({ command }) => pinnedNode(command)).find((node) => node && !isExecutable(node));
}

function wiredTwice({ id }: Host, wired: HookFile[]): Check {
  const files = wired.map(({ file }) => quoteName(file)).join(' and ');
  const isAcrossScopes = wired.length === 2 && wired[0]?.scope !== wired[1]?.scope;
  return problem(
    'wired_twice',
    `Wired twice, in ${files}, so each event can start two hooks.`,
    isAcrossScopes
      ? `Keep one: run \`harn uninstall --adapter ${id}\`, with --global to keep the project's.`
      : "Remove harn's entries from all of these files but one.",
  );
}

function worktreeChecks(project: Project, host: Host): Check[] {
  const folders = worktreeFolders(project, host);
  const missing = folders.filter((folder) => !statSync(folder, { throwIfNoEntry: false }));
  const files = folders.filter((folder) => statSync(folder, { throwIfNoEntry: false })?.isFile());
  const rule = `${host.label} runs no project hooks in a worktree that lacks ${host.worktreeFolder}/.`;
  if (files.length > 0) {
    const message = `${rule} A file stands in its place: ${someOf(files)}.`;
    return [problem('worktrees', message, 'Remove that file and run `harn doctor --fix`.')];
  }
  if (missing.length === 0) return [];
  const ownWorktrees = `${host.label} starts at once in a worktree that it makes for itself: to record those, commit what \`harn init --team\` writes, or use --global.`;
  return [
    problem('worktrees', `${rule} Missing: ${someOf(missing)}.`, `${RUN_FIX} ${ownWorktrees}`, () => {
      for (const folder of missing) mkdirSync(folder);
      return `Created ${someOf(missing)}.`;
    }),
  ];
}

function outsideGit({ gitDirectory, worktree }: Project, { id }: Host): Check[] {
  if (gitDirectory || folderOfRepositories(worktree)) return [];
  const message =
    'The plugin and hooks wired with --global record only inside Git repositories, and this is not one.';
  return [warning('outside_git', message, `To record here too, run \`harn init --adapter ${id}\`.`)];
}
