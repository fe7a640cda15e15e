import { TRACE } from '../session/facts.ts';
import type { Entry } from '../session/journal/entries.ts';
import type { Work } from '../session/work.ts';

/** What a session did itself in this entry, as opposed to inheriting it. */
export function tracesOfEntry(entry: Entry): string[] {
  switch (entry.type) {
    case 'prompt':
      return [TRACE.request(entry)];
    case 'pin':
      return [TRACE.pin(entry)];
    case 'command':
      return [TRACE.command(entry)];
    case 'checkpoint':
      return [TRACE.report(entry)];
    case 'report':
      return [TRACE.report(entry.written)];
    case 'checklist':
      return entry.items.map(TRACE.item);
    case 'checklist_item':
      return [TRACE.item(entry.item)];
    case 'edit':
      return entry.files.map(({ path }) => TRACE.file(path));
    case 'reply':
      return TRACE.reply(entry.text);
    default:
      return [];
  }
}

/** What a capsule shows to be its own session's, for when the journal that would tell has been pruned. */
export function ownTraces(work: Work, sessionId: string): string[] {
  return [
    ...work.requests.filter(({ host_offset }) => host_offset !== undefined).map(TRACE.request),
    ...work.earlier_reports.filter(({ session_id }) => session_id === sessionId).map(TRACE.report),
  ];
}
