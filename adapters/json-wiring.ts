import type { JSONPath } from 'jsonc-parser';
import { JsonText } from '../src/base/edits/json-edit.ts';
import type { Location } from '../src/base/project/locate.ts';
import { readRegularFile } from '../src/base/store/files.ts';
import { limitsOf } from '../src/runner/limits.ts';
import { hookCommand, isOurCommand, nodeToPin } from '../src/setup/hook-command.ts';
import { hookScript } from '../src/setup/installation.ts';
import type { Adapter } from './adapter.ts';
import type { Scope } from './hook-file.ts';
import { fields, list } from './payload.ts';

export interface InstalledHook {
  event: string;
  command: string;
  /** What to remove or replace: the whole entry, or only our handler if the user put others beside it. */
  path: JSONPath;
  isWholeEntry: boolean;
}

export function installedHooks(json: JsonText): InstalledHook[] {
  return Object.entries(fields(json.get(['hooks']))).flatMap(([event, entries]) =>
    list(entries).flatMap((entry, index) => {
      const handlers = Array.isArray(fields(entry).hooks) ? list(fields(entry).hooks) : [entry];
      const isWholeEntry = handlers.length === 1;
      return handlers.flatMap((handler, position) => {
        const { command } = fields(handler);
        const path = ['hooks', event, index, ...(isWholeEntry ? [] : ['hooks', position])];
        return isOurCommand(command) ? [{ event, command, path, isWholeEntry }] : [];
      });
    }),
  );
}

/** Ours go last and are updated where they stand: a host's trust in an entry can depend on its position. */
export function withHooks(
  text: string | undefined,
  file: string,
  adapter: Adapter,
  scope: Scope,
  location: Location,
): string {
  const json = new JsonText(text ?? '', file);
  for (const [key, value] of Object.entries(adapter.wiring.requiredKeys ?? {})) {
    if (json.get([key]) === undefined) json.set([key], value);
  }
  const isWanted = (hook: InstalledHook, all: InstalledHook[]): boolean =>
    adapter.events.some(({ name }) => name === hook.event) &&
    all.find(({ event }) => event === hook.event) === hook;
  removeHooks(json, (hook, all) => !isWanted(hook, all));

  for (const event of adapter.events) {
    const installed = installedHooks(json).find((hook) => hook.event === event.name);
    const command = hookCommand(
      adapter,
      event.hook,
      scope,
      nodeToPin(location, installed?.command, hookScript(event.hook)),
    );
    const entry = adapter.wiring.entry(event, command, limitsOf(event.hook).timeoutSeconds);
    if (!installed) json.set(['hooks', event.name, list(json.get(['hooks', event.name])).length], entry);
    else if (installed.isWholeEntry) json.set(installed.path, entry);
    else json.set([...installed.path, 'command'], command);
  }
  return json.text;
}

/** Gives undefined if nothing but ours was in the file. */
export function withoutHooks(text: string | undefined, file: string, adapter: Adapter): string | undefined {
  if (text === undefined || !mentionsOurCommand(text)) return text;
  const json = new JsonText(text, file);
  removeHooks(json, () => true);
  const remaining = Object.keys(fields(json.get([])));
  return remaining.every((key) => key in (adapter.wiring.requiredKeys ?? {})) ? undefined : json.text;
}

/** Spares a file that holds nothing of ours from being parsed, and so from being refused. */
export function mentionsOurCommand(content: string | Buffer | undefined): boolean {
  return content?.includes('harn_node=') ?? false;
}

/** Only looks, so it takes a file that is too large to edit. */
export function mayHoldOurs(file: string): boolean {
  return mentionsOurCommand(readRegularFile(file, { followLinks: true }));
}

function removeHooks(json: JsonText, shouldGo: (hook: InstalledHook, all: InstalledHook[]) => boolean): void {
  while (true) {
    const all = installedHooks(json);
    const hook = all.findLast((candidate) => shouldGo(candidate, all));
    if (!hook) return;
    json.remove(hook.path);
    if (list(json.get(['hooks', hook.event])).length === 0) json.remove(['hooks', hook.event]);
    if (Object.keys(fields(json.get(['hooks']))).length === 0) json.remove(['hooks']);
  }
}
