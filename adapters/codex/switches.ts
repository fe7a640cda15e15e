import { userInfo } from 'node:os';
import path from 'node:path';
import { ifPossible } from '#base/store/files';
import { ASK_ADMINISTRATOR, allHooksOff, REMOVE_KEY, settingsProblem } from '../findings.ts';
import type { Finding, Site } from '../host-setup.ts';
import { fields, list } from '../payload.ts';
import { readConfig, userConfigFile } from './config.ts';

const REQUIREMENTS = '/etc/codex/requirements.toml';
const HANDLER_TYPES: unknown[] = ['command', 'mcp_tool', 'prompt', 'agent'];

/** What keeps Codex from running hooks, approved or not. */
export function switchedOff(site: Site): Finding[] {
  const wired = site.files.filter(({ hooks }) => hooks.length > 0);
  return [...wired.flatMap(unloadable), ...featureOff(site), ...managedOnly()];
}

/** Codex runs a hook with the login shell, whatever `SHELL` says. For a shell that it does not know, it takes Bash. */
export function unfitShell(): string | undefined {
  const shell = ifPossible(() => userInfo().shell) ?? '';
  if (!/^(?:pwsh|powershell)\b/i.test(path.basename(shell))) return undefined;
  return `Codex runs hooks with your login shell, ${shell}, which cannot run harn's: change it to bash or zsh with \`chsh\`.`;
}

function unloadable({ file, settings }: Site['files'][number]): Finding[] {
  const ignored = (cause: string, remedy: string): Finding[] => [
    settingsProblem(`Codex ignores all of ${file}, because of ${cause}.`, remedy),
  ];
  const stray = Object.keys(settings).find((key) => key !== 'hooks' && key !== 'description');
  if (stray !== undefined)
    return ignored(`its top-level key ${JSON.stringify(stray)}`, 'Leave only "hooks" and "description".');
  for (const [event, groups] of Object.entries(fields(settings.hooks))) {
    for (const { type, command, timeout } of list(groups).flatMap((group) =>
      list(fields(group).hooks).map(fields),
    )) {
      if (!HANDLER_TYPES.includes(type))
        return ignored(
          `a ${event} handler of the unknown type ${JSON.stringify(type ?? null)}`,
          'Remove that handler.',
        );
      if ((type === 'command' && typeof command !== 'string') || !Number.isInteger(timeout ?? 0))
        return ignored(
          `the command or timeout of a ${event} handler`,
          'Give it a command, and a whole number of seconds.',
        );
    }
  }
  return [];
}

function featureOff({ home, env, checkouts }: Site): Finding[] {
  // The one that wins comes first.
  const files = [
    REQUIREMENTS,
    '/etc/codex/managed_config.toml',
    ...checkouts.toReversed().map((checkout) => path.join(checkout, '.codex', 'config.toml')),
    userConfigFile(home, env),
    '/etc/codex/config.toml',
  ];
  const layers = files.map((file) => ({ file, features: fields(readConfig(file)?.features) }));
  const [deciding] = ['hooks', 'codex_hooks'].flatMap((key) =>
    layers.flatMap(({ file, features }) => (key in features ? { key, file, isOn: features[key] } : [])),
  );
  if (deciding?.isOn !== false) return [];
  return [allHooksOff(`features.${deciding.key}`, deciding.file, REMOVE_KEY)];
}

function managedOnly(): Finding[] {
  if (readConfig(REQUIREMENTS)?.allow_managed_hooks_only !== true) return [];
  return [allHooksOff('allow_managed_hooks_only', REQUIREMENTS, ASK_ADMINISTRATOR)];
}
