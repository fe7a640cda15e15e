import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { hookSettingsFile, type Scope } from '#adapters/hook-file';
import type { InstalledHook } from '#adapters/host-setup';
import type { Host } from '#adapters/index';
import type { Fields } from '#adapters/payload';
import { isPortable } from '#base/edits/our-command';
import { Plan } from '#base/edits/plan';
import { readUserText } from '#base/edits/user-files';
import { errorMessage, HarnError } from '#base/errors';
import type { Location } from '#base/project/locate';
import { quoteName } from '#base/text/quote';
import { type WiringForm, withHooks } from '../hook-command.ts';
import { installedForm, mayBeWired } from '../hooks.ts';

/** One of a host's settings files that exists. */
export interface HookFile {
  file: string;
  scope: Scope;
  settings: Fields;
  hooks: InstalledHook[];
  /** Our entries as this harn would write them; undefined where there are none. */
  wanted?: { hooks: InstalledHook[]; isSame: boolean; form: WiringForm };
  /** Why neither the host nor harn can load it. */
  unreadable?: string;
  mentionsHarn?: boolean;
}

/** In the order in which the host lets them win. */
export function readHookFiles(location: Location, host: Host): HookFile[] {
  const userFile = hookSettingsFile(host, 'user', location);
  const others = (host.otherHookFiles ?? []).map((file) => path.join(location.worktree, file));
  // In a home directory, the project's file may be the user's.
  const files = new Set([hookSettingsFile(host, 'project', location), ...others, userFile]);
  return [...files].flatMap((file) =>
    readHookFile(location, host, file, file === userFile ? 'user' : 'project'),
  );
}

/** Brings our entries up to date where they stand. A file that a link sends out of the project is `init`'s to ask about. */
export function rewire(location: Location, host: Host, { file, scope }: HookFile, form: WiringForm): string {
  const plan = new Plan();
  plan.edit(file, 'rewire', (text) => withHooks(text, file, host, form, location));
  if (scope === 'project' && plan.escaping([location.worktree, location.root]).length > 0) {
    throw new HarnError(
      'link_outside_project',
      `${quoteName(file)} links outside the project. Run \`harn init\` in a terminal, which asks before it edits that.`,
    );
  }
  plan.apply();
  return `Rewired ${host.label} in ${quoteName(file)}. Sessions that start from now on have the change. ${host.changeNotice ?? ''}`.trim();
}

function readHookFile(location: Location, host: Host, file: string, place: Scope): HookFile[] {
  try {
    const text = readUserText(file);
    if (text === undefined) return [];
    const { settings, hooks } = host.wiring.read(text, file);
    if (hooks.length === 0) return [{ file, scope: place, settings, hooks }];
    const isAlsoProjects = file === hookSettingsFile(host, 'project', location);
    const scope =
      isAlsoProjects && !hooks.some(({ command }) => command.includes(' --global')) ? 'project' : place;
    const isTeams =
      scope === 'project' && !isAlsoProjects && hooks.some(({ command }) => isPortable(command));
    const form = installedForm(isTeams ? 'team' : scope, hooks);
    const wanted = host.wiring.read(withHooks(text, file, host, form, location), file);
    const isSame = isDeepStrictEqual(wanted.settings, settings);
    return [{ file, scope, settings, hooks, wanted: { hooks: wanted.hooks, isSame, form } }];
  } catch (error) {
    const mentionsHarn = mayBeWired(file);
    return [{ file, scope: place, settings: {}, hooks: [], unreadable: errorMessage(error), mentionsHarn }];
  }
}
