import path from 'node:path';
import { hookSettingsFile, type Scope } from '#adapters/hook-file';
import type { Host } from '#adapters/index';
import { type Fields, fields, text as nonEmpty, parseFields } from '#adapters/payload';
import { JsonText } from '#base/edits/json-edit';
import { isOurCommand, isPortable } from '#base/edits/our-command';
import { hookScript } from '#base/installation';
import type { Project } from '#base/project/project';
import { readRegularFile } from '#base/store/files';
import { codeSpan, shellQuote } from '#base/text/quote';
import { nodeCommand, nodeToPin, portableCommand } from './hook-command.ts';
import type { Setup } from './setup.ts';

/** A status line that ours runs first. A `replaced` one stood in the same file; a `shadowed` one is still in its own. */
interface Earlier {
  kind: 'replaced' | 'shadowed';
  command: string;
}

const KEY = 'statusLine';
const EARLIER = /^harn_(replaced|shadowed)='((?:[^']|'\\'')*)'; /;

/** Unless `isAskedFor`, it only brings a status line that is already ours up to date. */
export function planStatusLine(
  { plan, warnings, isTracked }: Setup,
  project: Project,
  host: Host,
  scope: Scope,
  isAskedFor: boolean,
): void {
  if (!host.sharedStatusLineFile) return;
  const file = hookSettingsFile(host, scope, project);
  const own = settingIn(file);
  if (!isAskedFor && !isOurCommand(own?.command)) return;

  const shared = settingIn(path.join(project.worktree, host.sharedStatusLineFile));
  const shadowed =
    scope === 'project' ? (shared ?? settingIn(hookSettingsFile(host, 'user', project))) : undefined;
  const [replacedCommand, shadowedCommand] = [usersCommand(own), usersCommand(shadowed)];
  const earlier: Earlier | undefined = replacedCommand
    ? { kind: 'replaced', command: replacedCommand }
    : shadowedCommand
      ? { kind: 'shadowed', command: shadowedCommand }
      : undefined;
  const node = nodeToPin(project, nonEmpty(own?.command)?.replace(EARLIER, ''), hookScript('statusline'));
  // A status line is one person's, also with --team.
  const isForGit = isTracked(file) || isPortable(nonEmpty(own?.command) ?? '');
  const command = statusCommand(isForGit ? undefined : node, scope, earlier);
  const below = earlier ? `, below ${codeSpan(project.privacy.redact(earlier.command))}` : '';
  plan.edit(file, `${host.label} status line${below}`, (text) => {
    const json = new JsonText(text ?? '', file);
    if (own) json.set([KEY, 'command'], command);
    else json.set([KEY], { ...shadowed, type: 'command', command });
    return json.text;
  });

  const overriding = settingIn(hookSettingsFile(host, 'project', project)) ?? shared;
  if (scope === 'user' && overriding && !isOurCommand(overriding.command))
    warnings.push(
      'this project has its own status line, which hides yours. `harn init --statusline` adds harn to it.',
    );
}

export function planStatusLineRemoval({ plan }: Setup, project: Project, host: Host, scope: Scope): void {
  if (!host.sharedStatusLineFile) return;
  const file = hookSettingsFile(host, scope, project);
  const own = settingIn(file);
  if (!isOurCommand(own?.command)) return;
  const replaced = usersCommand(own);
  plan.edit(file, replaced ? 'restore your status line' : "remove harn's status line", (text) => {
    const json = new JsonText(text ?? '', file);
    if (replaced) json.set([KEY, 'command'], replaced);
    else json.remove([KEY]);
    return Object.keys(fields(json.get([]))).length === 0 ? undefined : json.text;
  });
}

/** The earlier line is run by the host's own shell, as it was before, so it works even when harn cannot start. */
function statusCommand(node: string | undefined, scope: Scope, earlier: Earlier | undefined): string {
  const ours = node
    ? nodeCommand(node, hookScript('statusline'), scope === 'user' ? '--global' : '').trimEnd()
    : portableCommand('hook statusline');
  if (!earlier) return `${ours} || true`;
  const input = `printf '%s\\n' "$harn_input"`;
  return [
    `harn_${earlier.kind}=${shellQuote(earlier.command)}`,
    'harn_input=$(cat)',
    `harn_line=$(${input} | eval "$harn_${earlier.kind}")`,
    `[ -z "$harn_line" ] || printf '%s\\n' "$harn_line"`,
    `${input} | { ${ours}; } || true`,
  ].join('; ');
}

/** The command that the user put in this setting, whether or not ours has wrapped it since. */
function usersCommand(setting: Fields | undefined): string | undefined {
  const command = nonEmpty(setting?.command);
  if (!command || !isOurCommand(command)) return command;
  const [, kind, quoted] = EARLIER.exec(command) ?? [];
  return kind === 'replaced' ? quoted?.replaceAll("'\\''", "'") : undefined;
}

/** A file that the host could not load sets no status line. */
function settingIn(file: string): Fields | undefined {
  const settings = parseFields(readRegularFile(file, { followLinks: true })?.toString().trimStart() ?? '');
  const setting = fields(settings[KEY]);
  return Object.keys(setting).length > 0 ? setting : undefined;
}
