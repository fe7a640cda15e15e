import type { JSONPath } from 'jsonc-parser';
import { type JsonDialect, JsonText } from '#base/edits/json-edit';
import { isOurCommand } from '#base/edits/our-command';
import type { HostSetup, InstalledHook, WantedHook, Wiring } from './host-setup.ts';
import { type Fields, fields, list, text as nonEmpty } from './payload.ts';
import { HOOK_KEY, HOOK_TOOL } from './served.ts';

interface PlacedHook extends InstalledHook {
  /** What to remove or replace: the whole entry, or only our handler if the user put others beside it. */
  path: JSONPath;
  isWholeEntry: boolean;
}

/** Makes one element of the file's `hooks.<event>` list. */
type MakeEntry = (hook: WantedHook, command: string) => object;

/** Wiring as entries in a JSON file, which must also have the top-level `requiredKeys`. */
export function jsonWiring(makeEntry: MakeEntry, requiredKeys: Fields = {}, dialect?: JsonDialect): Wiring {
  return {
    // Ours go last and are updated where they stand: a host's trust in an entry can depend on its position.
    install(text, file, wanted) {
      const json = new JsonText(text ?? '', file, dialect);
      for (const [key, value] of Object.entries(requiredKeys)) {
        if (json.get([key]) === undefined) json.set([key], value);
      }
      // An event may have several entries, which are matched in order.
      const wantedFor = (event: string): WantedHook[] => wanted.filter(({ name }) => name === event);
      const among = (all: PlacedHook[], name: string): PlacedHook[] =>
        all.filter(({ event }) => event === name);
      removeHooks(json, (hook, all) => among(all, hook.event).indexOf(hook) >= wantedFor(hook.event).length);
      for (const hook of wanted) {
        const installed = among(placedHooks(json), hook.name)[wantedFor(hook.name).indexOf(hook)];
        const command = hook.command(installed?.command);
        const end = ['hooks', hook.name, list(json.get(['hooks', hook.name])).length];
        if (!installed || installed.isWholeEntry) json.set(installed?.path ?? end, makeEntry(hook, command));
        else if (installed.isServed || hook.served) json.set(installed.path, handlerOf(hook, command));
        else json.set([...installed.path, 'command'], command);
      }
      return json.text;
    },
    remove(text, file) {
      const json = new JsonText(text, file, dialect);
      removeHooks(json, () => true);
      const isEmpty = Object.keys(fields(json.get([]))).every((key) => key in requiredKeys);
      return isEmpty && !json.hasComments ? undefined : json.text;
    },
    read(text, file) {
      const json = new JsonText(text, file, dialect);
      return { settings: fields(json.get([])), hooks: placedHooks(json) };
    },
  };
}

export function groupedEntry(hook: WantedHook, command: string): object {
  return { ...(hook.matcher && { matcher: hook.matcher }), hooks: [handlerOf(hook, command)] };
}

function handlerOf({ served, async, timeoutSeconds }: WantedHook, command: string): object {
  if (!served) return { type: 'command', command, timeout: timeoutSeconds, ...(async && { async }) };
  const { server, input, timeoutSeconds: timeout } = served;
  return { type: 'mcp_tool', server, tool: HOOK_TOOL, input, timeout };
}

/** For hosts whose payloads name their event in `hook_event_name`. */
export const namedEventProbe: HostSetup['probePayload'] = ({ name }, { id, cwd, prompt }) => ({
  ...{ hook_event_name: name, session_id: id, cwd, prompt },
  ...{ tool_name: 'Probe', file_path: 'probe.txt', task_id: '1', status: 'completed' },
});

function placedHooks(json: JsonText): PlacedHook[] {
  return Object.entries(fields(json.get(['hooks']))).flatMap(([event, entries]) =>
    list(entries).flatMap((entry, index) => {
      const handlers = Array.isArray(fields(entry).hooks) ? list(fields(entry).hooks) : [entry];
      const isWholeEntry = handlers.length === 1;
      return handlers.flatMap((handler, place): PlacedHook[] => {
        const { bash, command = bash, input } = fields(handler);
        const path = ['hooks', event, index, ...(isWholeEntry ? [] : ['hooks', place])];
        const placed = { event, position: [index, place] as [number, number], path, isWholeEntry };
        const servedHook = nonEmpty(fields(input)[HOOK_KEY]);
        if (servedHook) return [{ ...placed, command: servedHook, isServed: true }];
        return isOurCommand(command) ? [{ ...placed, command }] : [];
      });
    }),
  );
}

function removeHooks(json: JsonText, shouldGo: (hook: PlacedHook, all: PlacedHook[]) => boolean): void {
  while (true) {
    const all = placedHooks(json);
    const hook = all.findLast((candidate) => shouldGo(candidate, all));
    if (!hook) return;
    json.remove(hook.path);
    if (list(json.get(['hooks', hook.event])).length === 0) json.remove(['hooks', hook.event]);
    if (Object.keys(fields(json.get(['hooks']))).length === 0) json.remove(['hooks']);
  }
}
