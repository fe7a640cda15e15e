import { isDeepStrictEqual } from 'node:util';
import { parseRecord, serialize } from '#base/store/records';
import type { Store } from '#base/store/store';
import { workWithReport } from '#capsule/schema';
import { type Traces, tracesOfWork, withoutTraces } from '#session/facts';
import { type EntryOf, EntrySchema } from '#session/journal/entries';
import type { Work } from '#session/work';
import type { Holdings } from './holdings.ts';
import { isTemporary, walk } from './items.ts';
import { ownTraces, tracesOfEntry } from './traces.ts';

/** What other sessions may have taken from the one that is being forgotten. */
interface Legacy {
  capsuleIds: Set<string>;
  traces: Traces;
  /** Traces that are certainly its own, and so give an heir away even when that has lost its journal. */
  marks: Traces;
}

export function legacyOf(
  source: Holdings,
  sessionId: string,
  loggedIds: string[],
  others: Holdings[],
): Legacy {
  const capsules = source.capsules.map(({ capsule }) => capsule);
  const capsuleIds = new Set([
    ...loggedIds,
    ...capsules.map(({ capsule_id }) => capsule_id),
    ...source.entries.flatMap((entry) => (entry.type === 'checkpoint' ? entry.capsule_id : [])),
  ]);
  // Its own records may have been pruned, which leaves the copies as the only word on what it held.
  const copies = others.flatMap(inheritances).filter(({ capsule_id }) => capsuleIds.has(capsule_id));
  const works = [...capsules.map(workWithReport), ...copies.map(({ work }) => work)];
  const marks = [
    ...source.entries.flatMap(tracesOfEntry),
    ...works.flatMap((work) => ownTraces(work, sessionId)),
  ];
  return {
    capsuleIds,
    traces: new Set([...marks, ...works.flatMap((work) => tracesOfWork(work))]),
    marks: new Set(marks),
  };
}

/** The sessions that resumed one of its checkpoints, and those that resumed theirs in turn. */
export function findHeirs({ capsuleIds, marks }: Legacy, others: Holdings[]): Holdings[] {
  const tainted = new Set(capsuleIds);
  const isHeir = (session: Holdings): boolean =>
    inheritances(session).some(({ capsule_id }) => tainted.has(capsule_id)) ||
    [...inheritances(session), ...session.capsules.map(({ capsule }) => capsule)].some(({ work }) =>
      tracesOfWork(work, 'dated').some((trace) => marks.has(trace)),
    );
  const heirs = new Set<Holdings>();
  for (let known = -1; known < heirs.size; ) {
    known = heirs.size;
    for (const session of others.filter((other) => !heirs.has(other) && isHeir(other))) {
      heirs.add(session);
      for (const { capsule } of session.capsules) tainted.add(capsule.capsule_id);
    }
  }
  return [...heirs];
}

/** Takes the legacy out of an heir's records and leaves its own work. Returns whether it held any. */
export async function disinherit(store: Store, heir: Holdings, legacy: Legacy): Promise<boolean> {
  const own = new Set([
    ...heir.entries.flatMap(tracesOfEntry),
    ...heir.capsules.flatMap(({ capsule }) => ownTraces(workWithReport(capsule), capsule.session.session_id)),
  ]);
  const traces = new Set([...legacy.traces].filter((trace) => !own.has(trace)));
  const inheritedAt = scrubJournal(store, heir.files.journal, traces);
  let isChanged = inheritedAt !== undefined;
  const originals = new Map<string, Work>();
  for (const { store: home, name, capsule } of heir.capsules) {
    const work = within(withoutTraces(capsule.work, traces), originals.get(capsule.capsule_id));
    originals.set(capsule.capsule_id, work);
    const holdsSome = !isDeepStrictEqual(work, capsule.work);
    // The host summarised a conversation that had the briefing in it.
    if (holdsSome || (inheritedAt !== undefined && capsule.created_at >= inheritedAt))
      store.remove(heir.files.attachment(capsule.generation, 'summary.json'));
    if (holdsSome) await home.write(name, JSON.stringify({ ...capsule, work }));
    isChanged ||= holdsSome;
  }
  const temporary = walk(store, heir.files.directory).filter(({ name }) => isTemporary(name));
  for (const name of [heir.files.state, ...heir.damagedCapsules, ...temporary.map(({ name }) => name)])
    store.remove(name);
  return isChanged;
}

/** A shared copy's texts have lost their paths and may not be recognised, so it keeps only what its original kept. */
function within(work: Work, original: Work | undefined): Work {
  if (!original) return work;
  return {
    ...work,
    turn_summary: original.turn_summary && work.turn_summary,
    checklist: work.checklist.filter((item) => original.checklist.some(({ id }) => id === item.id)),
  };
}

function inheritances({ entries }: Holdings): EntryOf<'inherited'>[] {
  return entries.filter((entry) => entry.type === 'inherited');
}

/**
 * The heir may be at work, so lines are overwritten where they stand, padded with blank lines.
 * Gives the time of the first entry that held a trace.
 */
function scrubJournal(store: Store, name: string, traces: Traces): string | undefined {
  const bytes = store.read(name) ?? Buffer.alloc(0);
  const mark = '"type":"inherited"';
  let inheritedAt: string | undefined;
  for (let found = bytes.indexOf(mark); found >= 0; found = bytes.indexOf(mark, found + 1)) {
    const start = bytes.lastIndexOf('\n', found) + 1;
    const lineEnd = bytes.indexOf('\n', found);
    const blank = Buffer.alloc((lineEnd < 0 ? bytes.length : lineEnd) - start, '\n');
    const { record, problem } = parseRecord(bytes.toString('utf8', start, start + blank.length), EntrySchema);
    if (problem === 'damaged') store.overwrite(name, start, blank);
    if (record?.type !== 'inherited') continue;
    const work = withoutTraces(record.work, traces);
    if (isDeepStrictEqual(work, record.work)) continue;
    blank.write(serialize({ ...record, work }));
    store.overwrite(name, start, blank);
    inheritedAt ??= record.at;
  }
  return inheritedAt;
}
