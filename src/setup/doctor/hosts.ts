import { statSync } from 'node:fs';
import type { Site } from '#adapters/host-setup';
import type { Host } from '#adapters/index';
import { unless } from '#base/errors';
import type { Project } from '#base/project/project';
import { homeDirectory } from '#base/settings/home';
import { seenFile } from '#base/store/layout';
import { ago } from '#base/text/format';
import { isTracked } from '#checkout/tracked';
import { HOW_TO_NAME_A_HOST, installedHosts } from '../hosts.ts';
import { findPlugin, isRunning } from '../plugin/state.ts';
import { type Check, guarded, ok, problem, warning } from './check.ts';
import { readHookFiles } from './hook-files.ts';
import { pluginChecks, pluginHookFiles, pluginRunChecks } from './plugin-checks.ts';
import { serverChecks } from './server-checks.ts';
import { unheardSession } from './unheard.ts';
import { commandChecks, extrasChecks, machinePathChecks, wiringChecks } from './wiring-checks.ts';

export interface HostReport {
  id: string;
  label: string;
  /** A settings file holds harn's entries, or its plugin is installed. That alone shows nothing about their running. */
  configured: boolean;
  /** The host itself has run at least one of them in this project. */
  seen_firing: boolean;
  events: { name: string; last_seen: string | null }[];
  checks: Check[];
}

/** The hosts that are wired or installed. */
export async function examineHosts(project: Project, { probe }: { probe: boolean }): Promise<HostReport[]> {
  const hosts = await Promise.all(
    (await installedHosts(project)).map((host) => examineHost(project, host, probe)),
  );
  return hosts.toSorted((a, b) => Number(b.configured) - Number(a.configured));
}

export function anyHostCheck(hosts: HostReport[]): Check[] {
  if (hosts.some(({ configured }) => configured)) return [];
  const remedy = hosts.length === 0 ? HOW_TO_NAME_A_HOST : 'Run `harn init`.';
  return [problem('no_host', 'No coding agent is wired, so nothing is recorded.', remedy)];
}

async function examineHost(project: Project, host: Host, probe: boolean): Promise<HostReport> {
  const { id, label } = host;
  const files = readHookFiles(project, host);
  const wired = files.filter(({ hooks }) => hooks.length > 0);
  const events = await lastSeen(project, host);
  const plugin = findPlugin(project, host);
  const hasPlugin = isRunning(plugin);
  const configured = wired.length > 0 || hasPlugin;
  const checks = files.flatMap(({ unreadable, mentionsHarn }) => {
    const report = configured || mentionsHarn ? problem : warning;
    const message = `Cannot be loaded: ${unreadable?.replace(/ Make it plain JSON.*/, '')}`;
    return unreadable ? [report('host_settings', message, 'Make that file plain JSON.')] : [];
  });
  checks.push(...(await guarded('plugin', () => pluginChecks(project, host, plugin, wired))));
  if (hasPlugin && probe)
    checks.push(...(await guarded('command', () => pluginRunChecks(project, host, plugin))));
  if (configured) {
    checks.push(...(await guarded('wiring', () => wiringChecks(project, host, wired))));
    for (const hookFile of probe ? wired : []) {
      checks.push(...(await guarded('command', () => commandChecks(project, host, hookFile))));
      checks.push(...(await guarded('extras', () => extrasChecks(project, host, hookFile))));
    }
    checks.push(...(await guarded('server', () => serverChecks(project, host, wired, hasPlugin))));
    checks.push(...(await guarded('machine_paths', () => machinePathChecks(project, host, wired))));
    const inspect = host.inspect ?? (() => []);
    const site = siteOf(project, [...files, ...pluginHookFiles(host, plugin)], events);
    checks.push(...(await guarded('approval', () => inspect(site))));
    const shell = host.unfitShell?.();
    if (shell) checks.push(problem('shell', shell, 'Then log in again, and start a new session.'));
    const latest = Math.max(0, ...events.map(({ last_seen }) => Date.parse(last_seen ?? '') || 0));
    const unheard = probe ? await unheardSession(project, host, site, latest).catch(() => []) : [];
    checks.push(unheard[0] ?? firingCheck(host, events));
  } else if (checks.length === 0) {
    checks.push(
      warning(
        'wiring',
        'Installed, but not wired.',
        `To record its sessions, run \`harn init --adapter ${id}\`.`,
      ),
    );
  }
  return { id, label, configured, seen_firing: events.some(({ last_seen }) => last_seen), events, checks };
}

async function lastSeen(project: Project, host: Host): Promise<HostReport['events']> {
  return Promise.all(
    [...new Set(host.events.map(({ name }) => name))].map(async (name) => {
      const file = seenFile(host.id, name);
      const stats = unless(['unsafe_store', 'EACCES'], () => project.store.stat(file));
      // A file that came with the repository was not made by a hook on this machine.
      const isOurs = stats?.isFile() && !(await isTracked(project, [file]));
      return { name, last_seen: stats && isOurs ? stats.mtime.toISOString() : null };
    }),
  );
}

function firingCheck(host: Host, events: HostReport['events']): Check {
  const times = events.flatMap(({ last_seen }) => last_seen ?? []).sort();
  const latest = times.at(-1);
  if (!latest) {
    const remedy = `Start a new ${host.label} session here, send a prompt, and run \`harn doctor\` again.`;
    return {
      id: 'firing',
      status: 'pending',
      message: 'Not seen firing: no event has come from it in this project.',
      remedy,
    };
  }
  const seen = (hook: string): boolean =>
    host.events.some(
      (event) =>
        event.hook === hook && events.some(({ name, last_seen }) => name === event.name && last_seen),
    );
  // Most events wait for something rare, but no turn ends without having begun.
  if (seen('stop') && !seen('user-prompt-submit')) {
    const message = `Seen firing ${ago(latest)}, but turns have ended and no prompt was ever seen.`;
    return warning(
      'firing',
      message,
      "Send a prompt in a new session. If this stays, look at the host's own list of hooks.",
    );
  }
  return ok('firing', `Seen firing ${ago(latest)}.`);
}

function siteOf({ root, worktree }: Project, files: Site['files'], events: HostReport['events']): Site {
  const hasFiredSinceEdit = (event: string, file: string): boolean =>
    Date.parse(events.find(({ name }) => name === event)?.last_seen ?? '') > statSync(file).mtimeMs;
  return { home: homeDirectory(), env: process.env, checkouts: [root, worktree], files, hasFiredSinceEdit };
}
