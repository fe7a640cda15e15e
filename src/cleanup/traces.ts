import type { Entry } from '../session/journal/entries.ts';
import type { Work } from '../session/work.ts';

/** What identifies each piece of a session's work, wherever it was copied to. */
export type Traces = Set<string>;

/** A capsule may shorten a text in the middle, so a copy is also known by how it starts. */
const START_LENGTH = 24;

const key = {
  request: ({ at }: { at: string }): string => `request ${at}`,
  pin: ({ id }: { id: string }): string => `pin ${id}`,
  command: ({ at }: { at: string }): string => `command ${at}`,
  report: ({ capsule_id }: { capsule_id: string }): string => `report ${capsule_id}`,
  item: ({ text }: { text?: string | undefined }): string => `item ${text}`,
  file: (path: string): string => `file ${path}`,
  reply: (text: string): string[] => [`reply ${text}`, `reply start ${text.slice(0, START_LENGTH)}`],
};

export function tracesOfWork(work: Work): string[] {
  return [
    ...datedTraces(work),
    ...work.checklist.map(key.item),
    ...work.touched_files.map(key.file),
    ...(work.turn_summary ? key.reply(work.turn_summary) : []),
  ];
}

/** The traces that two sessions cannot have in common by chance. */
export function datedTraces(work: Work): string[] {
  return [
    ...work.requests.map(key.request),
    ...work.pins.filter(({ scope }) => scope === 'session').map(key.pin),
    ...work.commands.map(key.command),
    ...work.earlier_reports.map(key.report),
  ];
}

/** What a session did itself in this entry, as opposed to inheriting it. */
export function tracesOfEntry(entry: Entry): string[] {
  switch (entry.type) {
    case 'prompt':
      return [key.request(entry)];
    case 'pin':
      return [key.pin(entry)];
    case 'command':
      return [key.command(entry)];
    case 'checkpoint':
      return [key.report(entry)];
    case 'report':
      return [key.report(entry.written)];
    case 'checklist':
      return entry.items.map(key.item);
    case 'checklist_item':
      return [key.item(entry.item)];
    case 'edit':
      return entry.files.map(({ path }) => key.file(path));
    case 'reply':
      return entry.text ? key.reply(entry.text) : [];
    default:
      return [];
  }
}

/** What a capsule shows to be its own session's, for when the journal that would tell has been pruned. */
export function ownTraces(work: Work, sessionId: string): string[] {
  return [
    ...work.requests.filter(({ host_offset }) => host_offset !== undefined).map(key.request),
    ...work.earlier_reports.filter(({ session_id }) => session_id === sessionId).map(key.report),
  ];
}

export function withoutTraces(work: Work, traces: Traces): Work {
  const without = <T>(list: T[], keyOf: (element: T) => string): T[] =>
    list.filter((element) => !traces.has(keyOf(element)));
  const requests = without(work.requests, key.request);
  return {
    ...work,
    objective: requests[0] === work.requests[0] ? work.objective : null,
    current_request: requests.at(-1) === work.requests.at(-1) ? work.current_request : null,
    requests,
    pins: without(work.pins, key.pin),
    commands: without(work.commands, key.command),
    earlier_reports: without(work.earlier_reports, key.report),
    checklist: without(work.checklist, key.item),
    touched_files: without(work.touched_files, key.file),
    turn_summary:
      work.turn_summary && key.reply(work.turn_summary).some((trace) => traces.has(trace))
        ? null
        : work.turn_summary,
  };
}
