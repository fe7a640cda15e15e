import path from 'node:path';
import type { Adapter } from '../../adapters/adapter.ts';
import { hookSettingsFile, type Scope } from '../../adapters/hook-file.ts';
import { mayHoldOurs, withHooks, withoutHooks } from '../../adapters/json-wiring.ts';
import { type Location, linkedWorktrees } from '../base/project/locate.ts';
import { quoteName } from '../base/text/quote.ts';
import { everyWorktree } from './places.ts';
import type { Setup } from './setup.ts';

export function planHooks(
  { plan, notices, warnings }: Setup,
  location: Location,
  adapter: Adapter,
  scope: Scope,
): void {
  const { label, wiring } = adapter;
  const file = hookSettingsFile(adapter, scope, location);
  const events = adapter.events.map(({ name }) => name).join(', ');
  plan.edit(file, `${label} hooks: ${events}`, (text) => withHooks(text, file, adapter, scope, location));
  if (wiring.notice) notices.push(wiring.notice);
  if (scope === 'user') return;

  for (const folder of worktreeFolders(location, adapter)) plan.keepFolder(folder, true);
  if (wiring.worktreeFolder && location.gitDirectory) {
    notices.push(
      `${label} runs no project hooks in a worktree that lacks ${wiring.worktreeFolder}/. After you add a worktree, run \`harn init\` again.`,
    );
  }
  if (file === hookSettingsFile(adapter, 'user', location)) {
    warnings.push(
      `${quoteName(file)} is your own settings file, so ${label} would record in every folder, in Git or not. Run \`harn init\` in a project instead, or add --global.`,
    );
  }
}

export function planHookRemoval(
  { plan, warnings }: Setup,
  location: Location,
  adapter: Adapter,
  scope: Scope,
): void {
  const files = new Set(everyWorktree(location).map((each) => hookSettingsFile(adapter, scope, each)));
  for (const file of files)
    plan.edit(file, `remove harn's ${adapter.label} hooks`, (text) => withoutHooks(text, file, adapter));
  if (scope === 'project')
    for (const folder of worktreeFolders(location, adapter)) plan.keepFolder(folder, false);

  const other = hookSettingsFile(adapter, scope === 'user' ? 'project' : 'user', location);
  if (!files.has(other) && mayBeWired(other)) {
    warnings.push(
      `${adapter.label} is still wired in ${quoteName(other)}. To remove that, run this ${scope === 'user' ? 'without' : 'with'} --global.`,
    );
  }
}

/** The folders that linked worktrees must have before the host runs the main checkout's hooks in them. */
export function worktreeFolders({ root }: Location, { wiring: { worktreeFolder } }: Adapter): string[] {
  return worktreeFolder ? linkedWorktrees(root).map((worktree) => path.join(worktree, worktreeFolder)) : [];
}

/** A file that the command was not asked to touch must not stop it. */
function mayBeWired(file: string): boolean {
  try {
    return mayHoldOurs(file);
  } catch {
    return false;
  }
}
