import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { hookSettingsFile, type Scope, type Source } from '#adapters/hook-file';
import type { InstalledHook } from '#adapters/host-setup';
import type { Host } from '#adapters/index';
import { fields } from '#adapters/payload';
import { isPortable, mayHoldOurs } from '#base/edits/our-command';
import { readUserText } from '#base/edits/user-files';
import { type Location, linkedWorktrees } from '#base/project/locate';
import { quoteName } from '#base/text/quote';
import { type WiringForm, withHooks } from './hook-command.ts';
import { everyWorktree } from './places.ts';
import type { Setup } from './setup.ts';

/** The form that `init` is to give a host's entries, but for the server. Entries made for a team stay so. */
export function wantedForm(
  { isShared }: Setup,
  location: Location,
  host: Host,
  { scope, team }: { scope: Scope; team?: boolean },
): WiringForm {
  const hooksIn = (source: Source): InstalledHook[] => {
    const file = hookSettingsFile(host, source, location);
    return mayBeWired(file) ? host.wiring.read(readUserText(file) ?? '', file).hooks : [];
  };
  const isTeams = (): boolean =>
    hooksIn('project').length === 0 && hooksIn('team').some(({ command }) => isPortable(command));
  const source = scope === 'project' && host.hookFile.team && (team || isTeams()) ? 'team' : scope;
  const installed = installedForm(source, hooksIn(source));
  const isMeantForGit = isShared(hookSettingsFile(host, source, location));
  return isMeantForGit ? { source, isPortable: true, isServed: false } : installed;
}

export function installedForm(source: Source, hooks: InstalledHook[]): WiringForm {
  return {
    source,
    isPortable: hooks.some(({ command }) => isPortable(command)),
    isServed: hooks.some(({ isServed }) => isServed),
  };
}

export function planHooks(
  { plan, notices, warnings }: Setup,
  location: Location,
  host: Host,
  form: WiringForm,
): void {
  const { label, notice, teamNotice, changeNotice, worktreeFolder } = host;
  const file = hookSettingsFile(host, form.source, location);
  const events = [...new Set(host.events.map(({ name }) => name))].join(', ');
  const route = form.isServed ? '; tool calls go through the MCP server' : '';
  let changed: string[] = [];
  plan.edit(file, `${label} hooks: ${events}${route}`, (text) => {
    const edited = withHooks(text, file, host, form, location);
    changed = changedEvents(host, file, text, edited);
    return edited;
  });
  if (changeNotice && changed.length > 0)
    notices.push(`The hooks for ${changed.join(', ')} are new or changed. ${changeNotice}`);
  else if (notice) notices.push(notice);
  if (form.source === 'user') return;
  if (form.source === 'team') {
    planRemovalFrom({ plan }, hookSettingsFile(host, 'project', location), host);
    if (teamNotice) notices.push(teamNotice);
  }

  for (const folder of worktreeFolders(location, host)) plan.keepFolder(folder, true);
  if (worktreeFolder && location.gitDirectory && !form.isPortable) {
    notices.push(
      `${label} runs no project hooks in a worktree that lacks ${worktreeFolder}/. After you add a worktree, run \`harn init\` again. Worktrees that ${label} makes for itself need --team or --global.`,
    );
  }
  if (file === hookSettingsFile(host, 'user', location)) {
    warnings.push(
      `${quoteName(file)} is your own settings file, so ${label} would record in every folder, in Git or not. Run \`harn init\` in a project instead, or add --global.`,
    );
  }
}

export function planHookRemoval(
  { plan, warnings }: Setup,
  location: Location,
  host: Host,
  scope: Scope,
): void {
  const sources: Source[] = scope === 'user' ? [scope] : [scope, 'team'];
  const files = new Set(
    everyWorktree(location).flatMap((each) => sources.map((source) => hookSettingsFile(host, source, each))),
  );
  for (const file of files) planRemovalFrom({ plan }, file, host);
  if (scope === 'project')
    for (const folder of worktreeFolders(location, host)) plan.keepFolder(folder, false);

  const other = hookSettingsFile(host, scope === 'user' ? 'project' : 'user', location);
  if (!files.has(other) && mayBeWired(other)) {
    warnings.push(
      `${host.label} is still wired in ${quoteName(other)}. To remove that, run this ${scope === 'user' ? 'without' : 'with'} --global.`,
    );
  }
}

function planRemovalFrom({ plan }: Pick<Setup, 'plan'>, file: string, host: Host): void {
  if (mayHoldOurs(file))
    plan.edit(file, `remove harn's ${host.label} hooks`, (text) => text && host.wiring.remove(text, file));
}

/** None in a file that was not wired before. */
function changedEvents({ wiring }: Host, file: string, before: string | undefined, after: string): string[] {
  if (!before) return [];
  const [was, now] = [wiring.read(before, file), wiring.read(after, file)];
  if (was.hooks.length === 0) return [];
  return [...new Set(now.hooks.map(({ event }) => event))].filter(
    (event) => !isDeepStrictEqual(fields(was.settings.hooks)[event], fields(now.settings.hooks)[event]),
  );
}

/** The folders that linked worktrees must have before the host runs the main checkout's hooks in them. */
export function worktreeFolders({ root }: Location, { worktreeFolder }: Host): string[] {
  return worktreeFolder ? linkedWorktrees(root).map((worktree) => path.join(worktree, worktreeFolder)) : [];
}

/** A file that the command was not asked to touch must not stop it. */
export function mayBeWired(file: string): boolean {
  try {
    return mayHoldOurs(file);
  } catch {
    return false;
  }
}
