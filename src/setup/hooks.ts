import path from 'node:path';
import { hookSettingsFile, type Scope } from '#adapters/hook-file';
import type { Host } from '#adapters/index';
import { mayHoldOurs } from '#base/edits/our-command';
import { type Location, linkedWorktrees } from '#base/project/locate';
import { quoteName } from '#base/text/quote';
import { withHooks } from './hook-command.ts';
import { everyWorktree } from './places.ts';
import type { Setup } from './setup.ts';

export function planHooks(
  { plan, notices, warnings }: Setup,
  location: Location,
  host: Host,
  scope: Scope,
): void {
  const { label, notice, worktreeFolder } = host;
  const file = hookSettingsFile(host, scope, location);
  const events = host.events.map(({ name }) => name).join(', ');
  plan.edit(file, `${label} hooks: ${events}`, (text) => withHooks(text, file, host, scope, location));
  if (notice) notices.push(notice);
  if (scope === 'user') return;

  for (const folder of worktreeFolders(location, host)) plan.keepFolder(folder, true);
  if (worktreeFolder && location.gitDirectory) {
    notices.push(
      `${label} runs no project hooks in a worktree that lacks ${worktreeFolder}/. After you add a worktree, run \`harn init\` again.`,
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
  const files = new Set(everyWorktree(location).map((each) => hookSettingsFile(host, scope, each)));
  for (const file of [...files].filter(mayHoldOurs))
    plan.edit(file, `remove harn's ${host.label} hooks`, (text) => text && host.wiring.remove(text, file));
  if (scope === 'project')
    for (const folder of worktreeFolders(location, host)) plan.keepFolder(folder, false);

  const other = hookSettingsFile(host, scope === 'user' ? 'project' : 'user', location);
  if (!files.has(other) && mayBeWired(other)) {
    warnings.push(
      `${host.label} is still wired in ${quoteName(other)}. To remove that, run this ${scope === 'user' ? 'without' : 'with'} --global.`,
    );
  }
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
