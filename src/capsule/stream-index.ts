import * as v from 'valibot';
import { unless } from '#base/errors';
import type { Project } from '#base/project/project';
import { Count, Hashed, Timestamp, Ulid } from '#base/store/fields';
import { sessionFilesByHash, streamFile } from '#base/store/layout';
import { appendRecords, readLines } from '#base/store/records';
import type { Store } from '#base/store/store';
import { HOUR_MS } from '#base/text/format';
import { type OnUnreadable, readIfThere, type StoredCapsule } from './read.ts';
import { type Capsule, isOfSubagent, workedAt } from './schema.ts';
import { readSharedCapsules } from './shared.ts';

const SavedSchema = v.object({
  capsule_id: Ulid,
  session_hash: Hashed,
  generation: Count,
  worked_at: Timestamp,
});
const LineSchema = v.union([SavedSchema, v.object({ resumed: Ulid })]);

type StreamEntry = v.InferOutput<typeof SavedSchema>;

/** Hooks read only the end of a stream's index, so that their cost does not grow with its history. */
const TAIL_BYTES = 16 * 1024;
/** For choosing work, which one session that checkpoints every reply must not push out of sight. */
export const LONG_TAIL_BYTES = 128 * 1024;

export function addToStream(store: Store, capsule: Capsule): void {
  appendRecords(store, streamFile(store, capsule.stream), [streamEntry(store, capsule)]);
}

export function markResumed(store: Store, capsule: Capsule): void {
  appendRecords(store, streamFile(store, capsule.stream), [{ resumed: capsule.capsule_id }]);
}

/** The stream's recent entries, latest work first, and the ids that were resumed. */
export function readStream(
  store: Store,
  stream: string,
  tailBytes = TAIL_BYTES,
): { entries: StreamEntry[]; resumed: Set<string>; damaged: boolean } {
  const name = streamFile(store, stream);
  const { records, damaged } = readLines(store, name, LineSchema, tailBytes);
  const entries = records.filter((line) => 'capsule_id' in line).reverse();
  return {
    entries: entries.sort(latestWorkFirst),
    resumed: new Set(records.flatMap((line) => ('resumed' in line ? line.resumed : []))),
    damaged: entries.length === 0 && (damaged > 0 || store.stat(name)?.size === 0),
  };
}

interface Reading {
  thorough?: boolean;
  /** Is shown each checkpoint in turn, and ends the reading of older ones. */
  isEnough?(stored: StoredCapsule): boolean;
  onUnreadable?: OnUnreadable;
}

/**
 * Each session's latest readable checkpoint in the stream, shared ones included, latest work first.
 * A damaged index is rebuilt; a missing one only if `thorough`, since every new branch lacks one.
 */
export async function recentCheckpoints(
  project: Project,
  stream: string,
  { thorough = true, isEnough, onUnreadable }: Reading = {},
): Promise<StoredCapsule[]> {
  const { store } = project;
  let { entries, damaged } = readStream(store, stream, LONG_TAIL_BYTES);
  if (damaged || (thorough && entries.length === 0)) entries = await rebuildStream(store, stream);

  const bySession = new Map<string, StoredCapsule>();
  for (const { session_hash, generation, capsule_id } of entries) {
    if (bySession.has(session_hash)) continue;
    const stored = readIfThere(store, sessionFilesByHash(store, session_hash), generation, onUnreadable);
    if (stored?.capsule.capsule_id !== capsule_id) continue;
    bySession.set(session_hash, stored);
    if (isEnough?.(stored)) break;
  }
  const local = [...bySession.values()];
  const shared = readSharedCapsules(project).filter(
    ({ capsule }) => capsule.stream === stream && Date.parse(workedAt(capsule)) < Date.now() + HOUR_MS,
  );
  // A shared copy of a local checkpoint has the same time, and the stable sort keeps it behind the original.
  const all = [...local, ...shared].sort(
    (a, b) => Date.parse(workedAt(b.capsule)) - Date.parse(workedAt(a.capsule)),
  );
  const sessionOf = ({ capsule }: StoredCapsule): string => capsule.session.session_id;
  return all.filter(
    (stored, index) => all.findIndex((other) => sessionOf(other) === sessionOf(stored)) === index,
  );
}

async function rebuildStream(store: Store, stream: string): Promise<StreamEntry[]> {
  const { localCheckpoints } = await import('./list.ts');
  const entries = [...localCheckpoints(store, { stream })]
    .filter(({ capsule }) => !isOfSubagent(capsule))
    .map(({ capsule }) => streamEntry(store, capsule))
    .sort(latestWorkFirst);
  // The index only saves time, so a sandbox that denies the write is no failure.
  if (entries.length > 0)
    unless(['EACCES', 'EPERM', 'EROFS'], () =>
      appendRecords(store, streamFile(store, stream), entries.toReversed()),
    );
  return entries;
}

function streamEntry(store: Store, capsule: Capsule): StreamEntry {
  const { capsule_id, session, generation } = capsule;
  return {
    capsule_id,
    session_hash: store.hash(session.session_id),
    generation,
    worked_at: workedAt(capsule),
  };
}

function latestWorkFirst(a: StreamEntry, b: StreamEntry): number {
  return Date.parse(b.worked_at) - Date.parse(a.worked_at);
}
