import { TRACE } from '#session/facts';
import type { Entry, EntryOf } from '#session/journal/entries';
import type { Work } from '#session/work';

/** Any of these may have begun an exchange, or become a step of one. */
const said = (entry: Entry): string[] => [TRACE.request(entry), TRACE.step(entry)];

const OF_ENTRY: { [Type in Entry['type']]?: (entry: EntryOf<Type>) => string[] } = {
  prompt: said,
  decision: said,
  interrupt: said,
  finding: said,
  message: said,
  mcp_call: said,
  read: ({ paths }) => paths.map(TRACE.file),
  pin: (entry) => [TRACE.pin(entry)],
  command: (entry) => [TRACE.command(entry)],
  checkpoint: (entry) => [TRACE.report(entry)],
  report: ({ written }) => [TRACE.report(written)],
  checklist: ({ items }) => items.map(TRACE.item),
  checklist_item: ({ item }) => [TRACE.item(item)],
  edit: ({ files }) => files.map(({ path }) => TRACE.file(path)),
  reply: (entry) => [...said(entry), ...TRACE.reply(entry.text)],
};

/** What a session did itself in this entry, as opposed to inheriting it. */
export function tracesOfEntry(entry: Entry): string[] {
  return OF_ENTRY[entry.type]?.(entry as never) ?? [];
}

/** What a capsule shows to be its own session's, for when the journal that would tell has been pruned. */
export function ownTraces(work: Work, sessionId: string): string[] {
  return [
    ...work.requests
      .filter(({ host_offset }) => host_offset !== undefined)
      .flatMap((request) => [TRACE.request(request), ...(request.steps ?? []).map(TRACE.step)]),
    ...work.earlier_reports.filter(({ session_id }) => session_id === sessionId).map(TRACE.report),
  ];
}
