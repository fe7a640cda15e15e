import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Adapter } from '../../../adapters/adapter.ts';
import { healthOf } from '../../../adapters/health.ts';
import { hookSettingsFile, type Scope } from '../../../adapters/hook-file.ts';
import {
  type InstalledHook,
  installedHooks,
  mentionsOurCommand,
  withHooks,
} from '../../../adapters/json-wiring.ts';
import { type Fields, fields } from '../../../adapters/payload.ts';
import { JsonText } from '../../base/edits/json-edit.ts';
import { Plan } from '../../base/edits/plan.ts';
import { readUserText } from '../../base/edits/user-files.ts';
import { errorMessage, HarnError } from '../../base/errors.ts';
import type { Location } from '../../base/project/locate.ts';
import { quoteName } from '../../base/text/quote.ts';

/** One of a host's settings files that exists. */
export interface HookFile {
  file: string;
  scope: Scope;
  settings: Fields;
  hooks: InstalledHook[];
  /** Our entries as this harn would write them; undefined where there are none. */
  wanted?: { hooks: InstalledHook[]; isSame: boolean };
  /** Why neither the host nor harn can load it. */
  unreadable?: string;
  mentionsHarn?: boolean;
}

/** In the order in which the host lets them win. */
export function readHookFiles(location: Location, adapter: Adapter): HookFile[] {
  const userFile = hookSettingsFile(adapter, 'user', location);
  const others = (healthOf(adapter).otherProjectFiles ?? []).map((file) =>
    path.join(location.worktree, file),
  );
  // In a home directory, the project's file may be the user's.
  const files = new Set([hookSettingsFile(adapter, 'project', location), ...others, userFile]);
  return [...files].flatMap((file) =>
    readHookFile(location, adapter, file, file === userFile ? 'user' : 'project'),
  );
}

/** Brings our entries up to date where they stand. A file that a link sends out of the project is `init`'s to ask about. */
export function rewire(location: Location, adapter: Adapter, { file, scope }: HookFile): string {
  const plan = new Plan();
  plan.edit(file, 'rewire', (text) => withHooks(text, file, adapter, scope, location));
  if (scope === 'project' && plan.escaping([location.worktree, location.root]).length > 0) {
    throw new HarnError(
      'link_outside_project',
      `${quoteName(file)} links outside the project. Run \`harn init\` in a terminal, which asks before it edits that.`,
    );
  }
  plan.apply();
  return `Rewired ${adapter.label} in ${quoteName(file)}. Sessions that start from now on have the change.`;
}

function readHookFile(location: Location, adapter: Adapter, file: string, place: Scope): HookFile[] {
  let text: string | undefined;
  try {
    text = readUserText(file);
    if (text === undefined) return [];
    const json = new JsonText(text, file);
    const hooks = installedHooks(json);
    const settings = fields(json.get([]));
    if (hooks.length === 0) return [{ file, scope: place, settings, hooks }];
    const isAlsoProjects = file === hookSettingsFile(adapter, 'project', location);
    const scope =
      isAlsoProjects && !hooks.some(({ command }) => command.includes(' --global')) ? 'project' : place;
    const wanted = new JsonText(withHooks(text, file, adapter, scope, location), file);
    const isSame = isDeepStrictEqual(wanted.get([]), settings);
    return [{ file, scope, settings, hooks, wanted: { hooks: installedHooks(wanted), isSame } }];
  } catch (error) {
    const mentionsHarn = mentionsOurCommand(text);
    return [{ file, scope: place, settings: {}, hooks: [], unreadable: errorMessage(error), mentionsHarn }];
  }
}
