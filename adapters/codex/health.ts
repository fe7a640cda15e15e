import { createHash } from 'node:crypto';
import path from 'node:path';
import { realPath } from '#base/project/locate';
import type { Finding, InstalledHook, Site } from '../host-setup.ts';
import { type Fields, fields, list, text } from '../payload.ts';
import { PLUGIN_ID } from '../plugin.ts';
import { readConfig, userConfigFile } from './config.ts';
import { PLUGIN_HOOKS } from './plugin-setup.ts';
import { switchedOff } from './switches.ts';

type HookFile = Site['files'][number];
type Approval = 'approved' | 'missing' | 'changed' | 'disabled';

const HOW_TO_APPROVE =
  'Start `codex` here and approve the hooks on the "Hooks need review" screen or in /hooks.';

export function inspect(site: Site): Finding[] {
  const wired = site.files.filter(({ hooks }) => hooks.length > 0);
  const file = userConfigFile(site.home, site.env);
  const config = readConfig(file);
  if (!config) {
    const message = `Approval is unknown: ${file} cannot be read as TOML.`;
    return [
      ...switchedOff(site),
      { id: 'approval', status: 'problem', message, remedy: 'Correct that file.' },
    ];
  }
  return [
    ...switchedOff(site),
    ...(wired.some(({ scope }) => scope === 'project') ? folderTrust(config, file, site.checkouts) : []),
    ...wired.flatMap((hookFile) => hookTrust(config, file, hookFile, site)),
  ];
}

function folderTrust(config: Fields, file: string, checkouts: string[]): Finding[] {
  const levels = checkouts.map((checkout) => fields(fields(config.projects)[checkout]).trust_level);
  if (levels.includes('trusted')) return [];
  const isRefused = levels.includes('untrusted');
  return [
    {
      id: 'approval',
      status: isRefused ? 'problem' : 'pending',
      message: `${file} ${isRefused ? 'marks this folder as untrusted' : 'records no trust in this folder'}. Codex runs a project's hooks only in a trusted one.`,
      remedy: isRefused
        ? 'Set its trust_level to "trusted" there.'
        : 'Start `codex` here and trust this folder.',
    },
  ];
}

function hookTrust(config: Fields, file: string, hookFile: HookFile, site: Site): Finding[] {
  const state = fields(fields(config.hooks).state);
  const having = (approval: Approval): InstalledHook[] =>
    hookFile.hooks.filter((hook) => approvalOf(state, hookFile, hook) === approval);
  const finding = (status: Finding['status'], hooks: InstalledHook[], fact: string): Finding[] => {
    const names =
      hooks.length === hookFile.hooks.length ? 'the hooks' : hooks.map(({ event }) => event).join(', ');
    const message = `${file} ${fact.replace('%', () => names)}.`;
    return hooks.length > 0 ? [{ id: 'approval', status, message, remedy: HOW_TO_APPROVE }] : [];
  };
  const changed = having('changed');
  // Another release of Codex may hash differently, and then the hooks fire all the same.
  const firesAnyway = changed.some(({ event }) => site.hasFiredSinceEdit(event, hookFile.file));
  const findings = [
    ...finding(
      'pending',
      having('missing'),
      'records no approval of %. Codex skips an unapproved hook silently',
    ),
    ...finding(
      firesAnyway ? 'warning' : 'problem',
      changed,
      'records an approval of % that does not match the entry as it is now',
    ),
    ...finding('problem', having('disabled'), 'switches off %'),
  ];
  const message = `${file} records an approval of each hook as it is now.`;
  if (findings.length > 0) return findings;
  // A plugin's approval also covers its whole folder, by a hash that only Codex can work out.
  const isUnproven =
    hookFile.scope === 'plugin' &&
    !hookFile.hooks.some(({ event }) => site.hasFiredSinceEdit(event, hookFile.file));
  return isUnproven
    ? finding(
        'pending',
        hookFile.hooks,
        'records an approval of %, but none has fired here since the plugin was installed. An upgrade needs a new one',
      )
    : [{ id: 'approval', status: 'ok', message }];
}

function approvalOf(
  state: Fields,
  { file, settings, scope }: HookFile,
  { event, position }: InstalledHook,
): Approval {
  const event_name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
  // Codex follows a link to its home folder before it names the file.
  const names =
    scope === 'plugin'
      ? [`${PLUGIN_ID}:${PLUGIN_HOOKS}`]
      : [file, path.join(realPath(path.dirname(file)) ?? '', path.basename(file))];
  const recorded = fields(
    names.map((name) => state[[name, event_name, ...position].join(':')]).findLast(Boolean),
  );
  if (recorded.enabled === false) return 'disabled';
  if (recorded.trusted_hash === undefined) return 'missing';
  const entry = fields(list(fields(settings.hooks)[event])[position[0]]);
  const {
    async = false,
    command,
    input,
    server,
    timeout,
    tool,
    type,
  } = fields(list(entry.hooks)[position[1]]);
  // Codex hashes this JSON, with its keys in order.
  const ordered = Object.fromEntries(Object.entries(fields(input)).sort(([a], [b]) => (a < b ? -1 : 1)));
  const handler =
    type === 'mcp_tool' ? { input: ordered, server, timeout, tool, type } : { async, command, timeout, type };
  const identity = { event_name, hooks: [handler], matcher: entry.matcher };
  const hash = createHash('sha256').update(JSON.stringify(identity)).digest('hex');
  // For a plugin's hook, Codex records a slash and the hash of the plugin's folder after the hook's own hash.
  return text(recorded.trusted_hash)?.split('/')[0] === `sha256:${hash}` ? 'approved' : 'changed';
}
